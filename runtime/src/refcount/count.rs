//! Retain counts: in the isa while they fit, and in the side table beyond that.
//!
//! Invariant: while its stripe is unlocked, a packed isa has `has_sidetable_rc` set exactly when
//! its record holds counts. This module says who was last. It never sends `dealloc`.

use core::sync::atomic::Ordering::{AcqRel, Relaxed};

use bare_objc_abi::isa::{DEALLOCATING, EXTRA_RC, HAS_SIDETABLE_RC, Isa, NONPOINTER, Released};

use super::side_table::{self, Stripe};
use crate::class::id::Obj;

#[doc(alias("rootRetain_overflow", "sidetable_retain"))]
#[cold]
#[inline(never)]
pub fn retain_in_side_table(object: Obj) {
    // Lock first: a release that sees `has_sidetable_rc` must wait until the counts arrive.
    retain_locked(object, &mut side_table::stripe(object.id()).lock(), false);
}

/// Retains an object that nobody may own any more, unless its last release has happened.
/// The lock on its stripe is what keeps it allocated.
#[doc(alias = "rootTryRetain")]
pub fn retain_if_alive(object: Obj, stripe: &mut Stripe) -> bool {
    object.isa().increment_if_alive() || retain_locked(object, stripe, true)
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
        // SAFETY: `next` has the same class, and with `spilled` one count more.
        if next == isa || unsafe { object.isa().try_replace(isa, next, Relaxed) } {
            if spilled > 0 {
                stripe.find_or_add(object.id()).retains += spilled;
            }
            inspect!(retained_in_table(object, stripe));
            return true;
        }
    }
}

/// Takes one count away.
///
/// # Safety
/// The caller gives up a count that it owns.
#[inline]
pub unsafe fn decrement(object: Obj) -> Released {
    // SAFETY: only the first of the three to succeed takes the caller's count.
    unsafe {
        if object.isa().decrement() {
            Released::Shared
        } else if object.isa().begin_dealloc(object.isa().load(Relaxed)) {
            Released::Last
        } else {
            release_from_side_table(object)
        }
    }
}

/// Complete by itself, as the isa may change before the lock is taken.
///
/// # Safety
/// The caller gives up a count that it owns.
#[doc(alias("rootRelease_underflow", "sidetable_release"))]
#[cold]
#[inline(never)]
unsafe fn release_from_side_table(object: Obj) -> Released {
    inspect!(releasing_from_table(object));
    let stripe = &mut *side_table::stripe(object.id()).lock();
    // SAFETY: each `next` below has the same class, and lacks just the caller's count.
    let replace = |isa, next| unsafe { object.isa().try_replace(isa, next, AcqRel) };
    loop {
        let isa = object.isa().load(Relaxed);
        if let Some((next, outcome)) = isa.released() {
            if replace(isa, next) {
                return outcome;
            }
            continue;
        }
        let record = stripe.find_or_add(object.id());
        if isa.has(NONPOINTER) {
            let (next, left) = isa.released_borrowing(record.retains);
            if replace(isa, next) {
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

#[doc(alias = "rootRetainCount")]
pub fn count(object: Obj) -> u64 {
    let isa = object.isa().load(Relaxed);
    if isa.has(NONPOINTER) && !isa.has(HAS_SIDETABLE_RC) {
        return 1 + isa.get(EXTRA_RC);
    }
    let stripe = &mut *side_table::stripe(object.id()).lock();
    1 + object.isa().load(Relaxed).get(EXTRA_RC)
        + stripe.find(object.id()).map_or(0, |record| record.retains)
}

#[inline]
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
        // SAFETY: the class stays, and the record gets the count before its lock is dropped.
        if unsafe { object.isa().try_replace(isa, Isa(isa.class_address()), AcqRel) } {
            let record = stripe.find_or_add(object.id());
            record.retains += isa.get(EXTRA_RC);
            record.deallocating = isa.has(DEALLOCATING);
            return;
        }
    }
}
