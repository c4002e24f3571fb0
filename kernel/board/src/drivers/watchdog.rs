//! A Raspberry Pi's watchdog, which is also how it resets.

use crate::bus::{Bus, Registers};
use crate::description::Board;

const RESET_CONTROL: usize = 0x1c;
const COUNTDOWN: usize = 0x24;
/// A write without it is ignored.
const PASSWORD: u32 = 0x5a00_0000;
const PASSWORD_MASK: u32 = 0xff00_0000;
const ACTION_MASK: u32 = 0b11 << 4;
const FULL_RESET: u32 = 0b10 << 4;
/// What the control register holds when the board is turned on.
const STOPPED: u32 = 0x102;
/// About 150 µs.
const TICKS: u32 = 10;

impl Board {
    /// Stops the watchdog, which the firmware may have left running.
    pub fn stop_watchdog(&self, bus: &mut impl Bus) {
        let Some(base) = self.watchdog else { return };
        bus.map(base, 0x28).write(RESET_CONTROL, PASSWORD | STOPPED);
    }

    /// Has the watchdog, if there is one, reset the board in a moment. Flush the UART first.
    pub fn start_reset(&self, bus: &mut impl Bus) {
        let Some(base) = self.watchdog else { return };
        let watchdog = bus.map(base, 0x28);
        watchdog.write(COUNTDOWN, PASSWORD | TICKS);
        watchdog.modify(RESET_CONTROL, PASSWORD_MASK | ACTION_MASK, PASSWORD | FULL_RESET);
    }
}
