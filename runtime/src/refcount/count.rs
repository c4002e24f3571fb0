//! Retain counts: in the isa while they fit, and in the side table beyond that.
//!
//! Invariant: while its stripe is unlocked, a packed isa has `has_sidetable_rc` set exactly when
//! its record holds counts. This module says who was last. It never sends `dealloc`.

use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use crate::class::id::{CountStep, Obj};
use crate::platform::pace::{Full, Pace};
use crate::refcount::side_table::{self, Stripe};
use bare_objc_abi::isa::{DEALLOCATING, EXTRA_RC, HAS_SIDETABLE_RC, Isa, NONPOINTER, Released};

#[inline(always)]
pub fn retain<P: Pace>(object: Obj) -> Result<(), P::Stop> {
    if !object.isa().retain_inline(CountStep::ONE) {
        P::detour()?;
        retain_spilling(object);
    }
    Ok(())
}

#[cold]
#[inline(never)]
fn retain_spilling(object: Obj) {
    // Lock first: a release that sees `has_sidetable_rc` must wait until the counts arrive.
    retain_locked(object, &mut side_table::stripe(object.id()).lock(), false);
}

/// Retains an object that nobody may own any more, unless its last release has happened.
/// The lock on its stripe is what keeps it allocated.
#[inline(always)]
pub fn try_retain<P: Pace>(object: Obj, stripe: &mut Stripe) -> Result<bool, P::Stop> {
    if object.isa().retain_inline_if_alive(CountStep::ONE) {
        return Ok(true);
    }
    P::detour()?;
    Ok(retain_locked(object, stripe, true))
}

#[inline(never)]
fn retain_locked(object: Obj, stripe: &mut Stripe, only_if_alive: bool) -> bool {
    loop {
        let isa = object.isa().load(Relaxed);
        if only_if_alive && is_deallocating(object, isa, stripe) {
            return false;
        }
        let (next, spilled) = isa.retained();
        // A raw isa may lie in read-only memory, and does not change anyway.
        if next == isa || object.isa().try_replace(isa, next, Relaxed) {
            if spilled > 0 {
                record_of(object, stripe).retains += spilled;
            }
            inspect!(retained_in_table(object, stripe));
            return true;
        }
    }
}

/// `isa` is the object's, from an Acquire load.
#[inline(always)]
pub fn release<P: Pace>(object: Obj, isa: Isa) -> Result<Released, P::Stop> {
    // With no other owner and no weak reference, no other thread can reach the object, so this
    // needs no atomic. The Acquire load saw the Release of each earlier owner, and so their writes.
    if isa.is_sole_owner() {
        object.isa().overwrite(isa.with(DEALLOCATING, 1));
        return Ok(Released::Last);
    }
    // A weak load races this to the same word: it sees `deallocating`, or this sees its count.
    if isa.is_last_owner() && object.isa().try_replace(isa, isa.with(DEALLOCATING, 1), AcqRel) {
        return Ok(Released::Last);
    }
    if object.isa().release_inline(CountStep::ONE) {
        return Ok(Released::Shared);
    }
    P::detour()?;
    Ok(release_locked(object))
}

/// The load that [`release`] needs.
#[inline(always)]
pub fn load_for_release(object: Obj) -> Isa {
    object.isa().load(Acquire)
}

#[cold]
#[inline(never)]
fn release_locked(object: Obj) -> Released {
    inspect!(releasing_from_table(object));
    let stripe = &mut *side_table::stripe(object.id()).lock();
    loop {
        let isa = object.isa().load(Relaxed);
        if let Some((next, outcome)) = isa.released() {
            if object.isa().try_replace(isa, next, AcqRel) {
                return outcome;
            }
            continue;
        }
        let record = record_of(object, stripe);
        if isa.has(NONPOINTER) {
            let (next, left) = isa.released_borrowing(record.retains);
            if object.isa().try_replace(isa, next, AcqRel) {
                record.retains = left;
                return Released::Shared;
            }
        } else if let Some(left) = record.retains.checked_sub(1) {
            record.retains = left;
            return Released::Shared;
        } else {
            let again = core::mem::replace(&mut record.deallocating, true);
            return if again { Released::TooOften } else { Released::Last };
        }
    }
}

pub fn count(object: Obj) -> u64 {
    let isa = object.isa().load(Relaxed);
    if isa.has(NONPOINTER) && !isa.has(HAS_SIDETABLE_RC) {
        return 1 + isa.get(EXTRA_RC);
    }
    let stripe = &mut *side_table::stripe(object.id()).lock();
    1 + object.isa().load(Relaxed).get(EXTRA_RC)
        + stripe.find(object.id()).map_or(0, |record| record.retains)
}

#[inline(always)]
pub fn is_deallocating(object: Obj, isa: Isa, stripe: &mut Stripe) -> bool {
    if isa.has(NONPOINTER) {
        isa.has(DEALLOCATING)
    } else {
        matches!(stripe.find(object.id()), Some(record) if record.deallocating)
    }
}

/// Replaces a packed isa with a raw one, and moves what it held to the side table.
pub fn make_raw(object: Obj) {
    let stripe = &mut *side_table::stripe(object.id()).lock();
    loop {
        let isa = object.isa().load(Relaxed);
        if !isa.has(NONPOINTER) {
            return;
        }
        if object.isa().try_replace(isa, Isa(isa.class_address()), AcqRel) {
            let record = record_of(object, stripe);
            record.retains += isa.get(EXTRA_RC);
            record.deallocating = isa.has(DEALLOCATING);
            return;
        }
    }
}

#[inline(never)]
pub fn record_of(object: Obj, stripe: &mut Stripe) -> &mut side_table::Record {
    stripe.find_or_add::<Full>(object.id()).expect("the side table runs no user code")
}
