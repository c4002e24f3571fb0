//! The end of a run, after which the board may lose power.
#![allow(unsafe_code)]

use crate::sync::SpinLock;
use crate::{console, crash, machine};

static BEFORE_POWER_OFF: SpinLock<Option<fn()>> = SpinLock::new(None);

/// Has `action` run when the program ends or reboots. It replaces any earlier one.
pub fn before_power_off(action: fn()) {
    BEFORE_POWER_OFF.with(|slot| *slot = Some(action));
}

/// Readies the devices for a loss of power.
pub fn settle() {
    BEFORE_POWER_OFF.with(Option::take).inspect(|action| action());
}

/// Sends any buffered output, and resets the board. Under `bare-objc run`, the status is 0.
pub fn reboot() -> ! {
    settle();
    if console::link::has_host() {
        crash::stop(0);
    }
    // SAFETY: this function never returns.
    unsafe { console::seize() }.flush();
    machine::reset()
}
