//! The memory of a `__weak` variable, and its entry in the side table.
//!
//! Invariant: a slot that points at an object is listed in that object's record, and changes only
//! under that object's stripe. Disposal zeroes the listed slots under that lock before it frees
//! the object, so a slot that is read again under the lock never dangles.

use core::convert::Infallible;
use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::refcount;
use super::side_table::{self, Record, Stripe};
use crate::base::atomic::AtomicUsize;
use crate::base::lock::{Guard, Pair};
use crate::data::isa::WEAKLY_REFERENCED;
use crate::data::object::{Id, Obj};
use crate::data::pace::{Full, Pace, Thrown};

/// Once it points at an object, a slot must stay where it is until it is [destroyed](Self::destroy).
#[derive(Default)]
#[repr(transparent)]
pub struct WeakSlot(AtomicUsize);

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
    /// Only the bits are good: the object may be freed at any time.
    #[inline(always)]
    fn peek(&self) -> Id {
        // SAFETY: callers lock the stripe and look again before they touch the object.
        unsafe { Id::from_bits(self.0.load(Acquire)) }
    }

    #[inline(always)]
    pub fn is_nil(&self) -> bool {
        self.peek().is_nil()
    }

    #[inline(always)]
    fn address(&self) -> usize {
        ptr::from_ref(self) as usize
    }

    #[inline(always)]
    pub fn lock_target<P: Pace>(&self) -> Result<Target, P::Stop> {
        loop {
            let id = self.peek();
            let Some(object) = id.as_object() else { return Ok(Target::Value(id)) };
            let stripe = P::lock(side_table::stripe(id))?;
            if self.peek() == id {
                return Ok(Target::Object(object, stripe));
            }
            P::detour()?;
        }
    }

    /// Sets a slot whose contents mean nothing yet, and that no other thread can see.
    #[inline(always)]
    pub fn initialize<P: Pace>(&self, new: Id) -> Result<Result<(), Dying>, P::Stop> {
        match new.as_object() {
            Some(object) => self.point_at::<P>(object, &mut *P::lock(side_table::stripe(new))?),
            None => {
                self.0.store(new.bits(), Relaxed);
                Ok(Ok(()))
            }
        }
    }

    #[inline(always)]
    pub fn store(&self, new: Id) -> Result<Result<(), Dying>, Thrown> {
        loop {
            let old = self.peek();
            // Nil has a stripe too, so two stores to an empty slot also take turns.
            let (old_stripe, new_stripe) = (side_table::stripe(old), side_table::stripe(new));
            let mut stripes = Pair::lock(old_stripe, new_stripe);
            if self.peek() != old {
                continue;
            }
            if let Some(old) = old.as_object() {
                self.unlist::<Full>(old, stripes.value(old_stripe))?;
            }
            return match new.as_object() {
                Some(object) => self.point_at::<Full>(object, stripes.value(new_stripe)),
                None => self.initialize::<Full>(new),
            };
        }
    }

    /// Ends the slot's life, and leaves nil in it.
    #[inline(always)]
    pub fn destroy<P: Pace>(&self) -> Result<(), P::Stop> {
        if let Target::Object(object, mut stripe) = self.lock_target::<P>()? {
            self.unlist::<P>(object, &mut stripe)?;
            self.0.store(0, Relaxed);
        }
        Ok(())
    }

    /// Sets a slot whose contents mean nothing yet to what `source` points at.
    #[inline(always)]
    pub fn initialize_from(&self, source: &Self) -> Result<(), Thrown> {
        // If the object is dying, nil is the right copy.
        let (Ok(()) | Err(Dying)) = match source.lock_target::<Full>()? {
            Target::Value(value) => self.initialize::<Full>(value)?,
            Target::Object(object, mut stripe) => self.point_at::<Full>(object, &mut stripe)?,
        };
        Ok(())
    }

    #[inline(always)]
    fn point_at<P: Pace>(
        &self,
        object: Obj,
        stripe: &mut Stripe,
    ) -> Result<Result<(), Dying>, P::Stop> {
        if refcount::is_deallocating(object, object.isa().load(Relaxed), stripe) {
            self.0.store(0, Relaxed);
            return Ok(Err(Dying));
        }
        object.isa().mark(WEAKLY_REFERENCED);
        stripe.find_or_add::<P>(object.id())?.weak_slots.insert::<P>(self.address(), ())?;
        self.0.store(object.address(), Relaxed);
        Ok(Ok(()))
    }

    #[inline(always)]
    fn unlist<P: Pace>(&self, object: Obj, stripe: &mut Stripe) -> Result<(), P::Stop> {
        if let Some(record) = stripe.find(object.id()) {
            record.weak_slots.remove::<P>(self.address())?;
        }
        Ok(())
    }

    /// Zeroes every slot that points at the record's object.
    #[inline(always)]
    pub fn clear_all(object: Obj, record: &mut Record) {
        let Ok(()) = record.weak_slots.try_drain::<Infallible>(move |address, ()| {
            // SAFETY: a listed slot has not been destroyed.
            let slot = unsafe { &*(address as *const Self) };
            // Code without ARC may have written over the slot behind our back.
            if slot.peek() == object.id() {
                // Release: a thread that reads nil takes no lock, and may free the slot at once.
                slot.0.store(0, Release);
            }
            Ok(())
        });
    }
}
