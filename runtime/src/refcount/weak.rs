//! Weak references as the program sees them, with a class's say in whether it allows them.
//!
//! The only user code run under a stripe is an overridden `retainWeakReference`.

use crate::class::class_object::Shortcuts;
use crate::class::id::{Id, Obj};
use crate::class::lookup;
use crate::class::selector::Sel;
use crate::message::call::{as_bool, send};
use crate::message::initialize::{self, Prepared};
use crate::platform::pace::{Full, Pace, Thrown};
use crate::platform::stop;
use crate::refcount::count;
use crate::refcount::weak_slot::{Dying, Target, WeakSlot};

/// What to do when the object is deallocating, or refuses weak references.
#[derive(Clone, Copy, PartialEq)]
pub enum IfRefused {
    Stop,
    StoreNil,
}

/// The slot's target with a count for the caller, or nil if that is dying.
#[inline(always)]
pub fn load<P: Pace>(slot: &WeakSlot) -> Result<Id, P::Stop> {
    let mut prepared = Prepared::default();
    P::apart(
        #[inline(always)]
        move || loop {
            let (object, mut stripe) = match slot.lock_target::<P>()? {
                Target::Value(value) => return Ok(value),
                Target::Object(object, stripe) => (object, stripe),
            };
            let class = object.class();
            if object.isa().retain_inline_if_alive(class.count_step()) {
                return Ok(object.id());
            }
            P::detour()?;
            let is_retained = if class.allows(Shortcuts::COUNTING) {
                count::try_retain::<Full>(object, &mut stripe)?
            } else if prepared.covers(class) {
                stripe.run_user_code(|| ask(object, Sel::RETAIN_WEAK_REFERENCE))?.unwrap_or(false)
            } else {
                drop(stripe);
                prepared.prepare(class)?;
                continue;
            };
            return Ok(if is_retained { object.id() } else { Id::NIL });
        },
    )
}

/// Sets a slot whose contents mean nothing yet. Returns what it now holds.
#[inline(always)]
pub fn initialize<P: Pace>(slot: &WeakSlot, new: Id, if_refused: IfRefused) -> Result<Id, P::Stop> {
    P::apart(
        #[inline(always)]
        move || {
            let new = admit::<P>(new, if_refused)?;
            settle::<P>(new, slot.initialize::<P>(new)?, if_refused)
        },
    )
}

/// Returns what the slot now holds.
#[inline(always)]
pub fn store<P: Pace>(slot: &WeakSlot, new: Id, if_refused: IfRefused) -> Result<Id, P::Stop> {
    P::apart(
        #[inline(always)]
        move || {
            let new = admit::<P>(new, if_refused)?;
            settle::<P>(new, slot.store::<P>(new)?, if_refused)
        },
    )
}

/// Asks a class that overrides counting. The caller keeps the object alive, so this needs no lock.
#[inline(always)]
fn admit<P: Pace>(id: Id, if_refused: IfRefused) -> Result<Id, P::Stop> {
    let Some(object) = id.as_object().filter(|object| !object.class().allows(Shortcuts::COUNTING))
    else {
        return Ok(id);
    };
    P::detour()?;
    inspect!(referring_weakly(object));
    initialize::ensure(object.class().info())?;
    match ask(object, Sel::ALLOWS_WEAK_REFERENCE)? {
        Some(true) => Ok(id),
        Some(false) => settle::<P>(id, Err(Dying), if_refused),
        None => Ok(Id::NIL),
    }
}

#[inline(always)]
fn settle<P: Pace>(
    id: Id,
    stored: Result<(), Dying>,
    if_refused: IfRefused,
) -> Result<Id, P::Stop> {
    match stored {
        Ok(()) => Ok(id),
        Err(Dying) if if_refused == IfRefused::StoreNil => Ok(Id::NIL),
        Err(Dying) => P::detour_for(|| refused(id)),
    }
}

#[cold]
#[inline(never)]
fn refused(id: Id) -> Id {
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
