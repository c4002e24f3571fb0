//! Weak references as the program sees them, with a class's say in whether it allows them.
//!
//! The only user code run under a stripe is an overridden `retainWeakReference`.

use super::count;
use super::weak_slot::{Dying, Target, WeakSlot};
use crate::class::id::{Id, Obj};
use crate::class::lookup;
use crate::class::selector::Sel;
use crate::message::call::{as_bool, send};
use crate::message::initialize::{self, Prepared};
use crate::message::thrown::Thrown;
use crate::platform::stop;

/// What to do when the object is deallocating, or refuses weak references.
#[derive(Clone, Copy, PartialEq)]
pub enum IfRefused {
    Stop,
    StoreNil,
}

/// The slot's target with a count for the caller, or nil if that is dying.
#[doc(alias = "objc_loadWeakRetained")]
pub fn load(slot: &WeakSlot) -> Result<Id, Thrown> {
    let mut prepared = Prepared::default();
    loop {
        let (object, mut stripe) = match slot.target() {
            Target::Value(value) => {
                inspect!(weak_loaded(slot.address(), value, false));
                return Ok(value);
            }
            Target::Object(object, stripe) => (object, stripe),
        };
        let class = object.class();
        let is_retained = if !class.has_custom_retain_release() {
            count::retain_if_alive(object, &mut stripe)
        } else if prepared.covers(class) {
            stripe.run_user_code(|| ask(object, Sel::RETAIN_WEAK_REFERENCE))?.unwrap_or(false)
        } else {
            drop(stripe);
            prepared.prepare(class)?;
            continue;
        };
        inspect!(weak_loaded(slot.address(), object.id(), is_retained));
        return Ok(if is_retained { object.id() } else { Id::NIL });
    }
}

/// Sets a slot whose contents mean nothing yet. Returns what it now holds.
///
/// # Safety
/// The slot stays where it is until it is destroyed.
pub unsafe fn initialize(slot: &WeakSlot, new: Id, if_refused: IfRefused) -> Result<Id, Thrown> {
    let new = admit(new, if_refused)?;
    // SAFETY: the caller keeps the slot in place.
    Ok(unsafe { slot.initialize(new) }.map_or_else(|Dying| refuse(new, if_refused), |()| new))
}

/// Returns what the slot now holds.
///
/// # Safety
/// The slot stays where it is until it is destroyed.
pub unsafe fn store(slot: &WeakSlot, new: Id, if_refused: IfRefused) -> Result<Id, Thrown> {
    let new = admit(new, if_refused)?;
    // SAFETY: the caller keeps the slot in place.
    Ok(unsafe { slot.store(new) }.map_or_else(|Dying| refuse(new, if_refused), |()| new))
}

/// Asks a class that overrides counting. The caller keeps the object alive, so this needs no lock.
#[inline]
fn admit(id: Id, if_refused: IfRefused) -> Result<Id, Thrown> {
    let Some(object) = id.as_object().filter(|object| object.class().has_custom_retain_release())
    else {
        return Ok(id);
    };
    inspect!(referring_weakly(object));
    initialize::ensure(object.class().info())?;
    Ok(match ask(object, Sel::ALLOWS_WEAK_REFERENCE)? {
        Some(true) => id,
        Some(false) => refuse(id, if_refused),
        None => Id::NIL,
    })
}

#[cold]
#[inline(never)]
fn refuse(id: Id, if_refused: IfRefused) -> Id {
    if if_refused == IfRefused::StoreNil {
        return Id::NIL;
    }
    let name = id.class().map(|class| class.info().name).expect("only objects refuse");
    stop!(
        "cannot form a weak reference to {name} {id:p}: it is deallocating, or does not allow them"
    )
}

/// `None` if the object's root class has no such method.
#[inline(never)]
fn ask(object: Obj, question: Sel) -> Result<Option<bool>, Thrown> {
    let class = object.class();
    if class.cache().responds(Some(question)) != Some(true)
        && lookup::method(class.info(), question).is_none()
    {
        return Ok(None);
    }
    // SAFETY: both questions take no arguments and return a `BOOL`.
    unsafe { send(object.id(), question, []) }.map(|answer| Some(as_bool(answer)))
}
