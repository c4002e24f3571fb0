//! The lock under mutexes and read-write locks.
//!
//! A release wakes one writer, or the readers at the head of the queue. Those race newcomers for
//! the lock, which saves a switch of threads for each use of a busy lock. But a waiter that is
//! overdue is handed the lock, so none starves.
#![allow(unsafe_code)]

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::time::Duration;

use crate::arch::clock::{self, NEVER};
use crate::thread;
use crate::thread::scheduler::{self, Queue};
use crate::thread::task::{Claim, Task, Waking};

/// How long a thread waits before it is overdue.
const PATIENCE: Duration = Duration::from_millis(1);

const READER: u32 = 1;
const WRITER: u32 = 1 << 30;
/// Set only while the lock is held. Its last holder must then look at the queue.
const WAITERS: u32 = 1 << 31;
const HOLDERS: u32 = !WAITERS;

/// A lock for one writer or many readers, which guards nothing by itself. Zero is an open lock.
#[derive(Default)]
#[repr(transparent)]
pub struct RawLock(AtomicU32);

impl RawLock {
    /// Takes it for writing, if it is open.
    #[inline]
    pub fn try_write(&self) -> bool {
        self.0.compare_exchange(0, WRITER, Acquire, Relaxed).is_ok()
    }

    /// Takes it for writing, unless the `deadline` of [`clock`] comes first.
    #[inline]
    pub fn write_until(&self, deadline: u64) -> bool {
        self.try_write() || self.wait_for(WRITER, HOLDERS, deadline)
    }

    /// Takes it for reading, if no writer has it or is ahead. A reader may always read again.
    #[inline]
    pub fn try_read(&self) -> bool {
        let read_locks = &Task::current().read_locks;
        let take = |obstacles: u32| {
            let taken = |state| (state & obstacles == 0).then(|| state + READER);
            self.0.try_update(Acquire, Relaxed, taken).is_ok()
        };
        let is_taken =
            take(WRITER | WAITERS) || read_locks.may_include(self.address()) && take(WRITER);
        if is_taken {
            read_locks.add(self.address());
        }
        is_taken
    }

    /// Takes it for reading, unless the `deadline` of [`clock`] comes first.
    #[inline]
    pub fn read_until(&self, deadline: u64) -> bool {
        if self.try_read() {
            return true;
        }
        let is_taken = self.wait_for(READER, WRITER | WAITERS, deadline);
        if is_taken {
            Task::current().read_locks.add(self.address());
        }
        is_taken
    }

    /// Whether anyone holds it.
    pub fn is_held(&self) -> bool {
        self.0.load(Relaxed) != 0
    }

    /// Gives up the caller's hold, of either kind. Says whether the lock was held.
    #[inline]
    pub fn release(&self) -> bool {
        self.0.compare_exchange(WRITER, 0, Release, Relaxed).is_ok() || self.release_slow()
    }

    #[inline(never)]
    fn release_slow(&self) -> bool {
        let share = match self.0.load(Relaxed) & HOLDERS {
            0 => return false,
            WRITER => WRITER,
            _ => READER,
        };
        if share == READER {
            Task::current().read_locks.remove(self.address());
        }
        let left = |state| (state != share | WAITERS).then(|| state - share);
        if self.0.try_update(Release, Relaxed, left).is_err() {
            scheduler::with_queue(self.address(), |queue| self.pass_on(share, queue));
        }
        true
    }

    fn pass_on(&self, share: u32, queue: &mut Queue<'_>) {
        // Another reader may have come in. If not, holding it as a writer keeps all out meanwhile.
        let is_last = |state| state & HOLDERS == share;
        let shut = |state| if is_last(state) { WRITER | WAITERS } else { state - share };
        if !is_last(self.0.update(AcqRel, Relaxed, shut)) {
            return;
        }
        let is_overdue = queue.first().is_some_and(|first| first.overdue <= clock::now());
        let mut shares = 0;
        while let Some(next) = queue.first()
            && (shares == 0 || (shares | next.share) & WRITER == 0)
        {
            shares += next.share;
            queue.wake_first(if is_overdue { Waking::Granted } else { Waking::Woken });
        }
        let waiters = if queue.first().is_some() { WAITERS } else { 0 };
        self.0.store(if is_overdue { shares | waiters } else { 0 }, Release);
    }

    /// Adds `share` to the word once no bit of `obstacles` is set.
    #[cold]
    fn wait_for(&self, share: u32, mut obstacles: u32, deadline: u64) -> bool {
        let claim = Claim { share, overdue: clock::after(PATIENCE) };
        // A thread that was woken answers for those still in the queue.
        let mut others = 0;
        loop {
            let is_open = |state| state & obstacles == 0;
            let next =
                |state| if is_open(state) { (state + share) | others } else { state | WAITERS };
            let state = self.0.update(Acquire, Relaxed, next);
            if is_open(state) || clock::now() >= deadline {
                return is_open(state);
            }
            match thread::wait_with_claim(&self.0, state | WAITERS, deadline, claim) {
                // The scheduler's lock orders this after the last holder's work.
                Waking::Granted => return true,
                Waking::Woken => (obstacles, others) = (obstacles & HOLDERS, WAITERS),
                Waking::Unasked => {}
            }
        }
    }

    fn address(&self) -> usize {
        self.0.as_ptr().addr()
    }
}

// SAFETY: a writer gets in only while there is no holder, or from the last one. `Mutex` gives out
// its raw lock only to unsafe code, so nothing else releases it.
unsafe impl lock_api::RawMutex for RawLock {
    const INIT: Self = Self(AtomicU32::new(0));
    type GuardMarker = lock_api::GuardSend;

    #[inline]
    fn lock(&self) {
        self.write_until(NEVER);
    }

    #[inline]
    fn try_lock(&self) -> bool {
        self.try_write()
    }

    #[inline]
    unsafe fn unlock(&self) {
        self.release();
    }
}
