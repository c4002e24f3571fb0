//! One body, two functions: how each fast path is the general path, specialised.
//!
//! A function generic over [`Pace`] is compiled twice. At [`Full`] pace it does everything. At
//! [`Quick`] pace it stops wherever it would have to call something, so the optimiser drops all that
//! follows and leaves a leaf with no stack frame. Its entry point then jumps to what the [`Handoff`]
//! names. Nothing that matters may change before a [`Pace::detour`], as the work starts again.

use core::num::NonZeroUsize;

use crate::class::id::{Id, Obj};
use crate::class::selector::Sel;
use crate::platform::lock::{Guard, Lock};

/// An Objective-C exception in flight, with the count that keeps its object alive.
#[must_use]
#[derive(Debug)]
#[repr(transparent)]
pub struct Thrown(NonZeroUsize);

impl Thrown {
    /// Takes over one count of `object`.
    #[inline]
    pub(crate) fn new(object: Id) -> Self {
        // Even nil can be thrown, and zero must mean "no exception". No `id` is 1.
        Self(NonZeroUsize::new(object.bits() ^ 1).unwrap_or(NonZeroUsize::MIN))
    }

    /// # Safety
    /// `bits` are an exception's, and nothing else owns it.
    #[inline]
    pub(crate) unsafe fn from_bits(bits: NonZeroUsize) -> Self {
        Self(bits)
    }

    /// How it looks in a register.
    #[inline]
    pub(crate) fn bits(&self) -> usize {
        self.0.get()
    }

    #[inline]
    pub(crate) fn object(&self) -> Id {
        // SAFETY: undoes `new`, and the exception keeps the object alive.
        unsafe { Id::from_bits(self.0.get() ^ 1) }
    }
}

/// Where a quick path leaves the rest of its work.
pub enum Handoff {
    /// Start again at full pace.
    Retry,
    /// Send this message, with its argument if it takes one, and return its result.
    Send(Id, Sel, Option<usize>),
    /// Release this object.
    Release(Id),
    /// Dispose of this object, as `-[NSObject dealloc]` would.
    Dispose(Obj),
}

pub trait Pace {
    /// Why a function may not finish.
    type Stop: From<Thrown>;

    /// Comes just before a last act that `handoff` describes. Only a quick path stops here.
    fn hand_off(handoff: Handoff) -> Result<(), Self::Stop>;

    fn lock<T>(lock: &Lock<T>) -> Result<Guard<'_, T>, Self::Stop>;

    /// Runs `work`: in line at the quick pace, and at full pace as one function for all callers.
    fn apart<R>(work: impl FnOnce() -> R) -> R;

    /// Runs a step that is not the last act, and so cannot hand off.
    #[inline(always)]
    fn midway<T>(step: Result<T, Self::Stop>) -> Result<T, Self::Stop> {
        if step.is_err() {
            Self::detour()?;
        }
        step
    }

    /// Comes before work that needs a call. Only a quick path stops here.
    #[inline(always)]
    fn detour() -> Result<(), Self::Stop> {
        Self::hand_off(Handoff::Retry)
    }

    /// A [`detour`](Self::detour), and then the work.
    #[inline(always)]
    fn detour_for<R>(work: impl FnOnce() -> R) -> Result<R, Self::Stop> {
        Self::detour()?;
        Ok(work())
    }
}

pub enum Full {}

impl Pace for Full {
    type Stop = Thrown;

    #[inline(always)]
    fn hand_off(_: Handoff) -> Result<(), Thrown> {
        Ok(())
    }

    #[inline(always)]
    fn lock<T>(lock: &Lock<T>) -> Result<Guard<'_, T>, Thrown> {
        Ok(lock.lock())
    }

    #[inline(never)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}

#[cfg_attr(not(quick_paths), allow(dead_code))]
pub enum Quick {}

impl Pace for Quick {
    type Stop = Handoff;

    #[inline(always)]
    fn hand_off(handoff: Handoff) -> Result<(), Handoff> {
        Err(handoff)
    }

    #[inline(always)]
    fn lock<T>(lock: &Lock<T>) -> Result<Guard<'_, T>, Handoff> {
        lock.try_lock().ok_or(Handoff::Retry)
    }

    #[inline(always)]
    fn apart<R>(work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl From<Thrown> for Handoff {
    fn from(_: Thrown) -> Self {
        unreachable!("a quick path stops before it runs user code")
    }
}
