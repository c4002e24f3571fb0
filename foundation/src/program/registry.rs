//! A dictionary that the whole program shares.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::define::constant::{Shared, shared};
use crate::define::*;

/// For a `static`. The dictionary is made when it is first wanted, and never released.
pub struct Registry {
    dictionary: Shared,
    is_used: AtomicBool,
}

impl Registry {
    pub const fn new() -> Self {
        Self { dictionary: Shared::new(), is_used: AtomicBool::new(false) }
    }

    pub fn is_unused(&self) -> bool {
        !self.is_used.load(Relaxed)
    }

    /// Lends it to one thread at a time.
    pub fn with<R>(&'static self, work: impl FnOnce(&Object) -> Result<R>) -> Result<R> {
        self.is_used.store(true, Relaxed);
        let make = || NSMutableDictionary::new().map(Strong::into_object);
        let dictionary = shared(&self.dictionary, make)?;
        dictionary.synchronized(|| work(&dictionary))
    }
}
