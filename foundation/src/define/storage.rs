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

/// Contents that nothing checks the use of, for a container whose own few functions keep the rule.
#[derive(Default)]
pub struct Unguarded<T: Default> {
    contents: UnsafeCell<T>,
    mutations: Cell<usize>,
}

impl<T: Default> Unguarded<T> {
    pub const fn new(contents: T) -> Self {
        Self { contents: UnsafeCell::new(contents), mutations: Cell::new(0) }
    }

    /// # Safety
    /// No result of `get_mut` is in use while this one is.
    #[inline(always)]
    pub unsafe fn get(&self) -> &T {
        // SAFETY: only `get_mut` could alias it.
        unsafe { &*self.contents.get() }
    }

    /// # Safety
    /// No other result of `get` or `get_mut` is in use while this one is.
    #[inline(always)]
    #[allow(clippy::mut_from_ref)]
    pub unsafe fn get_mut(&self) -> &mut T {
        self.mutations.update(|count| count.wrapping_add(1));
        // SAFETY: only those two could alias it.
        unsafe { &mut *self.contents.get() }
    }

    /// What a `for in` loop watches.
    #[inline(always)]
    pub fn mutations(&self) -> &Cell<usize> {
        &self.mutations
    }
}

impl<T: Default> Drop for Unguarded<T> {
    /// An element's `dealloc` may still message the dying collection, and finds it empty.
    fn drop(&mut self) {
        // SAFETY: nothing else is borrowed from an object that is dying, and this borrow ends first.
        drop(core::mem::take(unsafe { core::hint::black_box(&*self).get_mut() }));
    }
}

/// A closure given to `read` or `write` should run none of the program's code, which may come back
/// to the object: it sends no message and releases nothing, and what it removes, it returns. If a
/// change does meet another use, the program stops.
#[derive(Default)]
pub struct Storage<T: Default> {
    contents: Unguarded<T>,
    /// How many are reading, or [`WRITING`].
    users: AtomicUsize,
}

impl<T: Default> Storage<T> {
    pub const fn new(contents: T) -> Self {
        Self { contents: Unguarded::new(contents), users: AtomicUsize::new(0) }
    }

    #[inline]
    pub fn read<R>(&self, look: impl FnOnce(&T) -> R) -> R {
        if self.users.fetch_add(1, Relaxed) >= WRITING {
            collide();
        }
        // SAFETY: no `write` is under way, and the count keeps one from starting.
        let result = look(unsafe { self.contents.get() });
        self.users.fetch_sub(1, Relaxed);
        result
    }

    #[inline]
    pub fn write<R>(&self, change: impl FnOnce(&mut T) -> R) -> R {
        if self.users.load(Relaxed) != 0 {
            collide();
        }
        self.users.store(WRITING, Relaxed);
        // SAFETY: nothing else borrows the contents, and the mark keeps anything from starting to.
        let result = change(unsafe { self.contents.get_mut() });
        self.users.store(0, Relaxed);
        result
    }

    pub fn replace(&self, contents: T) -> T {
        self.write(|old| core::mem::replace(old, contents))
    }

    /// What a `for in` loop watches.
    #[inline]
    pub fn mutations(&self) -> &Cell<usize> {
        self.contents.mutations()
    }
}

#[cold]
#[inline(never)]
fn collide() -> ! {
    ffi::fatal(format_args!("an object was changed while it was in use, perhaps by another thread"))
}
