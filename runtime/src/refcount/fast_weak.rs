//! The fast paths of weak references, for a free stripe and an object with only a few of them.
//! Each does its job with no call, or changes nothing that the program can see.

use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::isa::{DEALLOCATING, NONPOINTER, WEAKLY_REFERENCED};

use super::side_table::{self, INLINE_WEAK_SLOTS, Stripe};
use super::weak_slot::{Target, WeakSlot};
use crate::class::id::{Id, Obj};
use crate::platform::lock::Lock;
use crate::platform::small_map::Few;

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
        slots_of_living(object, stripe)?.add(slot.address(), ())?;
    }
    // SAFETY: an object has had the slot listed above, and its stripe is still locked.
    unsafe { slot.set(new) };
    Some(new)
}

/// Points a slot that holds no object at one.
///
/// # Safety
/// The slot stays where it is until it is destroyed.
#[inline(always)]
pub unsafe fn try_store_weak(slot: &WeakSlot, new: Id) -> Option<Id> {
    let old = Some(slot.peek()).filter(|old| old.stripe().is_none())?;
    let object = new.as_object()?;
    let mut stripe = side_table::stripe(new).try_lock()?;
    let slots = slots_of_living(object, &mut stripe).filter(|slots| !slots.is_full())?;
    // SAFETY: only `new` is an object. Its stripe is locked, and its list has room for the slot.
    unsafe { slot.replace(old, new) }.then(|| slots.add(slot.address(), ())).map(|_| new)
}

#[inline(always)]
pub fn try_destroy_weak(slot: &WeakSlot) -> Option<()> {
    if let Target::Object(object, mut stripe) = slot.target_with(Lock::try_lock)? {
        stripe.find(object.id())?.weak_slots.few()?.remove(slot.address());
        // SAFETY: nil needs no listing.
        unsafe { slot.set(Id::NIL) };
    }
    Some(())
}

/// The slots of an object that takes weak references without being asked.
#[inline(always)]
fn slots_of_living(object: Obj, stripe: &mut Stripe) -> Option<&mut Few<(), INLINE_WEAK_SLOTS>> {
    let (isa, class) = object.isa_and_class(Relaxed);
    if class.has_custom_retain_release() || !isa.has(NONPOINTER) || isa.has(DEALLOCATING) {
        return None;
    }
    object.isa().mark(isa, WEAKLY_REFERENCED);
    stripe.try_find_or_add(object.id())?.weak_slots.few()
}
