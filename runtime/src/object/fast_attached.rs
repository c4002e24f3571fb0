//! The fast paths of properties and associations, for a free lock and a value that is counted in
//! its isa. Each does its job with no call, or changes nothing that the program can see.

use core::cell::Cell;
use core::mem::replace;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::isa::{HAS_ASSOC, NONPOINTER};

use super::association::{COPIES, IS_ATOMIC, OUTLASTS, OWNS, mark, owned};
use super::property::lock_for;
use crate::class::id::Id;
use crate::class::traits::Traits;
use crate::refcount::fast::{try_release, try_retain};
use crate::refcount::side_table::{self, Association};

/// The value of an atomic property, with a count for the caller.
#[inline(always)]
pub fn try_get_atomic(ivar: &Cell<Id>) -> Option<Id> {
    let _guard = lock_for(ivar.as_ptr() as usize).try_lock()?;
    Some(ivar.get()).filter(|&value| try_retain(value))
}

/// Makes an atomic property own `new`, and returns what the caller must release.
#[inline(always)]
pub fn try_set_atomic(ivar: &Cell<Id>, new: Id) -> Option<Id> {
    let _guard = lock_for(ivar.as_ptr() as usize).try_lock()?;
    try_retain(new).then(|| ivar.replace(new))
}

/// A value that is not atomic, and so needs no count.
#[inline(always)]
pub fn try_get_associated(owner: Id, key: usize) -> Option<Id> {
    let isa = owner.as_object()?.isa().load(Relaxed);
    if isa.has(NONPOINTER) && !isa.has(HAS_ASSOC) {
        return Some(Id::NIL);
    }
    let mut stripe = side_table::stripe(owner).try_lock()?;
    let found = stripe.find(owner)?.associations.try_find(key)?.copied().unwrap_or_default();
    (found.policy & IS_ATOMIC == 0).then_some(found.value)
}

/// Returns what the caller must release.
#[inline(always)]
pub fn try_set_associated(owner: Id, key: usize, value: Id, policy: usize) -> Option<Id> {
    let (isa, class) = owner.as_object()?.isa_and_class(Relaxed);
    if policy & COPIES != 0 || value.is_nil() {
        return None;
    }
    let mut stripe = side_table::stripe(owner).try_lock()?;
    if !isa.has(HAS_ASSOC) {
        class
            .info_if_realized()
            .filter(|it| !it.traits().contains(Traits::FORBIDS_ASSOCIATIONS))?;
        mark(owner);
    }
    let associations = &mut stripe.try_find_or_add(owner)?.associations;
    match associations.try_find(key)? {
        Some(old) if old.policy & IS_ATOMIC == 0 => {
            Some(owned(replace(old, try_acquire(value, policy)?)))
        }
        Some(_) => None,
        None => {
            associations.has_room().then_some(())?;
            associations.try_add(key, try_acquire(value, policy)?);
            Some(Id::NIL)
        }
    }
}

#[inline(always)]
fn try_acquire(value: Id, policy: usize) -> Option<Association> {
    (policy & OWNS == 0 || try_retain(value)).then_some(Association { value, policy })
}

/// Ends an association of a dying object, if that runs no code.
///
/// # Safety
/// The association is not used again if this returns true.
#[inline(always)]
pub unsafe fn try_give_up(association: Association) -> bool {
    // SAFETY: the count is the association's.
    association.policy & OUTLASTS == 0 && unsafe { try_release(owned(association)) }
}
