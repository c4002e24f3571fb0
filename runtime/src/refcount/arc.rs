//! Retain and release as the program sees them: nil, tagged pointers, overrides and `dealloc`.

use crate::class::class_object::{Class, Shortcuts};
use crate::class::id::{Id, Obj};
use crate::class::selector::Sel;
use crate::class::traits::Traits;
use crate::message::call::send_last;
use crate::platform::pace::{Full, Handoff, Pace, Thrown};
use crate::platform::{self, stop};
use crate::refcount::count;
use bare_objc_abi::isa::{Isa, Released};

/// Retains `id` if that takes no lock and no send, and says whether it did.
#[inline(always)]
pub fn retain_inline(id: Id) -> bool {
    id.as_object().is_none_or(|object| object.isa().retain_inline(object.class().count_step()))
}

#[inline(always)]
pub fn retain<P: Pace>(id: Id) -> Result<Id, P::Stop> {
    if retain_inline(id) {
        return Ok(id);
    }
    // The class overrides counting, or `-[NSObject retain]` must use the side table.
    // SAFETY: `retain` takes no arguments and returns an object.
    unsafe { send_last::<P>(id, Sel::RETAIN, None) }
}

/// Releases the object if that takes no lock and runs no code. Otherwise it changes nothing, and
/// returns what `otherwise` makes of the isa and the class's shortcuts.
///
/// # Safety
/// The caller gives up a count that it owns.
#[inline(always)]
unsafe fn release_inline_or<E>(
    object: Obj,
    otherwise: impl Fn(Isa, Shortcuts) -> Result<(), E>,
) -> Result<(), E> {
    let isa = count::load_for_release(object);
    let class = Class::of_isa(isa);
    if isa != class.fresh_isa() {
        return if object.isa().release_inline(class.count_step()) {
            Ok(())
        } else {
            otherwise(isa, class.shortcuts())
        };
    }
    let shortcuts = class.shortcuts();
    // SAFETY: a fresh isa has one owner, and no entry in any table.
    unsafe {
        if shortcuts.contains(Shortcuts::PLAIN_DEATH) && platform::put_cached(object.block()) {
            return Ok(());
        }
        core::hint::assert_unchecked(isa.is_sole_owner());
    }
    otherwise(isa, shortcuts)
}

/// Releases the object if that takes no lock and runs no code, and says whether it did.
///
/// # Safety
/// As for [`release`].
#[inline(always)]
pub unsafe fn release_inline(object: Obj) -> bool {
    // SAFETY: the caller's promise.
    unsafe { release_inline_or(object, |_, _| Err(())) }.is_ok()
}

/// # Safety
/// The caller gives up a count that it owns.
#[inline(always)]
pub unsafe fn release<P: Pace>(id: Id) -> Result<(), P::Stop> {
    let Some(object) = id.as_object() else { return Ok(()) };
    // SAFETY: the caller's count goes to whichever `release` the class has.
    unsafe {
        release_inline_or(
            object,
            #[inline(always)]
            |isa, shortcuts| {
                if shortcuts.contains(Shortcuts::COUNTING) {
                    give_up::<P>(object, isa, shortcuts)
                } else {
                    send_last::<P>(id, Sel::RELEASE, None).map(drop)
                }
            },
        )
    }
}

/// [`release`], for a caller that is not a fast path itself.
///
/// # Safety
/// As for [`release`].
#[inline(never)]
pub unsafe fn release_now(id: Id) -> Result<(), Thrown> {
    // SAFETY: the caller's promise.
    unsafe { release::<Full>(id) }
}

/// [`release`], as the last act of a function that has changed something already.
///
/// # Safety
/// As for [`release`].
#[inline(always)]
pub unsafe fn release_last<P: Pace>(id: Id) -> Result<(), P::Stop> {
    P::hand_off(Handoff::Release(id))?;
    // SAFETY: the caller's promise.
    Ok(unsafe { release_now(id) }?)
}

/// What `-[NSObject release]` does.
///
/// # Safety
/// As for [`release`].
#[inline(always)]
pub unsafe fn root_release<P: Pace>(object: Obj) -> Result<(), P::Stop> {
    let isa = count::load_for_release(object);
    // SAFETY: the caller's promise.
    unsafe { give_up::<P>(object, isa, Class::of_isa(isa).shortcuts()) }
}

#[inline(always)]
unsafe fn give_up<P: Pace>(object: Obj, isa: Isa, shortcuts: Shortcuts) -> Result<(), P::Stop> {
    match count::release::<P>(object, isa)? {
        Released::Shared => return Ok(()),
        Released::TooOften => return P::detour_for(|| over_released(object)),
        Released::Last if shortcuts.contains(Shortcuts::DEALLOC) => {
            P::hand_off(Handoff::Dispose(object))?
        }
        Released::Last => {}
    }
    inspect!(released_last(object));
    let initiates = !shortcuts.contains(Shortcuts::COUNTING)
        && Class::of_isa(isa)
            .info_if_realized()
            .is_some_and(|info| info.traits().contains(Traits::INITIATES_DEALLOC));
    // SAFETY: neither takes arguments, and this was the last owner.
    unsafe {
        send_last::<P>(
            object.id(),
            if initiates { Sel::INITIATE_DEALLOC } else { Sel::DEALLOC },
            None,
        )
    }
    .map(drop)
}

#[cold]
#[inline(never)]
fn over_released(object: Obj) {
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
#[inline(always)]
pub unsafe fn store_strong<P: Pace>(
    variable: &core::cell::Cell<Id>,
    new: Id,
) -> Result<(), P::Stop> {
    let old = variable.get();
    if old == new {
        return Ok(());
    }
    P::midway(retain::<P>(new))?;
    variable.set(new);
    // SAFETY: the variable's count is ours now.
    unsafe { release_last::<P>(old) }
}
