//! Associated objects. Values are retained, copied and released with no side-table lock held.

use core::sync::atomic::Ordering::Relaxed;

use super::{arc, autorelease, property};
use crate::base::platform::stop;
use crate::data::isa::{HAS_ASSOC, NONPOINTER};
use crate::data::object::Id;
use crate::data::pace::{Full, Pace, Thrown};
use crate::data::selector::Sel;
use crate::data::small_map::SmallMap;
use crate::dispatch::call::send_last;
use crate::model::traits::Traits;
use crate::tables::side_table::{self, Association, Stripe};

/// The bits of an `objc_AssociationPolicy`.
const OWNS: usize = 1;
const COPIES: usize = 2;
const IS_ATOMIC: usize = 1 << 8;
/// The value survives `objc_removeAssociatedObjects`, and is the last to go when its owner dies.
const OUTLASTS: usize = 1 << 16;

#[inline(always)]
fn find<P: Pace>(stripe: &mut Stripe, owner: Id, key: usize) -> Result<Association, P::Stop> {
    let Some(record) = stripe.find(owner) else { return Ok(Association::default()) };
    Ok(record.associations.get::<P>(key)?.unwrap_or_default())
}

#[inline(always)]
pub fn get<P: Pace>(owner: Id, key: usize) -> Result<Id, P::Stop> {
    let isa = owner.as_object().map(|object| object.isa().load(Relaxed));
    if isa.is_some_and(|isa| isa.has(NONPOINTER) && !isa.has(HAS_ASSOC)) {
        return Ok(Id::NIL);
    }
    let mut stripe = P::lock(side_table::stripe(owner))?;
    let Association { mut value, policy } = find::<P>(&mut stripe, owner, key)?;
    if policy & IS_ATOMIC == 0 {
        return Ok(value);
    }
    let is_retained = arc::retain_inline(value);
    drop(stripe);
    if !is_retained {
        // That retain may need another stripe, so it is done under a lock that comes before them.
        P::detour()?;
        let read = || Ok(find::<Full>(&mut side_table::stripe(owner).lock(), owner, key)?.value);
        value = property::read_retained::<Full>(property::lock_for(owner.bits()), read)?;
    }
    // SAFETY: the count is the one just taken.
    unsafe { autorelease::autorelease::<P>(value) }
}

/// A nil value removes the association.
#[inline(always)]
pub fn set(owner: Id, key: usize, value: Id, policy: usize) -> Result<(), Thrown> {
    let Some(class) = owner.class() else { return Ok(()) };
    if class.info().traits().contains(Traits::FORBIDS_ASSOCIATIONS) {
        stop!(
            "class {} does not allow associated objects, and {owner:p} was given one",
            class.info().name
        );
    }
    let value = match policy & (OWNS | COPIES) {
        OWNS => arc::retain::<Full>(value)?,
        0 | COPIES => value,
        // SAFETY: `copy` takes no arguments and returns an object.
        _ => unsafe { send_last::<Full>(value, Sel::COPY, None) }?,
    };
    let mut stripe = side_table::stripe(owner).lock();
    let old = if value.is_nil() {
        stripe.find(owner).map_or(Ok(None), |record| record.associations.remove::<Full>(key))?
    } else {
        if let Some(object) = owner.as_object() {
            object.isa().mark(HAS_ASSOC);
        }
        stripe
            .find_or_add::<Full>(owner)?
            .associations
            .insert::<Full>(key, Association { value, policy })?
    };
    drop(stripe);
    old.map_or(Ok(()), |old| give_up(owner, old))
}

pub fn remove_all(owner: Id) -> Result<(), Thrown> {
    let taken = side_table::stripe(owner)
        .lock()
        .find(owner)
        .map(|record| core::mem::take(&mut record.associations));
    taken.map_or(Ok(()), |taken| give_up_all(owner, taken, false))
}

/// Releases associations that have been taken out of the table. After a throw, the rest leak.
#[inline(always)]
pub fn give_up_all(
    owner: Id,
    mut taken: SmallMap<Association>,
    is_dying: bool,
) -> Result<(), Thrown> {
    taken.try_drain(|key, association| match association.policy & OUTLASTS {
        0 => give_up(owner, association),
        _ => put_back(owner, key, association, is_dying),
    })
}

/// A dying owner looks again, and then finds an ordinary association.
#[cold]
#[inline(never)]
fn put_back(
    owner: Id,
    key: usize,
    mut association: Association,
    is_dying: bool,
) -> Result<(), Thrown> {
    if is_dying {
        association.policy &= !OUTLASTS;
    }
    let mut stripe = side_table::stripe(owner).lock();
    let associations = &mut stripe.find_or_add::<Full>(owner)?.associations;
    if associations.get::<Full>(key)?.is_none() {
        return associations.insert::<Full>(key, association).map(drop);
    }
    drop(stripe);
    give_up(owner, association) // the key has had a newer value meanwhile
}

#[inline(always)]
fn give_up(owner: Id, Association { value, policy }: Association) -> Result<(), Thrown> {
    if policy & IS_ATOMIC != 0 {
        // Wait for any getter that read the value and is still retaining it.
        drop(property::lock_for(owner.bits()).lock());
    }
    // SAFETY: the association owned a count.
    if policy & OWNS != 0 { unsafe { arc::release_now(value) } } else { Ok(()) }
}
