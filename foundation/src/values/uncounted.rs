//! Objects in the image, which never die.

use crate::support::*;

/// The methods with which counting an object does nothing.
macro_rules! uncounted {
    (const $list:ident for $class:ident) => {
        const $list: &[Method<$class>] = {
            use $crate::values::uncounted::{countless, itself, yes};
            // SAFETY: each function has the types that its encoding gives.
            unsafe {
                &[
                    Method::raw(c"retain", c"@16@0:8", itself as *const ()),
                    Method::raw(c"release", c"Vv16@0:8", itself as *const ()),
                    Method::raw(c"autorelease", c"@16@0:8", itself as *const ()),
                    Method::raw(c"retainCount", c"Q16@0:8", countless as *const ()),
                    Method::raw(c"_tryRetain", c"B16@0:8", yes as *const ()),
                ]
            }
        };
    };
}

pub(crate) use uncounted;

/// An object that is nothing but a raw isa.
#[repr(transparent)]
pub struct Singleton(*const ());

// SAFETY: it is constant.
unsafe impl Sync for Singleton {}

impl Singleton {
    pub const fn of<T: ClassType>() -> Self {
        Self(ffi::class_address::<T>())
    }

    pub fn as_object(&'static self) -> &'static Object {
        // SAFETY: it is an isa, and is never freed.
        unsafe { &*core::ptr::from_ref(self).cast() }
    }
}

pub extern "C" fn itself(receiver: Id) -> Id {
    receiver
}

pub extern "C" fn countless() -> usize {
    usize::MAX
}

pub extern "C" fn yes() -> bool {
    true
}
