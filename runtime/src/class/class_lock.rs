//! The one lock over the parts of classes and protocols that can change.

use core::cell::UnsafeCell;

use crate::platform::lock::{Guard, Lock};

static LOCK: Lock<Locked> = Lock::new(Locked(()));

/// Proof that the class lock is held. There is only one, so borrowing it borrows all it guards.
pub struct Locked(());

pub fn lock() -> Guard<'static, Locked> {
    LOCK.lock()
}

/// A value that the class lock guards.
#[derive(Default)]
#[repr(transparent)]
pub struct Guarded<T>(UnsafeCell<T>);

// SAFETY: the value is reached only under the lock, and is tied to no thread.
unsafe impl<T> Sync for Guarded<T> {}

impl<T> Guarded<T> {
    pub fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    pub fn get<'a>(&'a self, _: &'a Locked) -> &'a T {
        // SAFETY: while the only `Locked` is shared, nobody can call `get_mut`.
        unsafe { &*self.0.get() }
    }

    pub fn get_mut<'a>(&'a self, _: &'a mut Locked) -> &'a mut T {
        // SAFETY: the only `Locked` is borrowed for as long as the result lives.
        unsafe { &mut *self.0.get() }
    }
}
