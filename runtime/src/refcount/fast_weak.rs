//! The fast paths of weak references, for a free stripe and a list of slots that needs no change of size.
//! Each does its job with no call, or changes nothing that the program can see.

use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::isa::{DEALLOCATING, NONPOINTER, WEAKLY_REFERENCED};

use super::side_table::{self, Stripe, WeakSlots};
use super::weak_slot::{Glimpse, Target, WeakSlot};
use crate::class::id::{Id, Obj};
use crate::platform::lock::Lock;

/// The slot's target with a count for the caller.
#[inline(always)]
pub fn try_load_weak(slot: &WeakSlot) -> Option<Id> {
    match slot.target_with(Lock::try_lock)? {
        Target::Value(value) => Some(value),
        Target::Object(object, _stripe) => (!object.class().has_custom_retain_release()
            && object.isa().increment_if_alive())
        .then_some(object.id()),
    }
}

/// Sets a slot whose contents mean nothing yet.
///
/// # Safety
/// The slot stays where it is until it is destroyed.
#[inline(always)]
pub unsafe fn try_init_weak(slot: &WeakSlot, new: Id) -> Option<Id> {
    let mut stripe = None;
    if let Some(object) = new.as_object() {
        let stripe = stripe.insert(side_table::stripe(new).try_lock()?);
        slots_of_living(object, stripe)?.try_add(slot.address(), ())?;
    }
    // SAFETY: an object has had the slot listed above, and its stripe is still locked.
    unsafe { slot.set(new) };
    Some(new)
}

/// # Safety
/// The slot stays where it is until it is destroyed.
#[inline(always)]
pub unsafe fn try_store_weak(slot: &WeakSlot, new: Id) -> Option<Id> {
    let old = slot.peek();
    let Some(old_lock) = old.stripe() else {
        // SAFETY: the caller keeps the slot in place, and no object has it listed.
        return unsafe { try_fill(slot, old, new) };
    };
    // Locks that are only tried can be taken in any order.
    let mut old_stripe = old_lock.try_lock().filter(|_| slot.peek() == old)?;
    let Some(object) = new.as_object() else {
        old_stripe.find_at(old.address())?.weak_slots.try_remove(slot.address())?;
        // SAFETY: what is not an object needs no listing, and the old one's stripe is locked.
        unsafe { slot.set(new) };
        return Some(new);
    };
    let mut new_stripe = side_table::stripe(new).try_lock()?;
    let slots = slots_of_living(object, &mut new_stripe).filter(|slots| slots.has_room())?;
    old_stripe.find_at(old.address())?.weak_slots.try_remove(slot.address())?;
    slots.try_add(slot.address(), ());
    // SAFETY: the slot has moved from one list to the other, and both stripes are still locked.
    unsafe { slot.set(new) };
    Some(new)
}

/// # Safety
/// The slot stays where it is until it is destroyed, and `old` is not an object.
#[inline(always)]
unsafe fn try_fill(slot: &WeakSlot, old: Glimpse, new: Id) -> Option<Id> {
    let Some(object) = new.as_object() else {
        // SAFETY: neither is an object, so no list has the slot.
        return unsafe { slot.replace(old, new) }.then_some(new);
    };
    let mut stripe = side_table::stripe(new).try_lock()?;
    let slots = slots_of_living(object, &mut stripe).filter(|slots| slots.has_room())?;
    // SAFETY: only `new` is an object. Its stripe is locked, and its list has room for the slot.
    unsafe { slot.replace(old, new) }.then(|| slots.try_add(slot.address(), ())).map(|_| new)
}

/// # Safety
/// The slot is not read again, until it is initialised anew.
#[inline(always)]
pub unsafe fn try_destroy_weak(slot: &WeakSlot) -> Option<()> {
    if let Target::Object(object, mut stripe) = slot.target_with(Lock::try_lock)? {
        stripe.find(object.id())?.weak_slots.try_remove(slot.address())?;
    }
    Some(())
}

/// The slots of an object that takes weak references without being asked.
#[inline(always)]
fn slots_of_living(object: Obj, stripe: &mut Stripe) -> Option<&mut WeakSlots> {
    let (isa, class) = object.isa_and_class(Relaxed);
    if class.has_custom_retain_release() || !isa.has(NONPOINTER) || isa.has(DEALLOCATING) {
        return None;
    }
    object.isa().mark(isa, WEAKLY_REFERENCED);
    Some(&mut stripe.try_find_or_add(object.id())?.weak_slots)
}
