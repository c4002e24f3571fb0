//! Moments in time.

use core::time::Duration;

#[cfg(not(loom))]
use bare_objc_kernel::arch::clock;

/// A moment, in nanoseconds of the clock that all cores share.
#[doc(alias = "dispatch_time_t")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Deadline(pub u64);

impl Deadline {
    /// It has always passed.
    pub const PAST: Self = Self(0);
    /// It never comes.
    pub const NEVER: Self = Self(u64::MAX);

    /// The moment that lies `duration` after this one.
    #[must_use]
    pub fn plus(self, duration: Duration) -> Self {
        Self(self.0.saturating_add(duration.as_nanos().try_into().unwrap_or(u64::MAX)))
    }
}

#[cfg(not(loom))]
impl Deadline {
    /// The present.
    pub fn now() -> Self {
        Self::PAST.plus(clock::to_duration(clock::now(), clock::frequency()))
    }

    /// The moment that lies `duration` ahead.
    pub fn after(duration: Duration) -> Self {
        Self::now().plus(duration)
    }

    /// Whether it has come.
    pub fn has_passed(self) -> bool {
        self != Self::NEVER && self <= Self::now()
    }

    /// The same moment, as the kernel takes it.
    pub fn ticks(self) -> u64 {
        match self {
            Self::NEVER => clock::NEVER,
            Self(nanoseconds) => {
                clock::to_ticks(Duration::from_nanos(nanoseconds), clock::frequency())
            }
        }
    }
}

/// A model has no clock: a wait with a limit times out as soon as it would block.
#[cfg(loom)]
impl Deadline {
    pub fn has_passed(self) -> bool {
        self != Self::NEVER
    }
}
