//! A Raspberry Pi's pins, buses and screen, with delays, device memory and reboot. The headers in
//! `<bare/>` are the same for C.
//!
//! All of it may be used in an interrupt handler, which gets [`Error::Busy`] from a bus that a
//! thread is using. Pins, buses and delays have the traits of `embedded-hal`.

mod bus;
pub(crate) mod card;
mod i2c;
mod pins;
mod power;
mod spi;

use core::time::Duration;

pub use bare_objc_board::DeviceError::NoSuchPin;
pub use bare_objc_board::{Canvas, DeviceError as Error, Edge, FONT, Mode};
use bare_objc_board::{Mmio, Random};
pub use i2c::I2c;
pub use pins::Pin;
pub(crate) use pins::take_edges;
pub use power::reboot;
pub(crate) use power::{before_power_off, settle};
pub use spi::Spi;

pub use crate::arch::clock::delay;
use crate::console::{self, link::Kind};
pub use crate::machine::map_device;
use crate::machine::{self, DeviceBus};
use crate::sync::SpinLock;
use crate::{firmware, thread};

/// Takes the screen from the console for good, cleared, as a target for `embedded-graphics`.
pub fn screen() -> Result<Canvas<'static>, Error> {
    console::with(Kind::Stdout, |writer| {
        writer.flush();
        console::screen::lend()
    })
}

/// Fills `into` from the board's generator of random numbers.
pub fn random(into: &mut [u8]) -> Result<(), Error> {
    static RANDOM: SpinLock<Option<Random<Mmio>>> = SpinLock::new(None);
    RANDOM.with(|random| {
        *random = random.take().or_else(|| machine::board().open_random(&mut DeviceBus));
        let random = random.as_ref().ok_or(Error::Absent("a generator of random numbers"))?;
        random.fill(&mut DeviceBus, into).ok_or(Error::Stuck)
    })
}

/// The cores' clock rate, as a Raspberry Pi's firmware measures it. QEMU measures nothing.
pub fn cpu_hertz() -> Option<u32> {
    firmware::measured_speed()
}

/// Delays for drivers. A thread sleeps through a long one, and a handler spins.
#[derive(Clone, Copy, Debug, Default)]
pub struct Delay;

impl embedded_hal::delay::DelayNs for Delay {
    fn delay_ns(&mut self, nanoseconds: u32) {
        let duration = Duration::from_nanos(nanoseconds.into());
        let may_sleep = thread::current().is_some() && !crate::arch::cpu::interrupts_masked();
        if may_sleep && duration >= Duration::from_millis(1) {
            thread::sleep(duration)
        } else {
            delay(duration)
        }
    }
}
