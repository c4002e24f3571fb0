//! The memory of a `__weak` variable, and its entry in the side table.
//!
//! Invariant: a slot that points at an object is listed in that object's record, and changes only
//! under that object's stripe. Disposal zeroes the listed slots under that lock before it frees
//! the object, so a slot that is read again under the lock never dangles.

use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bare_objc_abi::isa::WEAKLY_REFERENCED;

use super::count;
use super::side_table::{self, Record, Stripe};
use crate::class::id::{Id, Obj};
use crate::platform::atomic::AtomicUsize;
use crate::platform::lock::{Guard, Lock, Pair};

/// Once it points at an object, a slot must stay where it is until it is [destroyed](Self::destroy).
#[derive(Default)]
#[repr(transparent)]
pub struct WeakSlot(AtomicUsize);

/// What a slot held when it was read. If that was an object, it may have been freed since.
#[derive(Clone, Copy, PartialEq)]
pub struct Glimpse(usize);

impl Glimpse {
    #[inline]
    pub fn address(self) -> usize {
        self.0
    }

    /// The stripe that guards the slot. Nil and tagged pointers never die, and need none.
    #[inline]
    pub fn stripe(self) -> Option<&'static Lock<Stripe>> {
        (self.0 as isize > 0).then(|| side_table::stripe_at(self.0))
    }

    /// Nil or a tagged pointer.
    #[inline]
    pub fn value(self) -> Option<Id> {
        // SAFETY: it is not an address, so no object needs to be alive.
        (self.0 as isize <= 0).then(|| unsafe { Id::from_bits(self.0) })
    }
}

/// What a slot points at.
pub enum Target {
    /// Nil or a tagged pointer, which never dies.
    Value(Id),
    /// An object, which stays allocated while its stripe is locked.
    Object(Obj, Guard<'static, Stripe>),
}

/// The object that was to be stored is deallocating, so the slot holds nil.
pub struct Dying;

impl WeakSlot {
    #[inline]
    pub fn peek(&self) -> Glimpse {
        Glimpse(self.0.load(Acquire))
    }

    #[inline]
    pub fn is_nil(&self) -> bool {
        self.peek().0 == 0
    }

    #[inline]
    pub fn address(&self) -> usize {
        ptr::from_ref(self) as usize
    }

    /// What the slot points at, unless `lock` fails or the slot changes meanwhile.
    #[inline(always)]
    pub fn target_with(
        &self,
        lock: impl FnOnce(&'static Lock<Stripe>) -> Option<Guard<'static, Stripe>>,
    ) -> Option<Target> {
        let seen = self.peek();
        let Some(stripe) = seen.stripe() else { return seen.value().map(Target::Value) };
        let stripe = lock(stripe)?;
        // SAFETY: the slot points at the object under its stripe, so it has not been freed.
        let object = || unsafe { Obj::from_block(NonNull::new_unchecked(seen.0 as *mut u8)) };
        (self.peek() == seen).then(|| Target::Object(object(), stripe))
    }

    pub fn target(&self) -> Target {
        loop {
            if let Some(target) = self.target_with(|stripe| Some(stripe.lock())) {
                return target;
            }
        }
    }

    /// Sets a slot whose contents mean nothing yet, and that no other thread can see.
    ///
    /// # Safety
    /// The slot stays where it is until it is destroyed.
    pub unsafe fn initialize(&self, new: Id) -> Result<(), Dying> {
        self.0.store(0, Relaxed);
        // SAFETY: the caller keeps the slot in place.
        unsafe { self.store(new) }
    }

    /// # Safety
    /// The slot stays where it is until it is destroyed.
    #[doc(alias = "storeWeak")]
    pub unsafe fn store(&self, new: Id) -> Result<(), Dying> {
        let new_stripe = side_table::stripe(new);
        loop {
            let old = self.peek();
            let old_stripe = old.stripe().unwrap_or(new_stripe);
            let new_stripe = if new.as_object().is_some() { new_stripe } else { old_stripe };
            let mut stripes = Pair::lock(old_stripe, new_stripe);
            let is_dying = new.as_object().is_some_and(|object| {
                count::is_deallocating(
                    object,
                    object.isa().load(Relaxed),
                    stripes.value(new_stripe),
                )
            });
            let stored = if is_dying { Id::NIL } else { new };
            // SAFETY: both stripes are locked, and both lists are put right before they are not.
            if !unsafe { self.replace(old, stored) } {
                continue;
            }
            if old.stripe().is_some() {
                self.unlist(old.0, stripes.value(old_stripe));
            }
            if let Some(object) = stored.as_object() {
                self.list(object, stripes.value(new_stripe));
            }
            return if is_dying { Err(Dying) } else { Ok(()) };
        }
    }

    /// Stores `new`, unless the slot has changed since `old` was read.
    ///
    /// # Safety
    /// The stripe of each that is an object is locked until the slot is listed just where it points.
    #[inline]
    pub unsafe fn replace(&self, old: Glimpse, new: Id) -> bool {
        if old.stripe().is_none() {
            // No stripe guards a slot that holds no object, so this settles the race.
            return self.0.compare_exchange(old.0, new.bits(), Relaxed, Relaxed).is_ok();
        }
        let is_unchanged = self.peek() == old;
        if is_unchanged {
            self.0.store(new.bits(), Relaxed);
        }
        is_unchanged
    }

    /// Writes a slot that no other thread can see, or whose object's stripe is locked.
    ///
    /// # Safety
    /// If `new` is an object, the slot is listed in its record alone, and its stripe is locked.
    #[inline]
    pub unsafe fn set(&self, new: Id) {
        self.0.store(new.bits(), Relaxed);
    }

    /// Ends the slot's life. As in objc4, its bits stay as they are.
    ///
    /// # Safety
    /// The slot is not read again, until it is initialised anew.
    #[inline(never)]
    pub unsafe fn destroy(&self) {
        if let Target::Object(object, mut stripe) = self.target() {
            self.unlist(object.address(), &mut stripe);
        }
    }

    /// Sets a slot whose contents mean nothing yet to what `source` points at.
    ///
    /// # Safety
    /// The slot stays where it is until it is destroyed.
    pub unsafe fn initialize_from(&self, source: &Self) {
        match source.target() {
            Target::Value(value) => self.0.store(value.bits(), Relaxed),
            Target::Object(object, mut stripe) => {
                // If the object is dying, nil is the right copy.
                if count::is_deallocating(object, object.isa().load(Relaxed), &mut stripe) {
                    return self.0.store(0, Relaxed);
                }
                self.list(object, &mut stripe);
                self.0.store(object.address(), Relaxed);
            }
        }
    }

    #[doc(alias = "weak_register_no_lock")]
    #[inline]
    fn list(&self, object: Obj, stripe: &mut Stripe) {
        object.isa().mark(object.isa().load(Relaxed), WEAKLY_REFERENCED);
        stripe.find_or_add(object.id()).weak_slots.add(self.address(), ());
        inspect!(weak_listed(object, self.address()));
    }

    #[doc(alias = "weak_unregister_no_lock")]
    #[inline]
    fn unlist(&self, object: usize, stripe: &mut Stripe) {
        if let Some(record) = stripe.find_at(object) {
            record.weak_slots.remove(self.address());
            inspect!(weak_unlisted(object, self.address()));
        }
    }

    /// Zeroes every slot that points at the record's object.
    #[doc(alias = "weak_clear_no_lock")]
    #[inline]
    pub fn clear_all(object: Obj, record: &mut Record) {
        record.weak_slots.drain(move |address, ()| {
            // SAFETY: a listed slot has not been destroyed, and so has not moved.
            let slot = unsafe { &*(address as *const Self) };
            // Code without ARC may have written over the slot behind our back.
            if slot.peek().0 == object.address() {
                inspect!(zeroing_weak(object, address));
                // Release: a thread that reads nil takes no lock, and may free the slot at once.
                slot.0.store(0, Release);
            }
        });
    }
}
