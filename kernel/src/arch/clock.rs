//! The generic timer, in its own ticks.

use core::time::Duration;

use aarch64_cpu::asm::barrier;
use aarch64_cpu::registers::{CNTFRQ_EL0, CNTV_CTL_EL0, CNTV_CVAL_EL0, CNTVCT_EL0};
use tock_registers::interfaces::{Readable, Writeable};

const NANOS_PER_SECOND: u64 = 1_000_000_000;

/// A deadline that never comes.
pub const NEVER: u64 = u64::MAX;

/// The count, which all cores share.
#[inline]
pub fn now() -> u64 {
    barrier::isb(barrier::SY); // or the read may be made early
    CNTVCT_EL0.get()
}

/// Ticks in a second.
#[inline]
pub fn frequency() -> u64 {
    CNTFRQ_EL0.get()
}

/// The fewest ticks that last `duration`, at `hertz`.
pub fn to_ticks(duration: Duration, hertz: u64) -> u64 {
    let fraction = (u64::from(duration.subsec_nanos()) * hertz).div_ceil(NANOS_PER_SECOND);
    duration.as_secs().saturating_mul(hertz).saturating_add(fraction)
}

/// How long `ticks` last, at `hertz`.
pub fn to_duration(ticks: u64, hertz: u64) -> Duration {
    Duration::new(ticks / hertz, (ticks % hertz * NANOS_PER_SECOND / hertz) as u32)
}

/// The deadline that lies `duration` ahead. It is never [`NEVER`].
pub fn after(duration: Duration) -> u64 {
    now().saturating_add(to_ticks(duration, frequency())).min(NEVER - 1)
}

/// Spins for at least `duration`.
pub fn delay(duration: Duration) {
    let deadline = after(duration);
    while now() <= deadline {
        super::cpu::relax();
    }
}

/// Makes the calling core's timer interrupt it from `deadline` on.
pub(crate) fn set_deadline(deadline: u64) {
    if deadline == NEVER {
        CNTV_CTL_EL0.write(CNTV_CTL_EL0::ENABLE::CLEAR);
    } else {
        CNTV_CVAL_EL0.set(deadline);
        CNTV_CTL_EL0.write(CNTV_CTL_EL0::ENABLE::SET);
    }
    barrier::isb(barrier::SY);
}
