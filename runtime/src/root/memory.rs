//! The `_objc_root` functions: `NSObject`'s memory management, which any root class may borrow.
//! They serve as its methods too, as a function may ignore the selector that it is passed.

use core::sync::atomic::Ordering::Relaxed;

use crate::class::class_object::Class;
use crate::class::id::Id;
use crate::message::entry::quick;
use crate::object::alloc::{self, Fallback};
use crate::object::dispose;
use crate::refcount::arc;
use crate::refcount::autorelease;
use crate::refcount::count;
use crate::refcount::side_table;

quick!(
    #[unsafe(no_mangle)]
    pub fn _objc_rootAlloc<P>(class: Class) -> Id {
        alloc::call_alloc::<P>(Some(class), Fallback::AllocWithZone)
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootAllocWithZone<P>(class: Class) -> Id {
        alloc::root_alloc_with_zone::<P>(class)
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootDealloc<P>(id: Id) {
        // SAFETY: the program is done with the object.
        id.as_object().map_or(Ok(()), |object| unsafe { dispose::dispose::<P>(object) })
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootRetain<P>(id: Id) -> Id {
        id.as_object().map_or(Ok(()), count::retain::<P>).map(|()| id)
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootRelease<P>(id: Id) {
        // SAFETY: the program gives up a count.
        id.as_object().map_or(Ok(()), |object| unsafe { arc::root_release::<P>(object) })
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootAutorelease<P>(id: Id) -> Id {
        // SAFETY: the program gives the pool a count.
        unsafe { autorelease::root_autorelease::<P>(id) }
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootTryRetain<P>(id: Id) -> bool {
        let Some(object) = id.as_object() else { return Ok(true) };
        count::try_retain::<P>(object, &mut *P::lock(side_table::stripe(id))?)
    }
);

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootInit(id: Id) -> Id {
    id
}

/// As in objc4, a tagged pointer's count is its own bits.
#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootRetainCount(id: Id) -> u64 {
    id.as_object().map_or(id.bits() as u64, count::count)
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootIsDeallocating(id: Id) -> bool {
    id.as_object().is_some_and(|object| {
        let stripe = &mut side_table::stripe(id).lock();
        count::is_deallocating(object, object.isa().load(Relaxed), stripe)
    })
}
