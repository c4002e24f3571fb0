//! Making one allocation fail, for tests.

use core::sync::atomic::AtomicIsize;
use core::sync::atomic::Ordering::Relaxed;

/// How many allocations may succeed before one is made to fail, or negative if none is to.
pub struct Countdown(AtomicIsize);

impl Countdown {
    pub const fn off() -> Self {
        Self(AtomicIsize::new(-1))
    }

    pub fn set(&self, successes: Option<usize>) {
        self.0.store(successes.map_or(-1, |count| count.try_into().unwrap_or(isize::MAX)), Relaxed);
    }

    pub fn is_running(&self) -> bool {
        self.0.load(Relaxed) >= 0
    }

    /// Counts one allocation, and says whether it is the one that is to fail.
    pub fn refuses(&self) -> bool {
        self.0.try_update(Relaxed, Relaxed, |left| (left >= 0).then(|| left - 1)) == Ok(0)
    }
}
