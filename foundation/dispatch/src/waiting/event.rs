//! What one thread sleeps on, and any thread or handler wakes it with.

use core::sync::atomic::Ordering::{AcqRel, Release};

use super::deadline::Deadline;
use super::system::{self, AtomicU32};

const CLEAR: u32 = 0;
const SIGNALLED: u32 = 1;
const AWAITED: u32 = 2;

/// A signal is kept until a wait uses it up, and several count as one. One thread waits at a time.
#[derive(Default)]
pub struct Event(AtomicU32);

impl Event {
    /// An event that has not been signalled.
    #[cfg(not(loom))]
    pub const fn new() -> Self {
        Self(AtomicU32::new(CLEAR))
    }

    /// Ends the present wait, or else the next.
    pub fn signal(&self) {
        if self.0.swap(SIGNALLED, Release) == AWAITED {
            system::wake_one(&self.0);
        }
    }

    /// Says whether it was signalled before the deadline.
    pub fn wait(&self, deadline: Deadline) -> bool {
        let mut is_signalled = false;
        while !is_signalled && !deadline.has_passed() {
            is_signalled = self.0.swap(AWAITED, AcqRel) == SIGNALLED;
            if !is_signalled {
                system::wait_until(&self.0, AWAITED, deadline);
            }
        }
        // A swap, so that a signal which is wiped here is also seen.
        (self.0.swap(CLEAR, AcqRel) == SIGNALLED) | is_signalled
    }
}
