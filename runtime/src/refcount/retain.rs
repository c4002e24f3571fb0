//! Retain and release: a class's own method if it has one, and otherwise the count in the isa.

use core::cell::Cell;

use bare_objc_abi::isa::Released;

use super::count;
use crate::class::id::{Id, Obj};
use crate::message::known::{send_dealloc, send_release, send_retain};
use crate::message::thrown::Thrown;
use crate::platform::stop;

#[doc(alias = "objc_retain")]
#[inline]
pub fn retain(id: Id) -> Result<Id, Thrown> {
    // Nil and tagged pointers have no count.
    let Some(object) = id.as_object() else { return Ok(id) };
    if object.class().has_custom_retain_release() {
        return send_retain(id);
    }
    root_retain(object);
    Ok(id)
}

/// What `-[NSObject retain]` does.
#[doc(alias = "rootRetain")]
#[inline]
pub fn root_retain(object: Obj) {
    if !object.isa().increment() {
        // `extra_rc` is full, or the isa is raw.
        count::retain_in_side_table(object);
    }
}

/// # Safety
/// The caller gives up a count that it owns.
#[doc(alias = "objc_release")]
pub unsafe fn release(id: Id) -> Result<(), Thrown> {
    let Some(object) = id.as_object() else { return Ok(()) };
    // SAFETY: the caller's count goes to whichever `release` the class has.
    unsafe {
        if object.class().has_custom_retain_release() {
            return send_release(id);
        }
        root_release(object)
    }
}

/// What `-[NSObject release]` does.
///
/// # Safety
/// The caller gives up a count that it owns.
#[doc(alias = "rootRelease")]
#[inline]
pub unsafe fn root_release(object: Obj) -> Result<(), Thrown> {
    // SAFETY: the caller's count is given up once. `Last` says that there was no other.
    unsafe {
        match count::decrement(object) {
            Released::Shared => Ok(()),
            Released::Last => {
                inspect!(released_last(object));
                send_dealloc(object)
            }
            Released::TooOften => over_released(object),
        }
    }
}

#[cold]
#[inline(never)]
fn over_released(object: Obj) -> ! {
    stop!(
        "over-release: {} {:p} was released again while it was deallocating",
        object.class().info().name,
        object.id()
    )
}

/// Makes a strong variable own `new`, and not what it held.
///
/// # Safety
/// The variable owns what it holds.
#[doc(alias = "objc_storeStrong")]
pub unsafe fn store_strong(variable: &Cell<Id>, new: Id) -> Result<(), Thrown> {
    let old = variable.get();
    if old == new {
        return Ok(());
    }
    retain(new)?;
    variable.set(new);
    // SAFETY: the variable's count is ours now.
    unsafe { release(old) }
}
