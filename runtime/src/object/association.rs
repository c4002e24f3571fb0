//! Associated objects. No user code runs while a side-table lock is held.

use core::sync::atomic::Ordering::Relaxed;

use crate::refcount::arc;

use crate::refcount::autorelease;

use crate::class::id::Id;
use crate::class::info::Info;
use crate::class::selector::Sel;
use crate::class::traits::Traits;
use crate::message::call::send_last;
use crate::object::property;
use crate::platform::pace::{Full, Pace, Thrown};
use crate::platform::small_map::SmallMap;
use crate::platform::stop;
use crate::refcount::side_table::{self, Association, Stripe};
use bare_objc_abi::isa::{HAS_ASSOC, NONPOINTER};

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
pub fn set<P: Pace>(owner: Id, key: usize, value: Id, policy: usize) -> Result<(), P::Stop> {
    let Some(class) = owner.class() else { return Ok(()) };
    if class
        .info_if_realized()
        .is_none_or(|info| info.traits().contains(Traits::FORBIDS_ASSOCIATIONS))
    {
        P::detour()?;
        refuse_if_forbidden(class.info(), owner);
    }
    // A retain that runs no user code can be done under the lock, once the entry has its place.
    if policy & COPIES == 0 && !value.is_nil() {
        let mut stripe = P::lock(side_table::stripe(owner))?;
        let entry = entry::<P>(&mut stripe, owner, key)?;
        if entry.policy & IS_ATOMIC == 0 && (policy & OWNS == 0 || arc::retain_inline(value)) {
            let old = core::mem::replace(entry, Association { value, policy });
            drop(stripe);
            return give_up::<P>(old);
        }
    }
    P::detour()?;
    Ok(acquire_and_set(owner, key, value, policy)?)
}

#[inline(never)]
fn acquire_and_set(owner: Id, key: usize, value: Id, policy: usize) -> Result<(), Thrown> {
    let value = match policy & (OWNS | COPIES) {
        OWNS => arc::retain::<Full>(value)?,
        0 | COPIES => value,
        // SAFETY: `copy` takes no arguments and returns an object.
        _ => unsafe { send_last::<Full>(value, Sel::COPY, None) }?,
    };
    let mut stripe = side_table::stripe(owner).lock();
    let old = if value.is_nil() {
        stripe
            .find(owner)
            .map_or(Ok(None), |record| record.associations.remove::<Full>(key))?
            .unwrap_or_default()
    } else {
        core::mem::replace(entry::<Full>(&mut stripe, owner, key)?, Association { value, policy })
    };
    drop(stripe);
    if old.policy & IS_ATOMIC != 0 {
        wait_for_getters(owner);
    }
    give_up::<Full>(old)
}

/// A new entry holds nil, which reads as no association.
#[inline(always)]
fn entry<P: Pace>(stripe: &mut Stripe, owner: Id, key: usize) -> Result<&mut Association, P::Stop> {
    if let Some(object) = owner.as_object() {
        object.isa().mark(object.isa().load(Relaxed), HAS_ASSOC);
    }
    stripe.find_or_add::<P>(owner)?.associations.entry::<P>(key, Association::default())
}

#[cold]
fn refuse_if_forbidden(info: Info, owner: Id) {
    if info.traits().contains(Traits::FORBIDS_ASSOCIATIONS) {
        stop!("class {} does not allow associated objects, and {owner:p} was given one", info.name);
    }
}

pub fn remove_all(owner: Id) -> Result<(), Thrown> {
    let taken = side_table::stripe(owner)
        .lock()
        .find(owner)
        .map(|record| core::mem::take(&mut record.associations));
    wait_for_getters(owner);
    taken.map_or(Ok(()), |taken| give_up_all(owner, taken, false))
}

/// Returns once no atomic getter is still retaining a value that it read before this call.
fn wait_for_getters(owner: Id) {
    drop(property::lock_for(owner.bits()).lock());
}

/// Releases associations that have been taken out of the table. After a throw, the rest leak.
#[inline(never)]
pub fn give_up_all(
    owner: Id,
    mut taken: SmallMap<Association>,
    is_dying: bool,
) -> Result<(), Thrown> {
    taken.drain::<Full>(|key, mut association| {
        if association.policy & OUTLASTS != 0 {
            // Put it back. A dying owner looks again, and then finds an ordinary association.
            association.policy &= if is_dying { !OUTLASTS } else { !0 };
            let mut stripe = side_table::stripe(owner).lock();
            let entry = entry::<Full>(&mut stripe, owner, key)?;
            if entry.value.is_nil() {
                core::mem::swap(entry, &mut association);
            }
        }
        give_up::<Full>(association)
    })
}

#[inline(always)]
fn give_up<P: Pace>(Association { value, policy }: Association) -> Result<(), P::Stop> {
    // SAFETY: the association owned a count.
    if policy & OWNS != 0 { unsafe { arc::release_last::<P>(value) } } else { Ok(()) }
}

/// Ends an association of a dying object if that runs no code, and says whether it did.
#[inline(always)]
pub fn give_up_inline(Association { value, policy }: Association) -> bool {
    let owned = value.as_object().filter(|_| policy & OWNS != 0);
    // SAFETY: the association owned a count.
    policy & OUTLASTS == 0 && owned.is_none_or(|object| unsafe { arc::release_inline(object) })
}
