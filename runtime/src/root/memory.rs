//! `NSObject`'s memory management. Any root class may borrow the `_objc_root` functions, and they
//! serve as its methods too, as a function may ignore the selector that it is passed.

use core::sync::atomic::Ordering::Relaxed;

use crate::class::class_object::Class;
use crate::class::id::{Id, Obj};
use crate::class::selector::Sel;
use crate::message::entry::{pass_on, throwing, with_return_address};
pub use crate::object::alloc::{_objc_rootAlloc, _objc_rootAllocWithZone};
use crate::object::fast::{try_alloc, try_alloc_init, try_dealloc};
use crate::object::{alloc, dealloc};
use crate::refcount::autorelease::ReturnAddress;
use crate::refcount::fast::{try_release, try_release_last};
use crate::refcount::retain::{release, root_release, root_retain};
use crate::refcount::{autorelease, count, side_table};

throwing!(
    /// What clang emits for `[[cls alloc] init]`, and also `+[NSObject new]`.
    #[unsafe(no_mangle)]
    pub fn objc_alloc_init(class: Option<Class>) -> Id {
        fast!(class.and_then(|class| {
            // SAFETY: it is the last act, and `init` gets the new object's count.
            try_alloc_init(class).or_else(|| Some(unsafe { pass_on(try_alloc(class)?, Sel::INIT) }))
        }));
        alloc::alloc_init(class)
    }

    #[unsafe(no_mangle)]
    pub fn objc_release(id: Id) {
        // SAFETY: the first of these to succeed takes the program's count.
        fast!(unsafe {
            if !try_release(id) {
                match try_release_last(id) {
                    Some(last) => send_dealloc(last),
                    None => pass_on(id, Sel::RELEASE),
                }
            }
            true
        });
        // SAFETY: the program gives up a count.
        unsafe { release(id) }
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootRelease(id: Id) {
        // SAFETY: the program gives up a count, and only one of the two takes it.
        fast!(id.as_object().is_some_and(|object| unsafe { object.isa().decrement() }));
        // SAFETY: as above.
        id.as_object().map_or(Ok(()), |object| unsafe { root_release(object) })
    }

    #[unsafe(no_mangle)]
    pub fn _objc_rootDealloc(id: Id) {
        // SAFETY: the program is done with the object, and only one of the two frees it.
        fast!(id.as_object().is_some_and(|object| unsafe { try_dealloc(object) }));
        // SAFETY: as above.
        id.as_object().map_or(Ok(()), |object| unsafe { dealloc::root_dealloc(object) })
    }

    fn clean_up_and_free(object: Obj) {
        // SAFETY: `send_dealloc` passes an object whose last release has been made.
        unsafe { dealloc::root_dealloc(object) }
    }
);

/// Skips the send if it could only reach `-[NSObject dealloc]`.
///
/// # Safety
/// This is the last act of an entry point, which has made the object's last release.
#[inline(always)]
unsafe fn send_dealloc((object, class): (Obj, Class)) {
    // SAFETY: `dealloc` takes no arguments, and nobody else owns the object.
    unsafe {
        match class.has_custom_dealloc() {
            true => pass_on(object.id(), Sel::DEALLOC),
            false => clean_up_and_free(object),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootRetain(id: Id) -> Id {
    if let Some(object) = id.as_object() {
        root_retain(object);
    }
    id
}

// The return address takes the place of the selector, which is not needed.
with_return_address! {
    #[unsafe(no_mangle)]
    fn _objc_rootAutorelease => root_autorelease, "x1"
}

/// # Safety
/// The program gives up a count.
unsafe extern "C" fn root_autorelease(id: Id, caller: ReturnAddress) -> Id {
    // SAFETY: only one of the two takes the count.
    unsafe { if caller.hand_over(id) { id } else { autorelease::root_autorelease(id) } }
}

#[unsafe(no_mangle)]
pub extern "C" fn _objc_rootTryRetain(id: Id) -> bool {
    id.as_object().is_none_or(|it| count::retain_if_alive(it, &mut side_table::stripe(id).lock()))
}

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
