//! A function that the program may replace at any time.

use core::marker::PhantomData;
use core::mem::transmute_copy;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

/// Holds a function pointer of type `F`, or none.
pub struct Hook<F>(AtomicPtr<()>, PhantomData<F>);

impl<F: Copy> Hook<F> {
    /// # Safety
    /// `F` is a non-null pointer, such as a function pointer, or is transparent over one.
    pub const unsafe fn unset() -> Self {
        Self(AtomicPtr::new(ptr::null_mut()), PhantomData)
    }

    pub fn get(&self) -> Option<F> {
        // SAFETY: only `replace` writes the word, from an `Option<F>`, which is one pointer wide.
        unsafe { transmute_copy(&self.0.load(Acquire)) }
    }

    pub fn replace(&self, function: Option<F>) -> Option<F> {
        // SAFETY: `Option<F>` is a nullable pointer, as `unset` requires.
        unsafe { transmute_copy(&self.0.swap(transmute_copy(&function), AcqRel)) }
    }
}
