//! The SPI bus of the header: data in on GPIO 9, data out on GPIO 10, and clock on GPIO 11.

use bare_objc_board::{self as driver, Clock, Mmio, SPI_PINS};
use embedded_hal::spi::{self, Mode, Operation};

use super::{Error, Pin, pins};
use crate::firmware;
use crate::lock::{Mutex, lock_unless_blocked};
use crate::machine::{self, DeviceBus};

const NAME: &str = "SPI";

static BUS: Mutex<Option<driver::Spi<Mmio>>> = Mutex::new(None);

/// One device on the bus. Its transfers take turns with those of the others.
#[derive(Clone, Copy, Debug)]
pub struct Spi {
    select: Option<Pin>,
    settings: (Mode, u32),
}

impl Spi {
    /// A device that runs at no more than `hertz`, and listens while the pin `select` is low. That
    /// is usually GPIO 8 or 7, and may be any that is free.
    pub fn new(select: Option<u32>, mode: Mode, hertz: u32) -> Result<Self, Error> {
        // Under the bus's lock, or this could raise the select in the middle of a transfer.
        with_bus(|_| {
            let select = select.map(|pin| Pin::output(pin, true)).transpose()?;
            Ok(Self { select, settings: (mode, hertz) })
        })
    }
}

fn with_bus<T>(work: impl FnOnce(&driver::Spi<Mmio>) -> Result<T, Error>) -> Result<T, Error> {
    let mut bus = lock_unless_blocked(&BUS).ok_or(Error::Busy(NAME))?;
    match &*bus {
        Some(bus) => work(bus),
        None => {
            let core_hertz = firmware::highest_rate(Clock::Core);
            let open = |gpio| machine::board().open_spi(&mut DeviceBus, gpio, core_hertz);
            work(
                bus.insert(pins::claim(SPI_PINS, NAME, |gpio| {
                    open(gpio).ok_or(Error::Absent(NAME))
                })?),
            )
        }
    }
}

impl spi::ErrorType for Spi {
    type Error = Error;
}

impl spi::SpiDevice for Spi {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Error> {
        let select = |is_on: bool| self.select.iter().for_each(|pin| pin.write(!is_on));
        with_bus(|bus| bus.transfer(&mut DeviceBus, self.settings, select, operations))
    }
}
