//! A counting semaphore, which enters the scheduler only if a thread has to wait.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::deadline::Deadline;
use super::system::{self, AtomicIsize, AtomicU32};

#[derive(Default)]
pub struct Permits {
    /// How many are free or, if it is negative, how many threads are owed one.
    balance: AtomicIsize,
    /// Those that have been given to such threads, and not yet picked up.
    handed_over: AtomicU32,
}

impl Permits {
    #[cfg(not(loom))]
    pub const fn new(count: isize) -> Self {
        Self { balance: AtomicIsize::new(count), handed_over: AtomicU32::new(0) }
    }

    /// Adds one, and says whether a thread was waiting for it.
    #[inline]
    pub fn give(&self) -> bool {
        let is_owed = self.balance.fetch_add(1, Release) < 0;
        if is_owed {
            self.handed_over.fetch_add(1, Release);
            system::wake_one(&self.handed_over);
        }
        is_owed
    }

    /// Takes one, unless the deadline comes first. With [`Deadline::PAST`] it never blocks.
    #[inline]
    pub fn take(&self, deadline: Deadline) -> bool {
        if deadline == Deadline::PAST {
            let take_free = |balance| (balance > 0).then(|| balance - 1);
            return self.balance.fetch_update(Acquire, Relaxed, take_free).is_ok();
        }
        self.balance.fetch_sub(1, Acquire) > 0 || self.await_handover(deadline)
    }

    #[cold]
    fn await_handover(&self, mut deadline: Deadline) -> bool {
        while self.handed_over.fetch_update(Acquire, Relaxed, |it| it.checked_sub(1)).is_err() {
            if deadline.has_passed() {
                let withdraw = |balance| (balance < 0).then(|| balance + 1);
                if self.balance.fetch_update(Relaxed, Relaxed, withdraw).is_ok() {
                    return false;
                }
                // Too late to withdraw: a giver has counted this thread, and is handing one over.
                deadline = Deadline::NEVER;
            }
            system::wait_until(&self.handed_over, 0, deadline);
        }
        true
    }
}
