//! The I²C controller of a Pi 3 or 4, which Broadcom calls the BSC.

use embedded_hal::i2c::Operation;

use super::gpio::{Function, Gpio, Mode};
use crate::bus::{Bus, Registers};
use crate::description::Board;
use crate::error::DeviceError;

/// Data and clock.
pub const I2C_PINS: [u32; 2] = [SDA, SCL];
const SDA: u32 = 2;
const SCL: u32 = 3;

const CONTROL: usize = 0x00;
const STATUS: usize = 0x04;
const LENGTH: usize = 0x08;
const ADDRESS: usize = 0x0c;
const FIFO: usize = 0x10;
const DIVIDER: usize = 0x14;
const EDGE_DELAYS: usize = 0x18;
const STRETCH_LIMIT: usize = 0x1c;

const READ: u32 = 1 << 0;
const CLEAR_FIFO: u32 = 1 << 4;
const START: u32 = 1 << 7;
const ENABLE: u32 = 1 << 15;

const ACTIVE: u32 = 1 << 0;
const DONE: u32 = 1 << 1;
const NEEDS_READING: u32 = 1 << 3;
const HAS_ROOM: u32 = 1 << 4;
const HAS_DATA: u32 = 1 << 5;
const NOT_ACKNOWLEDGED: u32 = 1 << 8;
const STRETCHED_TOO_LONG: u32 = 1 << 9;

/// How long a device may hold the clock low, as SMBus has it.
const STRETCH_MS: u32 = 35;
/// How long the controller may show no progress.
const PATIENCE_US: u32 = 100_000;
/// Long enough for a byte and a stop, at the lowest rate.
const WIND_DOWN_US: u32 = 2000;

/// The bus on the header.
pub struct I2c<R> {
    block: R,
    gpio: Gpio<R>,
    core_hertz: u32,
}

impl Board {
    /// Gives the controller its pins. `core_hertz` is the highest rate of the core clock.
    pub fn open_i2c<B: Bus>(
        &self,
        bus: &mut B,
        gpio: Gpio<B::Block>,
        core_hertz: u32,
    ) -> Option<I2c<B::Block>> {
        let i2c = I2c { block: bus.map(self.peripherals.i2c?, 0x20), gpio, core_hertz };
        i2c.take_pins(bus);
        Some(i2c)
    }
}

impl<R: Registers> I2c<R> {
    /// Does the writes and then the reads as one transfer, with a repeated start between them.
    /// It leaves the pins' shared registers alone.
    pub fn transfer(
        &self,
        bus: &mut impl Bus,
        hertz: u32,
        address: u8,
        operations: &mut [Operation<'_>],
    ) -> Result<(), DeviceError> {
        let is_write = |operation: &Operation<'_>| matches!(operation, Operation::Write(_));
        let (writes, reads) =
            operations.split_at_mut(operations.iter().take_while(|it| is_write(it)).count());
        let length = |part: &[Operation<'_>]| {
            let lengths = part.iter().map(|operation| match operation {
                Operation::Read(bytes) => bytes.len(),
                Operation::Write(bytes) => bytes.len(),
            });
            u16::try_from(lengths.sum::<usize>()).map_err(|_| {
                DeviceError::Invalid("an I²C transfer has at most 65,535 bytes each way")
            })
        };
        let lengths = [length(writes)?, length(reads)?];
        if reads.iter().any(is_write) {
            return Err(DeviceError::Invalid("this I²C controller cannot write after a read"));
        }
        if address > 0x7f {
            return Err(DeviceError::Invalid("an I²C address has seven bits"));
        }
        self.set_rate(hertz)?;
        self.clear();
        self.block.write(ADDRESS, address.into());
        let outcome = self.exchange(bus, writes, reads, lengths);
        if outcome.is_err() {
            // Cleared while it is active, the controller would keep a stop for the next transfer.
            bus.poll(WIND_DOWN_US, || (self.block.read(STATUS) & ACTIVE == 0).then_some(()));
        }
        self.clear();
        outcome
    }

    /// Whether both lines are high, as they are between transfers.
    pub fn is_idle(&self) -> bool {
        I2C_PINS.iter().all(|&pin| self.gpio.read(pin) == Ok(true))
    }

    /// Clocks a device that was cut off in mid-byte until it lets go. The caller has the turn at
    /// the pins' registers.
    pub fn free_lines(&self, bus: &mut impl Bus) -> Result<(), DeviceError> {
        self.gpio.write(SCL, false)?;
        for _ in 0..9 {
            // Never driven high, as a device may be holding it low.
            for mode in [Mode::Output, Mode::InputPullUp] {
                self.gpio.configure(bus, SCL, mode);
                bus.delay_us(5);
            }
            if self.gpio.read(SDA)? {
                break;
            }
        }
        self.take_pins(bus);
        self.is_idle().then_some(()).ok_or(DeviceError::Stuck)
    }

    fn take_pins(&self, bus: &mut impl Bus) {
        for pin in I2C_PINS {
            self.gpio.configure(bus, pin, Mode::InputPullUp);
            self.gpio.select(pin, Function::Alternate0);
            // It drives nothing now. But QEMU has no pull-ups, and reads this back as the level.
            _ = self.gpio.write(pin, true);
        }
    }

    fn set_rate(&self, hertz: u32) -> Result<(), DeviceError> {
        if !(10_000..=1_000_000).contains(&hertz) {
            return Err(DeviceError::Invalid("I²C runs at between 10 kHz and 1 MHz"));
        }
        let divider = self.core_hertz.div_ceil(hertz).next_multiple_of(2).min(0xfffe);
        self.block.write(DIVIDER, divider);
        // Each must be less than half a period: data changes after one, and is read after the other.
        self.block.write(EDGE_DELAYS, (divider / 16).max(1) << 16 | (divider / 4).max(1));
        self.block.write(STRETCH_LIMIT, STRETCH_MS * hertz / 1000);
        Ok(())
    }

    fn exchange(
        &self,
        bus: &mut impl Bus,
        writes: &[Operation<'_>],
        reads: &mut [Operation<'_>],
        [to_write, to_read]: [u16; 2],
    ) -> Result<(), DeviceError> {
        let start = |length: u16, direction| {
            self.block.write(LENGTH, length.into());
            self.block.write(CONTROL, ENABLE | START | direction);
        };
        match (to_write, to_read) {
            (0, 1..) => start(to_read, READ),
            _ => start(to_write, 0),
        }
        let bytes = writes
            .iter()
            .flat_map(|it| if let Operation::Write(bytes) = it { *bytes } else { &[] });
        for (left, &byte) in (0..to_write).rev().zip(bytes) {
            self.wait_for(bus, |status| status & (ACTIVE | HAS_ROOM) == ACTIVE | HAS_ROOM)?;
            // A start that is asked for before the write has ended becomes a repeated start.
            bus.uninterrupted(|| {
                self.block.write(FIFO, byte.into());
                if left == 0 && to_read > 0 {
                    start(to_read, READ);
                }
            });
        }
        for operation in reads {
            let Operation::Read(bytes) = operation else { continue };
            for byte in bytes.iter_mut() {
                // There is one FIFO, so until the read is well under way its data may be our own.
                self.wait_for(bus, |status| {
                    status & HAS_DATA != 0 && status & (NEEDS_READING | DONE) != 0
                })?;
                *byte = self.block.read(FIFO) as u8;
            }
        }
        self.wait_for(bus, |status| status & (DONE | ACTIVE) == DONE)
    }

    fn wait_for(
        &self,
        bus: &mut impl Bus,
        is_ready: impl Fn(u32) -> bool,
    ) -> Result<(), DeviceError> {
        let check = || match self.block.read(STATUS) {
            status if status & STRETCHED_TOO_LONG != 0 => Some(Err(DeviceError::Stuck)),
            status if status & NOT_ACKNOWLEDGED != 0 => Some(Err(DeviceError::NoAnswer)),
            status => is_ready(status).then_some(Ok(())),
        };
        bus.poll(PATIENCE_US, check).unwrap_or(Err(DeviceError::Stuck))
    }

    fn clear(&self) {
        self.block.write(CONTROL, CLEAR_FIFO);
        self.block.write(STATUS, DONE | NOT_ACKNOWLEDGED | STRETCHED_TOO_LONG);
    }
}
