//! The I²C bus of the header: data on GPIO 2, and clock on GPIO 3.

use bare_objc_board::{self as driver, I2C_PINS, Mmio};
use embedded_hal::i2c::{self, Operation};

use super::Error;
use super::bus::SharedBus;
use crate::machine::{self, DeviceBus};

static BUS: SharedBus<driver::I2c<Mmio>> = SharedBus::new("I²C", &I2C_PINS, |gpio, core_hertz| {
    machine::board().open_i2c(&mut DeviceBus, gpio, core_hertz)
});

/// A handle on the bus. Each driver can have its own, and their transfers take turns.
#[derive(Clone, Copy, Debug)]
pub struct I2c {
    hertz: u32,
}

impl I2c {
    /// A handle that runs the bus at no more than `hertz`, which is usually 100,000.
    pub fn new(hertz: u32) -> Result<Self, Error> {
        BUS.with(|_| Ok(Self { hertz }))
    }
}

impl i2c::ErrorType for I2c {
    type Error = Error;
}

impl i2c::I2c for I2c {
    fn transaction(&mut self, address: u8, operations: &mut [Operation<'_>]) -> Result<(), Error> {
        BUS.with(|bus| {
            if !bus.is_idle() {
                BUS.with_pins(|_| bus.free_lines(&mut DeviceBus))?;
            }
            bus.transfer(&mut DeviceBus, self.hertz, address, operations)
        })
    }
}
