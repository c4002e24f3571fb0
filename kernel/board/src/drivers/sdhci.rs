//! An SD host controller, polled. A Raspberry Pi's takes only whole words.

use crate::bus::{Bus, Registers};
use crate::error::DeviceError;

/// The bytes in a sector of a card.
pub const SECTOR_SIZE: usize = 512;
pub const SIZE: usize = 0x100;

const BLOCK_SIZE_AND_COUNT: usize = 0x04;
const ARGUMENT: usize = 0x08;
const COMMAND: usize = 0x0c;
const RESPONSE: usize = 0x10;
const DATA: usize = 0x20;
const STATE: usize = 0x24;
const HOST_CONTROL: usize = 0x28;
const CLOCK_CONTROL: usize = 0x2c;
const EVENTS: usize = 0x30;
const EVENTS_ENABLE: usize = 0x34;
const INTERRUPTS_ENABLE: usize = 0x38;

const COUNTS_BLOCKS: u32 = 1 << 1;
const STOPS_BY_ITSELF: u32 = 1 << 2;
const FROM_CARD: u32 = 1 << 4;
const MANY_BLOCKS: u32 = 1 << 5;
const CHECK_CRC: u32 = 1 << 19;
const CHECK_INDEX: u32 = 1 << 20;
const HAS_DATA: u32 = 1 << 21;

const LINES_BUSY: u32 = 0b11;

const FOUR_LINES: u32 = 1 << 1;
const POWER_AT_3_3_V: u32 = 0xf << 8;

const INTERNAL_CLOCK: u32 = 1 << 0;
const CLOCK_STABLE: u32 = 1 << 1;
const CARD_CLOCK: u32 = 1 << 2;
const LONGEST_TIMEOUT: u32 = 0xe << 16;
const RESET_ALL: u32 = 1 << 24;
const RESET_COMMAND: u32 = 1 << 25;
const RESET_DATA: u32 = 1 << 26;

const COMMAND_DONE: u32 = 1 << 0;
const DATA_DONE: u32 = 1 << 1;
const CAN_WRITE: u32 = 1 << 4;
const CAN_READ: u32 = 1 << 5;
const COMMAND_TIMED_OUT: u32 = 1 << 16;
const ERRORS: u32 = 0xffff << 16;

/// A card may be busy with one write for half of this.
const PATIENCE_US: u32 = 1_000_000;

/// What a command is answered with.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Response {
    Nothing = 0,
    Long = 1 << 16 | CHECK_CRC,
    Unchecked = 2 << 16,
    Short = 2 << 16 | CHECK_CRC | CHECK_INDEX,
    ShortThenBusy = 3 << 16 | CHECK_CRC | CHECK_INDEX,
}

pub struct Sdhci<R> {
    block: R,
    base_hertz: u32,
    /// Four periods of the card's clock. The Pi 3's controller may lose a write that comes sooner
    /// after another.
    settle_us: u32,
}

impl<R: Registers> Sdhci<R> {
    /// Resets the controller, and powers the card on one line at `hertz`.
    pub fn open(
        bus: &mut impl Bus,
        block: R,
        base_hertz: u32,
        hertz: u32,
    ) -> Result<Self, DeviceError> {
        let mut host = Self { block, base_hertz, settle_us: 10 };
        host.reset(bus, RESET_ALL)?;
        host.write(bus, HOST_CONTROL, POWER_AT_3_3_V);
        host.write(bus, INTERRUPTS_ENABLE, 0);
        host.write(bus, EVENTS_ENABLE, ERRORS | COMMAND_DONE | DATA_DONE | CAN_WRITE | CAN_READ);
        host.set_clock(bus, hertz)?;
        Ok(host)
    }

    pub fn set_clock(&mut self, bus: &mut impl Bus, hertz: u32) -> Result<(), DeviceError> {
        let half_divider = self.base_hertz.div_ceil(2 * hertz).min(0x3ff);
        let clock =
            LONGEST_TIMEOUT | (half_divider & 0xff) << 8 | half_divider >> 8 << 6 | INTERNAL_CLOCK;
        self.write(bus, CLOCK_CONTROL, 0);
        self.write(bus, CLOCK_CONTROL, clock);
        self.wait_until(bus, CLOCK_CONTROL, CLOCK_STABLE, CLOCK_STABLE)?;
        self.write(bus, CLOCK_CONTROL, clock | CARD_CLOCK);
        self.settle_us = 4_000_000_u32.div_ceil(hertz);
        bus.delay_us(2000); // a card needs a millisecond, and 74 periods, before its first command
        Ok(())
    }

    pub fn use_four_lines(&self, bus: &mut impl Bus) {
        self.write(bus, HOST_CONTROL, POWER_AT_3_3_V | FOUR_LINES);
    }

    /// Gives the response, or its lowest word.
    pub fn command(
        &self,
        bus: &mut impl Bus,
        index: u32,
        response: Response,
        argument: u32,
    ) -> Result<u32, DeviceError> {
        self.issue(bus, index << 24 | response as u32, argument, 0)
    }

    /// A long response, numbered as the card numbers it. The controller drops the last byte.
    pub fn long_response(&self) -> u128 {
        let word = |index: usize| u128::from(self.block.read(RESPONSE + 4 * index)) << (32 * index);
        (0..4).map(word).sum::<u128>() << 8
    }

    /// Starts a transfer of this many sectors, and gives the card's response.
    pub fn start_transfer(
        &self,
        bus: &mut impl Bus,
        (index, argument): (u32, u32),
        sectors: u16,
        is_read: bool,
    ) -> Result<u32, DeviceError> {
        let many = if sectors > 1 { MANY_BLOCKS | COUNTS_BLOCKS | STOPS_BY_ITSELF } else { 0 };
        let direction = if is_read { FROM_CARD } else { 0 };
        self.issue(
            bus,
            index << 24 | Response::Short as u32 | HAS_DATA | many | direction,
            argument,
            sectors,
        )
    }

    pub fn read_sector(
        &self,
        bus: &mut impl Bus,
        sector: &mut [u8; SECTOR_SIZE],
    ) -> Result<(), DeviceError> {
        self.take_event(bus, CAN_READ)?;
        sector.as_chunks_mut().0.fill_with(|| self.block.read(DATA).to_le_bytes());
        Ok(())
    }

    pub fn write_sector(
        &self,
        bus: &mut impl Bus,
        sector: &[u8; SECTOR_SIZE],
    ) -> Result<(), DeviceError> {
        self.take_event(bus, CAN_WRITE)?;
        sector
            .as_chunks()
            .0
            .iter()
            .for_each(|&word| self.block.write(DATA, u32::from_le_bytes(word)));
        Ok(())
    }

    /// Waits until the card has sent, or stored, the last sector.
    pub fn finish_transfer(&self, bus: &mut impl Bus) -> Result<(), DeviceError> {
        self.take_event(bus, DATA_DONE)
    }

    fn issue(
        &self,
        bus: &mut impl Bus,
        command: u32,
        argument: u32,
        sectors: u16,
    ) -> Result<u32, DeviceError> {
        self.wait_until(bus, STATE, LINES_BUSY, 0).inspect_err(|_| self.recover(bus))?;
        self.write(bus, EVENTS, u32::MAX);
        self.write(bus, BLOCK_SIZE_AND_COUNT, u32::from(sectors) << 16 | SECTOR_SIZE as u32);
        self.write(bus, ARGUMENT, argument);
        self.write(bus, COMMAND, command);
        self.take_event(bus, COMMAND_DONE)?;
        Ok(self.block.read(RESPONSE))
    }

    fn take_event(&self, bus: &mut impl Bus, event: u32) -> Result<(), DeviceError> {
        let seen = || Some(self.block.read(EVENTS)).filter(|seen| seen & (event | ERRORS) != 0);
        let error = match bus.poll(PATIENCE_US, seen) {
            None => DeviceError::Stuck,
            Some(seen) if seen & COMMAND_TIMED_OUT != 0 => DeviceError::NoAnswer,
            Some(seen) if seen & ERRORS != 0 => DeviceError::Failed,
            Some(_) => {
                self.write(bus, EVENTS, event);
                return Ok(());
            }
        };
        self.recover(bus);
        Err(error)
    }

    /// Abandons the command and the transfer that are under way.
    pub fn recover(&self, bus: &mut impl Bus) {
        _ = self.reset(bus, RESET_COMMAND).and_then(|()| self.reset(bus, RESET_DATA));
    }

    fn reset(&self, bus: &mut impl Bus, part: u32) -> Result<(), DeviceError> {
        self.write(bus, CLOCK_CONTROL, self.block.read(CLOCK_CONTROL) | part);
        self.wait_until(bus, CLOCK_CONTROL, part, 0)
    }

    fn wait_until(
        &self,
        bus: &mut impl Bus,
        offset: usize,
        mask: u32,
        bits: u32,
    ) -> Result<(), DeviceError> {
        let is_so = || (self.block.read(offset) & mask == bits).then_some(());
        bus.poll(PATIENCE_US, is_so).ok_or(DeviceError::Stuck)
    }

    fn write(&self, bus: &mut impl Bus, offset: usize, value: u32) {
        self.block.write(offset, value);
        bus.delay_us(self.settle_us);
    }
}
