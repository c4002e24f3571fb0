//! The pieces of the fast paths that the whole-program optimiser inlines into programs.
//!
//! `optimiser/inline` exports each of them twice. With `SOLO` there is one thread and no interrupt
//! handler, so an isa is an ordinary word, which the compiler may keep in a register.
//!
//! # Safety
//! Each function takes an object that is allocated, or a class, in an image whose classes are all
//! numbered. `SOLO` is true only where the runtime would refuse to start a thread.

use core::ptr::NonNull;
use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::{self, Acquire, Relaxed};

use bare_objc_abi::isa::{DEALLOCATING, HAS_CXX_DTOR, Isa, NONPOINTER};

use crate::class::binding::Numbers;
pub use crate::class::class_object::Class;
use crate::class::id::Obj;

/// A pointer to an object.
#[repr(transparent)]
pub struct Object(Obj);

#[inline(always)]
fn word(object: Obj) -> NonNull<Isa> {
    object.block().cast()
}

#[inline(always)]
unsafe fn load<const SOLO: bool>(object: Obj, order: Ordering) -> Isa {
    // SAFETY: an object starts with its isa, and no other thread exists to write it.
    if SOLO { unsafe { word(object).read() } } else { object.isa().load(order) }
}

#[inline(always)]
unsafe fn load_number<const SOLO: bool>(number: &AtomicU16) -> u16 {
    // SAFETY: no other thread exists to write it.
    if SOLO { unsafe { number.as_ptr().read() } } else { number.load(Relaxed) }
}

/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn class_of<const SOLO: bool>(Object(object): Object) -> Class {
    // SAFETY: the isa of an allocated object names a class.
    unsafe {
        Class::from_address(load::<SOLO>(object, Relaxed).class_address() as usize)
            .unwrap_unchecked()
    }
}

/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn number<const SOLO: bool>(class: Class) -> u16 {
    // SAFETY: the image's classes are numbered.
    unsafe { load_number::<SOLO>(&Numbers::of(class).live) }
}

/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn unedited_number<const SOLO: bool>(class: Class) -> u16 {
    // SAFETY: the image's classes are numbered.
    unsafe { load_number::<SOLO>(&Numbers::of(class).unedited) }
}

/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn counts_plainly<const SOLO: bool>(Object(object): Object) -> bool {
    // SAFETY: the object is allocated.
    !unsafe { class_of::<SOLO>(Object(object)) }.has_custom_retain_release()
}

/// # Safety
/// See the module. The object's class counts plainly.
#[inline(always)]
pub unsafe fn try_retain<const SOLO: bool>(Object(object): Object) -> bool {
    if !SOLO {
        return object.isa().increment();
    }
    // SAFETY: no other thread exists, and the new word has the same class and one more count.
    unsafe {
        let Some(next) = word(object).read().incremented() else { return false };
        word(object).write(next);
    }
    true
}

/// Releases an object that has another owner.
///
/// # Safety
/// As for [`try_retain`]. The caller owns a count, and has given it up if this returns true.
#[inline(always)]
pub unsafe fn try_release<const SOLO: bool>(Object(object): Object) -> bool {
    // SAFETY: the count is the caller's. With `SOLO`, no other thread exists to write the isa.
    unsafe {
        if !SOLO {
            return object.isa().decrement();
        }
        let Some(next) = word(object).read().decremented() else { return false };
        word(object).write(next);
    }
    true
}

/// Makes the last release of an object whose end will run the program's code.
///
/// # Safety
/// As for [`try_release`].
#[inline(always)]
pub unsafe fn try_begin_dealloc<const SOLO: bool>(Object(object): Object) -> bool {
    // SAFETY: the count is the caller's. With `SOLO`, no other thread exists to write the isa.
    unsafe {
        let isa = load::<SOLO>(object, Relaxed);
        if !SOLO {
            return object.isa().begin_dealloc(isa);
        }
        isa.is_last_owner().then(|| word(object).write(isa.with(DEALLOCATING, 1))).is_some()
    }
}

/// Whether the object has one owner, no destructor, and no entry in any table.
///
/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn needs_only_freeing<const SOLO: bool>(Object(object): Object) -> bool {
    // Acquire: a last owner must see the writes that each earlier one made before its release.
    // SAFETY: the object is allocated.
    let isa = unsafe { load::<SOLO>(object, Acquire) };
    isa.is_sole_owner() & isa.needs_no_cleanup()
}

/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn may_have_record<const SOLO: bool>(Object(object): Object) -> bool {
    // SAFETY: the object is allocated.
    unsafe { load::<SOLO>(object, Acquire) }.may_have_record()
}

/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn is_packed<const SOLO: bool>(Object(object): Object) -> bool {
    // SAFETY: the object is allocated.
    unsafe { load::<SOLO>(object, Relaxed) }.has(NONPOINTER)
}

/// Whether the isa shows that the last release has not happened. A raw isa shows nothing.
///
/// # Safety
/// See the module.
#[inline(always)]
pub unsafe fn is_surely_alive<const SOLO: bool>(Object(object): Object) -> bool {
    // SAFETY: the object is allocated.
    let isa = unsafe { load::<SOLO>(object, Relaxed) };
    isa.has(NONPOINTER) && !isa.has(DEALLOCATING)
}

/// Tells disposal that the ivars' destructors have run.
///
/// # Safety
/// See the module. The object's isa is packed, and the caller has run them.
#[inline(always)]
pub unsafe fn forget_destructor<const SOLO: bool>(Object(object): Object) {
    // SAFETY: the new word has the same class and count. With `SOLO`, no other thread writes it.
    unsafe {
        loop {
            let isa = load::<SOLO>(object, Relaxed);
            let next = isa.with(HAS_CXX_DTOR, 0);
            if SOLO {
                return word(object).write(next);
            } else if object.isa().try_replace(isa, next, Relaxed) {
                return;
            }
        }
    }
}
