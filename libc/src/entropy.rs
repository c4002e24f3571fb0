//! C's random numbers that cannot be foretold, from the kernel's generator.

use core::ffi::c_int;
use core::slice;

use bare_objc_kernel::entropy;
pub use bare_objc_kernel::entropy::fill;

use crate::errno::{EIO, or_minus_one};

/// The most that `getentropy` gives at once.
const MAX_ENTROPY: usize = 256;

pub extern "C" fn arc4random() -> u32 {
    entropy::number()
}

extern "C" fn arc4random_uniform(bound: u32) -> u32 {
    // Numbers below this would make the small remainders likelier.
    let Some(least) = bound.wrapping_neg().checked_rem(bound) else { return 0 };
    loop {
        let number = arc4random();
        if number >= least {
            return number % bound;
        }
    }
}

unsafe extern "C" fn arc4random_buf(buffer: *mut u8, size: usize) {
    if size != 0 {
        // SAFETY: the caller lends that many bytes, so the pointer is not null.
        fill(unsafe { slice::from_raw_parts_mut(buffer, size) });
    }
}

unsafe extern "C" fn getentropy(buffer: *mut u8, size: usize) -> c_int {
    if size > MAX_ENTROPY {
        return or_minus_one(Err(EIO));
    }
    // SAFETY: both functions are lent `size` bytes.
    unsafe { arc4random_buf(buffer, size) };
    0
}

export_weak!(arc4random, arc4random_uniform, arc4random_buf, getentropy);
