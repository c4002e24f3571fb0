//! The fast paths of counting and pools. Each does its job with no call, or changes nothing.

use core::cell::Cell;
use core::sync::atomic::Ordering::{Acquire, Relaxed};

use super::autorelease::ReturnAddress;
use crate::class::class_object::{Class, Shortcuts};
use crate::class::id::{Id, Obj};
use crate::platform;
use crate::platform::context::Context;

#[inline(always)]
pub fn try_retain(id: Id) -> bool {
    let Some(object) = id.as_object() else { return true };
    !object.class().has_custom_retain_release() && object.isa().increment()
}

/// Releases an object that has another owner, or frees one whose death would run no code.
///
/// # Safety
/// The caller owns a count, and has given it up if this returns true.
#[inline(always)]
pub unsafe fn try_release(id: Id) -> bool {
    let Some(object) = id.as_object() else { return true };
    // Acquire: a last owner must see the writes that each earlier one made before its release.
    let (isa, class) = object.isa_and_class(Acquire);
    if isa != class.fresh_isa() {
        // SAFETY: the count is the caller's.
        return !class.has_custom_retain_release() && unsafe { object.isa().decrement() };
    }
    // SAFETY: a fresh isa has one owner and no entry in any table. No `dealloc` runs, so the
    // object cannot be in a table of the program's either, where another thread might find it.
    class.allows(Shortcuts::PLAIN_DEATH) && unsafe { platform::put_cached(object.block()) }
}

/// Makes an object's last release, and returns it and its class for the caller to send `dealloc`.
///
/// # Safety
/// The caller owns a count, and has given it up if this returns the object.
#[inline(always)]
pub unsafe fn try_release_last(id: Id) -> Option<(Obj, Class)> {
    let object = id.as_object()?;
    let (isa, class) = object.isa_and_class(Relaxed);
    // SAFETY: the count is the caller's.
    let is_done = !class.has_custom_retain_release() && unsafe { object.isa().begin_dealloc(isa) };
    is_done.then_some((object, class))
}

/// Makes a strong variable own `new`, and returns what the caller must release.
#[inline(always)]
pub fn try_store_strong(variable: &Cell<Id>, new: Id) -> Option<Id> {
    if variable.get() == new {
        return Some(Id::NIL);
    }
    try_retain(new).then(|| variable.replace(new))
}

/// # Safety
/// The caller owns a count, and has given it to the pool if this returns true.
#[inline(always)]
pub unsafe fn try_autorelease(id: Id) -> bool {
    let Some(object) = id.as_object() else { return true };
    // SAFETY: the count is the caller's.
    !object.class().has_custom_retain_release()
        && unsafe { Context::current().try_append(id.bits()) }
}

/// # Safety
/// The caller owns a count, and has given it to its own caller or the pool if this returns true.
#[inline(always)]
pub unsafe fn try_give_to_caller(id: Id, caller: ReturnAddress) -> bool {
    // SAFETY: only one of the two takes the caller's count.
    unsafe { caller.hand_over(id) || try_autorelease(id) }
}
