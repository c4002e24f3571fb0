//! A dictionary that the whole program shares.
#![allow(unsafe_code)]

use core::num::NonZeroUsize;

use once_cell::race::OnceNonZeroUsize;

use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::define::*;

/// For a `static`. The dictionary is made when it is first wanted, and never released.
pub struct Registry(OnceNonZeroUsize);

impl Registry {
    pub const fn new() -> Self {
        Self(OnceNonZeroUsize::new())
    }

    pub fn is_unused(&self) -> bool {
        self.0.get().is_none()
    }

    /// Lends it to one thread at a time.
    pub fn with<R>(&self, work: impl FnOnce(&Object) -> Result<R>) -> Result<R> {
        let address = self.0.get_or_try_init(|| {
            let made = Strong::into_raw(NSMutableDictionary::new()?);
            require(NonZeroUsize::new(made as usize), "the dictionary")
        })?;
        // SAFETY: it is an object whose count was given up for good.
        let dictionary = unsafe { &*(address.get() as Id) };
        dictionary.synchronized(|| work(dictionary))
    }
}
