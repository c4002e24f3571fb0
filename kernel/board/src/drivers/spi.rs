//! The SPI controller of a Pi 3 or 4. Chip selects are ordinary pins, which its caller drives.

use embedded_hal::spi::{self, Operation, Phase, Polarity};

use super::gpio::{Function, Gpio, Mode};
use crate::bus::{Bus, Registers};
use crate::description::Board;
use crate::error::DeviceError;

/// Data in, data out and clock.
pub const SPI_PINS: [u32; 3] = [9, 10, 11];

const CONTROL: usize = 0x00;
const FIFO: usize = 0x04;
const DIVIDER: usize = 0x08;

/// The one of the controller's own selects that has no pin.
const NO_SELECT: u32 = 0b11;
const SECOND_EDGE: u32 = 1 << 2;
const IDLE_HIGH: u32 = 1 << 3;
const CLEAR_FIFOS: u32 = 0b11 << 4;
const ACTIVE: u32 = 1 << 7;
/// The datasheet says that it is only read. Linux finds that transfers fail unless it is written.
const DONE: u32 = 1 << 16;
const HAS_DATA: u32 = 1 << 17;

/// Each FIFO holds 64 bytes, so with no more than this under way neither fills.
const UNDER_WAY: usize = 32;
const PATIENCE_US: u32 = 100_000;

/// The bus on the header.
pub struct Spi<R> {
    block: R,
    core_hertz: u32,
}

impl Board {
    /// Gives the controller its pins. `core_hertz` is the highest rate of the core clock.
    pub fn open_spi<B: Bus>(
        &self,
        bus: &mut B,
        gpio: Gpio<B::Block>,
        core_hertz: u32,
    ) -> Option<Spi<B::Block>> {
        let block = bus.map(self.peripherals.spi?, 0x18);
        for pin in SPI_PINS {
            gpio.configure(bus, pin, Mode::Input);
            gpio.select(pin, Function::Alternate0);
        }
        Some(Spi { block, core_hertz })
    }
}

impl<R: Registers> Spi<R> {
    /// Does the operations at no more than `hertz`, between `select(true)` and `select(false)`.
    pub fn transfer(
        &self,
        bus: &mut impl Bus,
        (mode, hertz): (spi::Mode, u32),
        mut select: impl FnMut(bool),
        operations: &mut [Operation<'_, u8>],
    ) -> Result<(), DeviceError> {
        let divider = self.core_hertz.div_ceil(hertz.max(1)).next_multiple_of(2);
        if divider > 0xfffe {
            return Err(DeviceError::Invalid("SPI cannot run that slowly"));
        }
        let polarity = if mode.polarity == Polarity::IdleHigh { IDLE_HIGH } else { 0 };
        let phase = if mode.phase == Phase::CaptureOnSecondTransition { SECOND_EDGE } else { 0 };
        let idle = NO_SELECT | polarity | phase;
        self.block.write(DIVIDER, divider);
        // The clock must be at its idle level before the device listens.
        self.block.write(CONTROL, idle | CLEAR_FIFOS);
        self.block.write(CONTROL, idle | ACTIVE);
        select(true);
        let outcome = operations.iter_mut().try_for_each(|operation| match operation {
            Operation::Read(into) => self.exchange(bus, Some(&[]), into),
            Operation::Write(from) => self.exchange(bus, Some(from), &mut []),
            Operation::Transfer(into, from) => self.exchange(bus, Some(from), into),
            Operation::TransferInPlace(both) => self.exchange(bus, None, both),
            Operation::DelayNs(nanoseconds) => {
                bus.delay_us(nanoseconds.div_ceil(1000).max(1));
                Ok(())
            }
        });
        // The last byte can be read half a period before its clock ends.
        bus.delay_us(1_000_000_u32.div_ceil(hertz));
        select(false);
        self.block.write(CONTROL, idle | CLEAR_FIFOS | DONE);
        outcome
    }

    /// Sends `from`, or else what `into` holds, and zeroes after it, until both are done.
    fn exchange(
        &self,
        bus: &mut impl Bus,
        from: Option<&[u8]>,
        into: &mut [u8],
    ) -> Result<(), DeviceError> {
        let length = into.len().max(from.map_or(0, <[u8]>::len));
        let mut sent = 0;
        for received in 0..length {
            while sent < length.min(received + UNDER_WAY) {
                self.block.write(FIFO, from.unwrap_or(into).get(sent).copied().unwrap_or(0).into());
                sent += 1;
            }
            let next = || (self.block.read(CONTROL) & HAS_DATA != 0).then(|| self.block.read(FIFO));
            let byte = bus.poll(PATIENCE_US, next).ok_or(DeviceError::Stuck)?;
            if let Some(place) = into.get_mut(received) {
                *place = byte as u8;
            }
        }
        Ok(())
    }
}
