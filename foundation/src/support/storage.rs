//! The contents of an object that can change, and a count of its changes.
//!
//! Invariant: a closure given to `read` or `write` runs none of the program's code. It sends no
//! message, and retains and releases nothing: what it removes, it returns. So whatever `hash`,
//! `isEqual:`, `dealloc` or a block may do to a collection, no reference into it is held meanwhile.
//!
//! There is no borrow flag, because any number of threads may read at once. As on a Mac, a program
//! that changes an object must keep other threads away from it.

use core::cell::{Cell, UnsafeCell};

#[derive(Default)]
pub struct Storage<T: Default> {
    contents: UnsafeCell<T>,
    mutations: Cell<usize>,
}

impl<T: Default> Storage<T> {
    pub const fn new(contents: T) -> Self {
        Self { contents: UnsafeCell::new(contents), mutations: Cell::new(0) }
    }

    #[inline]
    pub fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        // SAFETY: by the invariant, no `write` starts before the closure returns.
        look(unsafe { &*self.contents.get() })
    }

    #[inline]
    pub fn write<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        self.mutations.update(|count| count.wrapping_add(1));
        // SAFETY: by the invariant, no other `read` or `write` is under way, or starts meanwhile.
        change(unsafe { &mut *self.contents.get() })
    }

    pub fn replace(&self, contents: T) -> T {
        self.write(|old| core::mem::replace(old, contents))
    }

    /// What a `for in` loop watches.
    #[inline]
    pub fn mutations(&self) -> &Cell<usize> {
        &self.mutations
    }
}

impl<T: Default> Drop for Storage<T> {
    /// An element's `dealloc` may still message the dying collection, and finds it empty.
    fn drop(&mut self) {
        drop(core::hint::black_box(&*self).replace(T::default()));
    }
}
