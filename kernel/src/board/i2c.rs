//! The I²C bus of the header: data on GPIO 2, and clock on GPIO 3.

use bare_objc_board::{self as driver, Clock, I2C_PINS, Mmio};
use embedded_hal::i2c::{self, Operation};

use super::{Error, pins};
use crate::firmware;
use crate::lock::{Mutex, lock_unless_blocked};
use crate::machine::{self, DeviceBus};

const NAME: &str = "I²C";

static BUS: Mutex<Option<driver::I2c<Mmio>>> = Mutex::new(None);

/// A handle on the bus. Each driver can have its own, and their transfers take turns.
#[derive(Clone, Copy, Debug)]
pub struct I2c {
    hertz: u32,
}

impl I2c {
    /// A handle that runs the bus at no more than `hertz`, which is usually 100,000.
    pub fn new(hertz: u32) -> Result<Self, Error> {
        with_bus(|_| Ok(Self { hertz }))
    }
}

fn with_bus<T>(work: impl FnOnce(&driver::I2c<Mmio>) -> Result<T, Error>) -> Result<T, Error> {
    let mut bus = lock_unless_blocked(&BUS).ok_or(Error::Busy(NAME))?;
    match &*bus {
        Some(bus) => work(bus),
        None => {
            let core_hertz = firmware::highest_rate(Clock::Core);
            let open = |gpio| machine::board().open_i2c(&mut DeviceBus, gpio, core_hertz);
            work(
                bus.insert(pins::claim(I2C_PINS, NAME, |gpio| {
                    open(gpio).ok_or(Error::Absent(NAME))
                })?),
            )
        }
    }
}

impl i2c::ErrorType for I2c {
    type Error = Error;
}

impl i2c::I2c for I2c {
    fn transaction(&mut self, address: u8, operations: &mut [Operation<'_>]) -> Result<(), Error> {
        with_bus(|bus| {
            if !bus.is_idle() {
                pins::claim(I2C_PINS, NAME, |_| bus.free_lines(&mut DeviceBus))?;
            }
            bus.transfer(&mut DeviceBus, self.hertz, address, operations)
        })
    }
}
