//! An exception as a value, which is how it gets past Rust code.

use core::num::NonZeroUsize;

use crate::class::id::Id;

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
