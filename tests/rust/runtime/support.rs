//! What several groups of tests share.

use alloc::string::String;
use alloc::vec::Vec;
use core::cell::UnsafeCell;

use bare_objc_runtime::ffi::Id;
use bare_objc_runtime::{NSObject, Object, class};

/// Calls one of the runtime's C entry points by name, and catches what it throws.
macro_rules! c {
    ($name:ident($($argument:expr),*) -> $result:ty) => {{
        unsafe extern "C" {
            static $name: u8;
        }
        let arguments = ($($argument,)*);
        unsafe { bare_objc_runtime::ffi::catching::<_, $result>((&raw const $name).cast(), arguments) }
    }};
}
pub(crate) use c;

struct Events(UnsafeCell<Vec<&'static str>>);
// Only a test's main thread notes events.
unsafe impl Sync for Events {}
static EVENTS: Events = Events(UnsafeCell::new(Vec::new()));

pub fn note(event: &'static str) {
    unsafe { (*EVENTS.0.get()).push(event) }
}

/// What has been noted since this was last called.
pub fn events() -> String {
    unsafe { EVENTS.0.get().replace(Vec::new()) }.join(" ")
}

/// Notes its name when it is dropped.
pub struct Witness(pub &'static str);

impl Drop for Witness {
    fn drop(&mut self) {
        note(self.0);
    }
}

class! { pub struct Small: NSObject {} }
class! { pub struct Mortal: NSObject { ivars: Witness = Witness("died"), } }

#[allow(clippy::mut_from_ref)]
pub fn bytes(object: &Object, range: core::ops::Range<usize>) -> &mut [u8] {
    let start = (object.as_ptr() as usize + range.start) as *mut u8;
    unsafe { core::slice::from_raw_parts_mut(start, range.len()) }
}

pub fn own(id: Id) -> Option<bare_objc_runtime::Strong<Object>> {
    unsafe { bare_objc_runtime::Strong::from_raw(id) }
}
