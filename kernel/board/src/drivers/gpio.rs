//! The general-purpose pins of a Raspberry Pi, by their GPIO numbers.

use super::rp1;
use crate::bus::{Bus, Registers};
use crate::description::{Board, GpioBlock};

mod bcm {
    pub const FUNCTION: usize = 0x00;
    pub const SET: usize = 0x1c;
    pub const CLEAR: usize = 0x28;
    pub const LEVEL: usize = 0x34;
    pub const EDGE_SEEN: usize = 0x40;
    pub const RISING_EDGES: usize = 0x4c;
    pub const FALLING_EDGES: usize = 0x58;
    /// High and low levels, and the two edges that are not sampled.
    pub const OTHER_DETECTORS: [usize; 4] = [0x64, 0x70, 0x7c, 0x88];
    pub const PULL_2835: usize = 0x94;
    pub const PULL_CLOCK_2835: usize = 0x98;
    pub const PULL_2711: usize = 0xe4;
    pub const SIZE: usize = 0xf4;

    pub const INPUT: u32 = 0b000;
    pub const OUTPUT: u32 = 0b001;
}

mod rio {
    pub const OUT: usize = 0x0;
    pub const OUTPUT_ENABLE: usize = 0x4;
    pub const IN: usize = 0x8;
    /// Added to a register's offset, these set or clear just the bits written.
    pub const SET: usize = 0x2000;
    pub const CLEAR: usize = 0x3000;

    pub const FUNCTION_MASK: u32 = 0x1f;
    pub const OVERRIDES_MASK: u32 = 0x3f << 12;
    pub const FUNCTION_GPIO: u32 = 5;

    pub const PAD_PULL_DOWN: u32 = 1 << 2;
    pub const PAD_PULL_UP: u32 = 1 << 3;
    pub const PAD_INPUT_ENABLE: u32 = 1 << 6;
    pub const PAD_OUTPUT_DISABLE: u32 = 1 << 7;
}

/// What a pin does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// It is read, and floats when nothing drives it.
    Input,
    /// It is read, and is high when nothing drives it.
    InputPullUp,
    /// It is read, and is low when nothing drives it.
    InputPullDown,
    /// It is driven.
    Output,
}

/// The pins on the header are those below this one.
pub const HEADER_PINS: u32 = 28;

/// Which changes of a pin's level count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    /// From low to high.
    Rising,
    /// From high to low.
    Falling,
    /// Either.
    Both,
}

/// A device that a Pi 3 or 4 can give a pin to, by its number in the datasheet's table.
#[derive(Clone, Copy)]
pub(super) enum Function {
    Alternate0 = 0b100,
    Alternate3 = 0b111,
}

/// The board has no pin of this number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("this board has no GPIO {0}")]
pub struct NoSuchPin(pub u32);

/// The pins. Neighbours share registers, so callers of [`set_mode`](Self::set_mode) take turns.
#[derive(Clone, Copy, Debug)]
pub struct Gpio<R>(Chip<R>);

#[derive(Clone, Copy, Debug)]
enum Chip<R> {
    Bcm2835(R),
    Bcm2711(R),
    Rp1 { control: R, levels: R, pads: R },
}

impl Board {
    /// The pins, if the board has any.
    pub fn open_gpio<B: Bus>(&self, bus: &mut B) -> Option<Gpio<B::Block>> {
        Some(Gpio(match self.gpio? {
            GpioBlock::Bcm2835(base) => Chip::Bcm2835(bus.map(base, bcm::SIZE)),
            GpioBlock::Bcm2711(base) => Chip::Bcm2711(bus.map(base, bcm::SIZE)),
            GpioBlock::Rp1 { pcie } => {
                let chip = rp1::locate(self, bus, pcie)?;
                Chip::Rp1 {
                    control: bus.map(chip + rp1::PIN_CONTROL, 0x100),
                    levels: bus.map(chip + rp1::PIN_LEVELS, 0x4000),
                    pads: bus.map(chip + rp1::PADS, 0x100),
                }
            }
        }))
    }
}

impl<R: Registers> Gpio<R> {
    /// Makes a pin an input or an output.
    pub fn set_mode(&self, bus: &mut impl Bus, pin: u32, mode: Mode) -> Result<(), NoSuchPin> {
        self.check(pin).map(|()| self.configure(bus, pin, mode))
    }

    /// Sets the level that a pin drives as an output.
    pub fn write(&self, pin: u32, high: bool) -> Result<(), NoSuchPin> {
        self.check(pin)?;
        let (word, bit) = field(pin, 1);
        match &self.0 {
            Chip::Bcm2835(block) | Chip::Bcm2711(block) => {
                block.write(word + if high { bcm::SET } else { bcm::CLEAR }, 1 << bit);
            }
            Chip::Rp1 { levels, .. } => {
                levels.write(rio::OUT + if high { rio::SET } else { rio::CLEAR }, 1 << bit);
            }
        }
        Ok(())
    }

    /// Whether a pin is high.
    pub fn read(&self, pin: u32) -> Result<bool, NoSuchPin> {
        self.check(pin)?;
        let (word, bit) = field(pin, 1);
        let levels = match &self.0 {
            Chip::Bcm2835(block) | Chip::Bcm2711(block) => block.read(bcm::LEVEL + word),
            Chip::Rp1 { levels, .. } => levels.read(rio::IN),
        };
        Ok(levels >> bit & 1 != 0)
    }

    /// Fails if there is no such pin.
    pub fn check(&self, pin: u32) -> Result<(), NoSuchPin> {
        let pins = match self.0 {
            Chip::Bcm2835(_) => 54,
            Chip::Bcm2711(_) => 58,
            Chip::Rp1 { .. } => HEADER_PINS,
        };
        if pin < pins { Ok(()) } else { Err(NoSuchPin(pin)) }
    }

    /// Makes these edges of a header pin raise the edge line, or none. Callers take turns. Gives
    /// false if the pin or the chip cannot.
    pub fn watch(&self, pin: u32, edge: Option<Edge>) -> bool {
        let Some(block) = self.broadcom().filter(|_| pin < HEADER_PINS) else { return false };
        // A level that the firmware had watched would hold the edge line up for ever.
        bcm::OTHER_DETECTORS.into_iter().for_each(|offset| block.write(offset, 0));
        for (offset, own) in
            [(bcm::RISING_EDGES, Edge::Rising), (bcm::FALLING_EDGES, Edge::Falling)]
        {
            let is_on = edge == Some(own) || edge == Some(Edge::Both);
            block.modify(offset, 1 << pin, u32::from(is_on) << pin);
        }
        block.write(bcm::EDGE_SEEN, 1 << pin);
        true
    }

    /// The header pins that have seen an edge since the last call, which lowers the edge line.
    pub fn take_edges(&self) -> impl Iterator<Item = u32> + use<R> {
        let seen = self.broadcom().map_or(0, |block| {
            let seen = block.read(bcm::EDGE_SEEN);
            block.write(bcm::EDGE_SEEN, seen);
            seen
        });
        (0..HEADER_PINS).filter(move |pin| seen >> pin & 1 != 0)
    }

    fn broadcom(&self) -> Option<&R> {
        match &self.0 {
            Chip::Bcm2835(block) | Chip::Bcm2711(block) => Some(block),
            Chip::Rp1 { .. } => None,
        }
    }

    pub(super) fn configure(&self, bus: &mut impl Bus, pin: u32, mode: Mode) {
        let pull = |up, down| match mode {
            Mode::InputPullUp => up,
            Mode::InputPullDown => down,
            Mode::Input | Mode::Output => 0,
        };
        let is_output = mode == Mode::Output;
        let function = if is_output { bcm::OUTPUT } else { bcm::INPUT };
        match &self.0 {
            Chip::Bcm2835(block) => {
                // The setting is clocked into the pad, and needs 150 cycles on either side.
                let (word, bit) = field(pin, 1);
                block.write(bcm::PULL_2835, pull(2, 1));
                bus.delay_us(1);
                block.write(bcm::PULL_CLOCK_2835 + word, 1 << bit);
                bus.delay_us(1);
                block.write(bcm::PULL_CLOCK_2835 + word, 0);
                select(block, pin, function);
            }
            Chip::Bcm2711(block) => {
                let (word, shift) = field(pin, 2);
                block.modify(bcm::PULL_2711 + word, 0b11 << shift, pull(1, 2) << shift);
                select(block, pin, function);
            }
            Chip::Rp1 { control, levels, pads } => {
                let alias = if is_output { rio::SET } else { rio::CLEAR };
                levels.write(rio::OUTPUT_ENABLE + alias, 1 << pin);
                let pulls = rio::PAD_PULL_UP | rio::PAD_PULL_DOWN;
                pads.modify(
                    4 + 4 * pin as usize,
                    pulls | rio::PAD_OUTPUT_DISABLE,
                    pull(rio::PAD_PULL_UP, rio::PAD_PULL_DOWN) | rio::PAD_INPUT_ENABLE,
                );
                let mask = rio::FUNCTION_MASK | rio::OVERRIDES_MASK;
                control.modify(4 + 8 * pin as usize, mask, rio::FUNCTION_GPIO);
            }
        }
    }

    /// Gives a pin of a Pi 3 or 4 to a device.
    pub(super) fn select(&self, pin: u32, function: Function) {
        self.broadcom().inspect(|&block| select(block, pin, function as u32));
    }

    /// Pulls a pin of a Pi 5 up, and leaves it with the device that has it.
    pub(super) fn pull_up_rp1_pad(&self, pin: u32) {
        if let Chip::Rp1 { pads, .. } = &self.0 {
            pads.modify(4 + 4 * pin as usize, rio::PAD_PULL_DOWN, rio::PAD_PULL_UP);
        }
    }
}

fn select(block: &impl Registers, pin: u32, function: u32) {
    let (word, shift) = field(pin, 3);
    block.modify(bcm::FUNCTION + word, 0b111 << shift, function << shift);
}

/// The byte offset and the shift of a pin's field, in an array of registers with `width` bits each.
fn field(pin: u32, width: u32) -> (usize, u32) {
    let per_register = 32 / width;
    (4 * (pin / per_register) as usize, pin % per_register * width)
}
