//! Condition variables.
#![allow(unsafe_code)]

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};

use super::{MutexGuard, RawLock};
use crate::arch::clock::{self, NEVER};
use crate::thread;

/// Where threads wait for a change that another makes under a lock. Zero is one with no waiters.
#[derive(Default)]
#[repr(C)]
pub struct Condition {
    /// Changes with every signal, so that a thread about to block cannot miss one.
    signals: AtomicU32,
    waiters: AtomicU32,
}

impl Condition {
    /// One with no waiters.
    pub const fn new() -> Self {
        Self { signals: AtomicU32::new(0), waiters: AtomicU32::new(0) }
    }

    /// Releases `lock`, which the caller holds for writing, waits, and takes it again. Gives false
    /// if the `deadline` of [`clock`] came first. It may also return for no reason.
    pub fn wait(&self, lock: &RawLock, deadline: u64) -> bool {
        self.waiters.fetch_add(1, SeqCst);
        let seen = self.signals.load(SeqCst);
        lock.release();
        thread::wait(&self.signals, seen, deadline);
        let timed_out = self.signals.load(Relaxed) == seen && clock::now() >= deadline;
        self.waiters.fetch_sub(1, Release);
        lock.write_until(NEVER);
        !timed_out
    }

    /// Waits for as long as `is_unready` holds of a [`Mutex`](super::Mutex)'s value, with the mutex
    /// open meanwhile.
    pub fn wait_while<T>(
        &self,
        guard: &mut MutexGuard<'_, T>,
        mut is_unready: impl FnMut(&mut T) -> bool,
    ) {
        while is_unready(guard) {
            // SAFETY: the guard is borrowed throughout, and `wait` holds the lock again by its end.
            self.wait(unsafe { MutexGuard::mutex(guard).raw() }, NEVER);
        }
    }

    /// Wakes the thread that has waited longest. A handler may call this.
    pub fn signal(&self) {
        self.wake(1);
    }

    /// Wakes every waiter. A handler may call this.
    pub fn broadcast(&self) {
        self.wake(usize::MAX);
    }

    /// Waits until woken threads have let go of it, so that its memory may be reused. Gives false
    /// if a thread has yet to be woken.
    pub fn settle(&self) -> bool {
        while self.waiters.load(Acquire) != 0 {
            if thread::is_awaited(&self.signals) {
                return false;
            }
            thread::yield_now();
        }
        true
    }

    fn wake(&self, most: usize) {
        if self.waiters.load(SeqCst) != 0 {
            self.signals.fetch_add(1, SeqCst);
            thread::wake(&self.signals, most);
        }
    }
}
