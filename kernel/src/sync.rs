//! Spin locks. Each masks interrupts while held, so handlers may take them and holders never move.
//!
//! Lock order: console, interrupt handlers, pins, thread table, scheduler, stack slots, page tables, heap.
#![allow(unsafe_code)]

use core::cell::UnsafeCell;
use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicUsize};

use crate::arch::{clock, cpu};

/// A lock for short work. It is taken only inside [`with`](Self::with), so masks always nest.
pub struct SpinLock<T> {
    held: AtomicBool,
    value: UnsafeCell<T>,
}

// SAFETY: the lock gives one core at a time access to the value.
unsafe impl<T: Send> Sync for SpinLock<T> {}

impl<T> SpinLock<T> {
    /// An open lock round `value`.
    pub const fn new(value: T) -> Self {
        Self { held: AtomicBool::new(false), value: UnsafeCell::new(value) }
    }

    /// Runs `work` with the lock held. `work` must not take it again, or block.
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mask = cpu::mask_interrupts();
        while self.held.swap(true, Acquire) {
            while self.held.load(Relaxed) {
                cpu::relax();
            }
        }
        // SAFETY: the lock is ours, and a panic never returns to release it.
        let result = work(unsafe { &mut *self.value.get() });
        self.held.store(false, Release);
        // SAFETY: `work` has undone its own masks.
        unsafe { cpu::restore_interrupts(mask) };
        result
    }
}

/// A lock that the core which holds it may take again.
pub struct ReentrantLock {
    /// One more than the index of the core that holds it, or 0.
    owner: AtomicUsize,
}

/// What [`ReentrantLock::release`] needs.
#[derive(Clone, Copy)]
#[must_use]
pub struct Hold {
    mask: usize,
    outermost: bool,
}

impl Default for ReentrantLock {
    fn default() -> Self {
        Self::new()
    }
}

impl ReentrantLock {
    /// An open lock.
    pub const fn new() -> Self {
        Self { owner: AtomicUsize::new(0) }
    }

    /// Takes the lock. The holder must not block.
    #[inline]
    pub fn acquire(&self) -> Hold {
        let mask = cpu::mask_interrupts();
        let me = cpu::index() + 1;
        // Relaxed: only this core ever stores `me`.
        let outermost = self.owner.load(Relaxed) != me;
        while outermost && self.owner.compare_exchange_weak(0, me, Acquire, Relaxed).is_err() {
            cpu::relax();
        }
        Hold { mask, outermost }
    }

    /// Undoes one [`acquire`](Self::acquire).
    ///
    /// # Safety
    /// `hold` came from this lock, and is the innermost mask on this core.
    #[inline]
    pub unsafe fn release(&self, hold: Hold) {
        if hold.outermost {
            self.owner.store(0, Release);
        }
        // SAFETY: the state is from `acquire`, and the caller says that it is the innermost mask.
        unsafe { cpu::restore_interrupts(hold.mask) };
    }

    /// Runs `work` with the lock held.
    #[inline]
    pub fn with<R>(&self, work: impl FnOnce() -> R) -> R {
        let hold = self.acquire();
        let result = work();
        // SAFETY: `work` has undone its own masks.
        unsafe { self.release(hold) };
        result
    }

    /// Runs `leave`, which may resume on another core. If the caller holds the lock, it is open
    /// meanwhile: it belongs to a core, whose next thread would otherwise walk in.
    #[inline]
    pub(crate) fn open_during(&self, leave: impl FnOnce()) {
        // A holder is masked, and so cannot move between reading its index and the owner.
        let is_held = cpu::interrupts_masked() && self.owner.load(Relaxed) == cpu::index() + 1;
        if is_held {
            self.owner.store(0, Release);
        }
        leave();
        if is_held {
            _ = self.acquire(); // the caller's own holds will release it
        }
    }

    /// Takes the lock for good. At `deadline` it takes it from a holder that is stuck.
    pub(crate) fn seize(&self, deadline: u64) {
        cpu::mask_interrupts();
        let me = cpu::index() + 1;
        while self.owner.compare_exchange(0, me, Acquire, Relaxed).is_err_and(|owner| owner != me) {
            if clock::now() > deadline {
                self.owner.store(me, Relaxed);
            }
            cpu::relax();
        }
    }
}

/// A value that boot sets once.
pub(crate) struct SetOnce<T> {
    is_set: AtomicBool,
    value: UnsafeCell<MaybeUninit<T>>,
}

// SAFETY: the value is written before `is_set`, and only shared after it.
unsafe impl<T: Send + Sync> Sync for SetOnce<T> {}

impl<T> SetOnce<T> {
    pub const fn new() -> Self {
        Self { is_set: AtomicBool::new(false), value: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    /// # Safety
    /// This is the only call on this value.
    pub unsafe fn set(&self, value: T) -> &T {
        // SAFETY: nothing reads the value until `is_set`, and nothing else writes it.
        let value = unsafe { (*self.value.get()).write(value) };
        self.is_set.store(true, Release);
        value
    }

    pub fn get(&self) -> Option<&T> {
        // SAFETY: `is_set` follows the one write.
        self.is_set.load(Acquire).then(|| unsafe { (*self.value.get()).assume_init_ref() })
    }
}
