//! The contents of an object that can change, and a count of its changes.
//!
//! As on a Mac, any number of threads may read at once, and a program that changes an object must
//! keep other threads away from it. So readers are counted atomically, and a writer is not.
#![allow(unsafe_code)]

use core::cell::{Cell, UnsafeCell};
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use super::ffi;

const WRITING: usize = 1 << (usize::BITS - 1);

/// A closure given to `read` or `write` should run none of the program's code, which may come back
/// to the object: it sends no message and releases nothing, and what it removes, it returns. If a
/// change does meet another use, the program stops.
#[derive(Default)]
pub struct Storage<T: Default> {
    contents: UnsafeCell<T>,
    mutations: Cell<usize>,
    /// How many are reading, or [`WRITING`].
    users: AtomicUsize,
}

impl<T: Default> Storage<T> {
    pub const fn new(contents: T) -> Self {
        Self {
            contents: UnsafeCell::new(contents),
            mutations: Cell::new(0),
            users: AtomicUsize::new(0),
        }
    }

    #[inline]
    pub fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        if self.users.fetch_add(1, Relaxed) >= WRITING {
            collide();
        }
        // SAFETY: no `write` is under way, and the count keeps one from starting.
        let result = look(unsafe { &*self.contents.get() });
        self.users.fetch_sub(1, Relaxed);
        result
    }

    #[inline]
    pub fn write<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        if self.users.load(Relaxed) != 0 {
            collide();
        }
        self.users.store(WRITING, Relaxed);
        self.mutations.update(|count| count.wrapping_add(1));
        // SAFETY: nothing else borrows the contents, and the mark keeps anything from starting to.
        let result = change(unsafe { &mut *self.contents.get() });
        self.users.store(0, Relaxed);
        result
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

#[cold]
#[inline(never)]
fn collide() -> ! {
    ffi::fatal(format_args!("an object was changed while it was in use, perhaps by another thread"))
}

impl<T: Default> Drop for Storage<T> {
    /// An element's `dealloc` may still message the dying collection, and finds it empty.
    fn drop(&mut self) {
        drop(core::hint::black_box(&*self).replace(T::default()));
    }
}
