//! Foundation from Rust, with no clang. It needs the `kernel` feature.
#![no_std]
#![no_main]

use core::ffi::{CStr, c_char};

use bare_objc_foundation as _;
use bare_objc_kernel::{entry, println};
use bare_objc_runtime::{ClassType, NSObject, Result, Strong, class, sel, send};

class! { unsafe extern struct NSString: NSObject; }
class! { unsafe extern struct NSArray: NSObject; }

entry!(main);

fn main() -> Result<()> {
    // SAFETY: each message has the types that Foundation's headers give it.
    unsafe {
        let string = |text: &CStr| -> Result<Strong<NSString>> {
            send!(NSString::class(), "stringWithUTF8String:", text.as_ptr())
        };
        let (text, space) = (string(c"the quick brown fox")?, string(c" ")?);
        let words: Strong<NSArray> = send!(&text, "componentsSeparatedByString:", &space)?;
        let sorted: Strong<NSArray> = send!(&words, "sortedArrayUsingSelector:", sel!("compare:"))?;
        let joined: Strong<NSString> = send!(&sorted, "componentsJoinedByString:", &space)?;
        let bytes: *const c_char = send!(&joined, "UTF8String")?;
        assert_eq!(CStr::from_ptr(bytes), c"brown fox quick the");
        println!("{:?}", CStr::from_ptr(bytes));
    }
    Ok(())
}
