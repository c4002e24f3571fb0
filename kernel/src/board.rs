//! Pins, delays, device memory and reboot. `<bare/board.h>` is the same for C.
//!
//! All of it may be used in an interrupt handler.
#![allow(unsafe_code)]

use bare_objc_board::{Gpio, Mmio};
pub use bare_objc_board::{Mode, NoSuchPin};

pub use crate::arch::clock::delay;
pub use crate::machine::map_device;
use crate::machine::{self, DeviceBus};
use crate::sync::SpinLock;
use crate::{console, crash, firmware};

/// Opened on first use. The inner `None` is a board with no pins.
static GPIO: SpinLock<Option<Option<Gpio<Mmio>>>> = SpinLock::new(None);

/// A general-purpose pin of a Raspberry Pi.
#[derive(Clone, Copy, Debug)]
pub struct Pin {
    gpio: Gpio<Mmio>,
    number: u32,
}

impl Pin {
    /// Sets up the pin with this GPIO number.
    pub fn new(number: u32, mode: Mode) -> Result<Self, NoSuchPin> {
        let pin = Self::as_it_is(number)?;
        GPIO.with(|_| pin.gpio.set_mode(&mut DeviceBus, number, mode)).map(|()| pin)
    }

    /// The pin with this GPIO number, in whatever mode it has.
    pub fn as_it_is(number: u32) -> Result<Self, NoSuchPin> {
        let open = || machine::board().open_gpio(&mut DeviceBus);
        let gpio = GPIO.with(|gpio| *gpio.get_or_insert_with(open)).ok_or(NoSuchPin(number))?;
        gpio.check(number).map(|()| Self { gpio, number })
    }

    /// Sets the level that the pin drives as an output.
    pub fn write(&self, high: bool) {
        _ = self.gpio.write(self.number, high); // the number has been checked
    }

    /// Whether the pin is high.
    pub fn read(&self) -> bool {
        self.gpio.read(self.number) == Ok(true)
    }
}

/// The cores' clock rate, as a Raspberry Pi's firmware measures it. QEMU measures nothing.
pub fn cpu_hertz() -> Option<u32> {
    firmware::measured_speed()
}

/// Sends any buffered output, and resets the board. Under `bare-objc run`, the status is 0.
pub fn reboot() -> ! {
    if console::link::has_host() {
        crash::stop(0);
    }
    // SAFETY: this function never returns.
    unsafe { console::seize() }.flush();
    machine::reset()
}
