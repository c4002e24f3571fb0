//! Objects that are made when they are first asked for, and never freed.

use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{AcqRel, Acquire};

use bare_objc_runtime::{ClassType, Strong};

/// For a `static`. It never waits, so an interrupt handler may be the first to ask.
pub struct Lasting<T>(AtomicPtr<T>);

impl<T: ClassType + Sync> Lasting<T> {
    /// One whose object has not been made.
    #[allow(clippy::new_without_default)]
    pub const fn new() -> Self {
        Self(AtomicPtr::new(core::ptr::null_mut()))
    }

    /// The object, which `create` makes if need be.
    #[inline]
    pub fn get(&self, create: impl FnOnce() -> Strong<T>) -> &'static T {
        let mut object = self.0.load(Acquire);
        if object.is_null() {
            object = self.adopt(create);
        }
        // SAFETY: it is a `T`, which threads may share, with a count that is never given up.
        unsafe { &*object }
    }

    /// Of two threads that have each made one, the first here wins.
    #[cold]
    fn adopt(&self, create: impl FnOnce() -> Strong<T>) -> *mut T {
        let made = create();
        let address = core::ptr::from_ref::<T>(&made).cast_mut();
        match self.0.compare_exchange(core::ptr::null_mut(), address, AcqRel, Acquire) {
            Ok(_) => Strong::into_raw(made).cast_mut().cast(),
            Err(first) => first,
        }
    }
}
