//! A bus that is opened on first use, and that threads take turns at.

use bare_objc_board::{Clock, Gpio, Mmio};

use super::{Error, pins};
use crate::firmware;
use crate::lock::{Mutex, lock_unless_blocked};

/// Makes a driver, given the pins' controller and the highest rate of the core clock.
type Open<D> = fn(Gpio<Mmio>, u32) -> Option<D>;

pub struct SharedBus<D> {
    name: &'static str,
    pins: &'static [u32],
    open: Open<D>,
    driver: Mutex<Option<D>>,
}

impl<D> SharedBus<D> {
    pub const fn new(name: &'static str, pins: &'static [u32], open: Open<D>) -> Self {
        Self { name, pins, open, driver: Mutex::new(None) }
    }

    pub fn with<T>(&self, work: impl FnOnce(&D) -> Result<T, Error>) -> Result<T, Error> {
        let mut slot = lock_unless_blocked(&self.driver).ok_or(Error::Busy(self.name))?;
        let open = || {
            let core_hertz = firmware::highest_rate(Clock::Core);
            self.with_pins(|gpio| (self.open)(gpio, core_hertz).ok_or(Error::Absent(self.name)))
        };
        let driver = slot.take().map_or_else(open, Ok)?;
        work(slot.insert(driver))
    }

    /// Runs `work`, which may change the modes of the bus's pins.
    pub fn with_pins<T>(
        &self,
        work: impl FnOnce(Gpio<Mmio>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        pins::claim(self.pins.iter().copied(), self.name, work)
    }
}
