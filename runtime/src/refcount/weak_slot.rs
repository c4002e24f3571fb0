//! The memory of a `__weak` variable, and its entry in the side table.
//!
//! Invariant: a slot that points at an object is listed in that object's record, and changes only
//! under that object's stripe. Disposal zeroes the listed slots under that lock before it frees
//! the object, so a slot that is read again under the lock never dangles.

use core::ptr;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use crate::class::id::{Id, Obj};
use crate::platform::atomic::AtomicUsize;
use crate::platform::lock::{Guard, Pair};
use crate::platform::pace::{Full, Pace, Thrown};
use crate::refcount::count;
use crate::refcount::side_table::{self, Record, Stripe};
use bare_objc_abi::isa::WEAKLY_REFERENCED;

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
        let Some(object) = new.as_object() else {
            self.0.store(new.bits(), Relaxed);
            return Ok(Ok(()));
        };
        let mut stripe = P::lock(side_table::stripe(new))?;
        let listed = self.list::<P>(object, &mut stripe)?;
        Ok(self.publish(new, listed))
    }

    #[inline(always)]
    pub fn store<P: Pace>(&self, new: Id) -> Result<Result<(), Dying>, P::Stop> {
        loop {
            let old = self.peek();
            let stored = match old.as_object() {
                None => self.fill::<P>(old, new)?,
                Some(old) => self.replace::<P>(old, new)?,
            };
            if let Some(stored) = stored {
                return Ok(stored);
            }
            P::detour()?;
        }
    }

    /// Stores over nil or a tagged pointer, or gives `None` if another store came first. No stripe
    /// guards a slot that holds one of those, so a compare-and-swap settles the race.
    #[inline(always)]
    fn fill<P: Pace>(&self, old: Id, new: Id) -> Result<Option<Result<(), Dying>>, P::Stop> {
        let swap_in = |bits| self.0.compare_exchange(old.bits(), bits, Relaxed, Relaxed).is_ok();
        let Some(object) = new.as_object() else {
            return Ok(swap_in(new.bits()).then_some(Ok(())));
        };
        let mut stripe = P::lock(side_table::stripe(new))?;
        if self.list::<P>(object, &mut stripe)?.is_err() {
            return Ok(swap_in(0).then_some(Err(Dying)));
        }
        if swap_in(new.bits()) {
            return Ok(Some(Ok(())));
        }
        if self.peek() != new {
            self.unlist::<P>(object, &mut stripe)?;
        }
        Ok(None)
    }

    /// Stores over an object, or gives `None` if the slot has changed since it was read.
    #[inline(always)]
    fn replace<P: Pace>(&self, old: Obj, new: Id) -> Result<Option<Result<(), Dying>>, P::Stop> {
        let old_stripe = side_table::stripe(old.id());
        let new_stripe =
            if new.as_object().is_some() { side_table::stripe(new) } else { old_stripe };
        let mut stripes = Pair::lock_with(old_stripe, new_stripe, P::lock)?;
        if self.peek() != old.id() {
            return Ok(None);
        }
        // Listing comes first, as it does no harm if the store then has to start again.
        let listed = match new.as_object() {
            Some(object) => self.list::<P>(object, stripes.value(new_stripe))?,
            None => Ok(()),
        };
        if new != old.id() || listed.is_err() {
            self.unlist::<P>(old, stripes.value(old_stripe))?;
        }
        Ok(Some(self.publish(new, listed)))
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
    #[inline(never)]
    pub fn initialize_from(&self, source: &Self) -> Result<(), Thrown> {
        // If the object is dying, nil is the right copy.
        let (Ok(()) | Err(Dying)) = match source.lock_target::<Full>()? {
            Target::Value(value) => self.publish(value, Ok(())),
            Target::Object(object, mut stripe) => {
                self.publish(object.id(), self.list::<Full>(object, &mut stripe)?)
            }
        };
        Ok(())
    }

    #[inline(always)]
    fn publish(&self, new: Id, listed: Result<(), Dying>) -> Result<(), Dying> {
        self.0.store(if listed.is_ok() { new.bits() } else { 0 }, Relaxed);
        listed
    }

    #[inline(always)]
    fn list<P: Pace>(
        &self,
        object: Obj,
        stripe: &mut Stripe,
    ) -> Result<Result<(), Dying>, P::Stop> {
        P::apart(
            #[inline(always)]
            move || {
                let isa = object.isa().load(Relaxed);
                if count::is_deallocating(object, isa, stripe) {
                    return Ok(Err(Dying));
                }
                object.isa().mark(isa, WEAKLY_REFERENCED);
                stripe.find_or_add::<P>(object.id())?.weak_slots.entry::<P>(self.address(), ())?;
                Ok(Ok(()))
            },
        )
    }

    #[inline(always)]
    fn unlist<P: Pace>(&self, object: Obj, stripe: &mut Stripe) -> Result<(), P::Stop> {
        P::apart(
            #[inline(always)]
            move || {
                if let Some(record) = stripe.find(object.id()) {
                    record.weak_slots.remove::<P>(self.address())?;
                }
                Ok(())
            },
        )
    }

    /// Zeroes every slot that points at the record's object.
    #[inline(always)]
    pub fn clear_all<P: Pace>(object: Obj, record: &mut Record) -> Result<(), P::Stop> {
        record.weak_slots.drain::<P>(move |address, ()| {
            // SAFETY: a listed slot has not been destroyed.
            let slot = unsafe { &*(address as *const Self) };
            // Code without ARC may have written over the slot behind our back.
            if slot.peek() == object.id() {
                inspect!(zeroing_weak(object, address));
                // Release: a thread that reads nil takes no lock, and may free the slot at once.
                slot.0.store(0, Release);
            }
            Ok(())
        })
    }
}
