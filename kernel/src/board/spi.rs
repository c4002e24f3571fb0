//! The SPI bus of the header: data in on GPIO 9, data out on GPIO 10, and clock on GPIO 11.

use bare_objc_board::{self as driver, Mmio, SPI_PINS};
use embedded_hal::spi::{self, Mode, Operation};

use super::bus::SharedBus;
use super::{Error, Pin};
use crate::machine::{self, DeviceBus};

static BUS: SharedBus<driver::Spi<Mmio>> = SharedBus::new("SPI", &SPI_PINS, |gpio, core_hertz| {
    machine::board().open_spi(&mut DeviceBus, gpio, core_hertz)
});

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
        BUS.with(|_| {
            let select = select.map(|pin| Pin::output(pin, true)).transpose()?;
            Ok(Self { select, settings: (mode, hertz) })
        })
    }
}

impl spi::ErrorType for Spi {
    type Error = Error;
}

impl spi::SpiDevice for Spi {
    fn transaction(&mut self, operations: &mut [Operation<'_, u8>]) -> Result<(), Error> {
        let select = |is_on: bool| self.select.iter().for_each(|pin| pin.write(!is_on));
        BUS.with(|bus| bus.transfer(&mut DeviceBus, self.settings, select, operations))
    }
}
