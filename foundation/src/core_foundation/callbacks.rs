//! The structures of callbacks that a collection is made with.

use super::base::CFEqual;
use super::*;
use crate::tables::functions::{Functions, NO_FUNCTION};
use crate::tables::pointer_functions::_NSHashObject;

/// That of sets and dictionary keys. The others stop short of `hash`.
#[repr(C)]
pub struct CallBacks {
    version: isize,
    retain: Function,
    release: Function,
    describe: Function,
    /// A heap has its comparison here.
    equal: Function,
    hash: Function,
}

// SAFETY: a static of it holds only the addresses of functions.
unsafe impl Sync for CallBacks {}

functions! { unsafe extern "C" {
    fn _CFRetainItem(_allocator: Allocator, item: &Object) -> Id {
        Strong::into_raw(item.retain())
    }

    fn _CFReleaseItem(_allocator: Allocator, item: Id) {
        // SAFETY: the collection gives up the count that it took.
        drop(unsafe { Owned::from_raw(item) })
    }
} }

macro_rules! for_objects {
    ($($name:ident),*) => {$(
        #[allow(non_upper_case_globals)]
        #[unsafe(no_mangle)]
        static $name: CallBacks = CallBacks {
            version: 0,
            retain: Function(_CFRetainItem as _),
            release: Function(_CFReleaseItem as _),
            describe: NO_FUNCTION,
            equal: Function(CFEqual as _),
            hash: Function(_NSHashObject as _),
        };
    )*};
}

for_objects!(
    kCFTypeArrayCallBacks,
    kCFTypeSetCallBacks,
    kCFTypeDictionaryKeyCallBacks,
    kCFTypeDictionaryValueCallBacks
);

/// # Safety
/// `callbacks` is null or one of the structures, with a hash function if `hashes`.
pub unsafe fn read(callbacks: *const c_void, hashes: bool) -> Functions {
    let callbacks = callbacks.cast::<CallBacks>();
    if callbacks.is_null() {
        return Functions::OPAQUE;
    }
    // SAFETY: every one of the structures has these fields, and only they are read.
    let (acquire, relinquish, is_equal) =
        unsafe { ((*callbacks).retain, (*callbacks).release, (*callbacks).equal) };
    // SAFETY: this one has the last field too.
    let hash = if hashes { unsafe { (*callbacks).hash } } else { NO_FUNCTION };
    Functions { acquire, relinquish, is_equal, hash, takes_allocator: true, ..Functions::OPAQUE }
}
