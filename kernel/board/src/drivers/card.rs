//! The SD card of a Pi 3 or 4, as numbered sectors.

use core::ops::{Range, RangeInclusive};

use super::gpio::{Function, Gpio, Mode};
use super::mailbox::Clock;
use super::sdhci::{self, Response, SECTOR_SIZE, Sdhci};
use crate::bus::{Bus, Registers};
use crate::description::Board;
use crate::error::DeviceError;

/// The pins that lead to a Pi 3's card: the clock, the command line and four data lines.
pub const PI_3_CARD_PINS: Range<u32> = 48..54;
/// The firmware gives the same controller these pins, which lead to the radio.
const PI_3_RADIO_PINS: Range<u32> = 34..40;

const IDENTIFY_HERTZ: u32 = 400_000;
const TRANSFER_HERTZ: u32 = 25_000_000;

const GO_IDLE: u32 = 0;
const SEND_IDENTITY: u32 = 2;
const SEND_ADDRESS: u32 = 3;
const SELECT: u32 = 7;
const CHECK_VOLTAGE: u32 = 8;
const SEND_DESCRIPTION: u32 = 9;
const STOP: u32 = 12;
const SEND_STATUS: u32 = 13;
const SET_BLOCK_LENGTH: u32 = 16;
/// The command for many sectors follows each of these two.
const READ: u32 = 17;
const WRITE: u32 = 24;
/// It makes the next command one of the two below.
const APPLICATION: u32 = 55;
const SET_WIDTH: u32 = 6;
const POWER_UP: u32 = 41;

/// 2.7 to 3.6 V, and a pattern for the card to send back.
const VOLTAGE_PATTERN: u32 = 0x1aa;
const AROUND_3_3_V: u32 = 0b11 << 20;
const HIGH_CAPACITY: u32 = 1 << 30;
const POWERED_UP: u32 = 1 << 31;
const FOUR_LINES: u32 = 2;
/// The errors in a card's status, but for "out of range", which a read of the last sector may set.
const STATUS_ERRORS: u32 = 0x7d38_0000;

/// A card that is ready for transfers.
pub struct Card<R> {
    host: Sdhci<R>,
    /// Its address on the bus, placed as a command takes it.
    address: u32,
    /// A card of up to 2 GB is addressed in bytes.
    units_in_sector: u32,
    sectors: u64,
}

impl Board {
    /// Gives a Pi 3's card to the controller. A Pi 4's is wired to its own.
    pub fn wire_card<B: Bus>(&self, bus: &mut B, gpio: Gpio<B::Block>) {
        PI_3_RADIO_PINS.for_each(|pin| gpio.configure(bus, pin, Mode::Input));
        for pin in PI_3_CARD_PINS {
            let is_clock = pin == PI_3_CARD_PINS.start;
            gpio.configure(bus, pin, if is_clock { Mode::Input } else { Mode::InputPullUp });
            gpio.select(pin, Function::Alternate3);
        }
    }

    /// The controllers that the card may be on, likeliest first. QEMU's Pi 4 has it on the second.
    pub fn card_slots<B: Bus>(&self, bus: &mut B) -> [Option<(B::Block, Clock)>; 2] {
        [(self.peripherals.emmc2, Clock::Emmc2), (self.peripherals.emmc, Clock::Emmc)]
            .map(|(base, clock)| Some((bus.map(base?, sdhci::SIZE), clock)))
    }
}

impl<R: Registers> Card<R> {
    /// Wakes the card in a slot, whose controller's clock runs at `base_hertz`. It writes nothing.
    pub fn open(bus: &mut impl Bus, slot: R, base_hertz: u32) -> Result<Self, DeviceError> {
        let mut host = Sdhci::open(bus, slot, base_hertz, IDENTIFY_HERTZ)?;
        let is_high_capacity = power_up(bus, &host)?;
        host.command(bus, SEND_IDENTITY, Response::Long, 0)?;
        let address = host.command(bus, SEND_ADDRESS, Response::Short, 0)? & 0xffff_0000;
        host.command(bus, SEND_DESCRIPTION, Response::Long, address)?;
        let sectors = count_sectors(host.long_response());
        host.command(bus, SELECT, Response::ShortThenBusy, address)?;
        host.command(bus, SET_BLOCK_LENGTH, Response::Short, SECTOR_SIZE as u32)?;
        host.command(bus, APPLICATION, Response::Short, address)?;
        host.command(bus, SET_WIDTH, Response::Short, FOUR_LINES)?;
        host.use_four_lines(bus);
        host.set_clock(bus, TRANSFER_HERTZ)?;
        let units_in_sector = if is_high_capacity { 1 } else { SECTOR_SIZE as u32 };
        Ok(Self { host, address, units_in_sector, sectors })
    }

    /// How many sectors it has.
    pub fn sectors(&self) -> u64 {
        self.sectors
    }

    /// Reads the sectors from `first` on.
    pub fn read(
        &self,
        bus: &mut impl Bus,
        first: u64,
        into: &mut [[u8; SECTOR_SIZE]],
    ) -> Result<(), DeviceError> {
        self.transfer(bus, READ, first, into.len(), |bus, at| {
            self.host.read_sector(bus, &mut into[at])
        })
    }

    /// Writes the sectors from `first` on, and returns once the card has stored them.
    pub fn write(
        &self,
        bus: &mut impl Bus,
        first: u64,
        from: &[[u8; SECTOR_SIZE]],
    ) -> Result<(), DeviceError> {
        self.transfer(bus, WRITE, first, from.len(), |bus, at| {
            self.host.write_sector(bus, &from[at])
        })?;
        check(self.host.command(bus, SEND_STATUS, Response::Short, self.address)?)
    }

    fn transfer<B: Bus>(
        &self,
        bus: &mut B,
        command: u32,
        first: u64,
        count: usize,
        mut carry: impl FnMut(&mut B, usize) -> Result<(), DeviceError>,
    ) -> Result<(), DeviceError> {
        if first.saturating_add(count as u64) > self.sectors {
            return Err(DeviceError::Invalid("the card has no such sector"));
        }
        let mut piece = |bus: &mut B, start: usize| {
            let sectors = u16::try_from(count - start).unwrap_or(u16::MAX);
            let place = (first + start as u64) as u32 * self.units_in_sector;
            let index = command + u32::from(sectors > 1);
            check(self.host.start_transfer(bus, (index, place), sectors, command == READ)?)?;
            (start..start + usize::from(sectors)).try_for_each(|at| carry(bus, at))?;
            self.host.finish_transfer(bus)
        };
        (0..count).step_by(u16::MAX.into()).try_for_each(|start| piece(bus, start)).inspect_err(
            |_| {
                self.host.recover(bus);
                _ = self.host.command(bus, STOP, Response::ShortThenBusy, 0);
            },
        )
    }
}

/// Says whether the card is of high capacity.
fn power_up(bus: &mut impl Bus, host: &Sdhci<impl Registers>) -> Result<bool, DeviceError> {
    host.command(bus, GO_IDLE, Response::Nothing, 0)?;
    bus.delay_us(1000); // as Linux does, for the card to reset
    let offer = match host.command(bus, CHECK_VOLTAGE, Response::Short, VOLTAGE_PATTERN) {
        Ok(echo) if echo & 0xfff == VOLTAGE_PATTERN => AROUND_3_3_V | HIGH_CAPACITY,
        Ok(_) => return Err(DeviceError::Failed),
        // Cards from before 2006 do not know the command.
        Err(DeviceError::NoAnswer) => AROUND_3_3_V,
        Err(error) => return Err(error),
    };
    // A card has a second for this.
    for _ in 0..120 {
        host.command(bus, APPLICATION, Response::Short, 0)?;
        let state = host.command(bus, POWER_UP, Response::Unchecked, offer)?;
        if state & POWERED_UP != 0 {
            return Ok(state & HIGH_CAPACITY != 0);
        }
        bus.delay_us(10_000);
    }
    Err(DeviceError::Stuck)
}

/// Reads the size from the card's CSD register, in either version.
fn count_sectors(description: u128) -> u64 {
    let field = |bits: RangeInclusive<u32>| {
        (description >> bits.start()) as u64 & ((2 << (bits.end() - bits.start())) - 1)
    };
    match field(126..=127) {
        0 => ((field(62..=73) + 1) << (field(47..=49) + 2 + field(80..=83))) / SECTOR_SIZE as u64,
        _ => (field(48..=69) + 1) * 1024,
    }
}

fn check(status: u32) -> Result<(), DeviceError> {
    (status & STATUS_ERRORS == 0).then_some(()).ok_or(DeviceError::Failed)
}
