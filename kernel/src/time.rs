//! Clocks.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;
use core::time::Duration;

use semihosting::sys::arm_compat::sys_time;

use crate::arch::clock;
use crate::command_line;
use crate::console::link;

static BOOT_TICKS: AtomicU64 = AtomicU64::new(0);
static BOOT_DATE: AtomicU64 = AtomicU64::new(0);

pub(crate) fn init() {
    let from_debugger = || link::has_debugger().then(sys_time)?.ok().map(|seconds| seconds as u64);
    BOOT_DATE
        .store(command_line::setting("BARE_EPOCH").or_else(from_debugger).unwrap_or(0), Relaxed);
    BOOT_TICKS.store(clock::now(), Relaxed);
}

/// The time since boot.
pub fn uptime() -> Duration {
    clock::to_duration(clock::now() - BOOT_TICKS.load(Relaxed), clock::frequency())
}

/// The time since 1970, to within a second. A board that was not told the date starts from 0.
pub fn date() -> Duration {
    Duration::from_secs(BOOT_DATE.load(Relaxed)).saturating_add(uptime())
}

/// The step in which the clocks advance, rounded up to a nanosecond.
pub fn resolution() -> Duration {
    Duration::from_nanos(1_000_000_000_u64.div_ceil(clock::frequency()))
}
