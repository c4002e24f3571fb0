//! A Raspberry Pi's generator of random numbers.

use crate::bus::{Bus, Registers};
use crate::description::{Board, RandomBlock};

const CONTROL: usize = 0x00;
/// The first bits are the least random, so this many are thrown away.
const WARM_UP: u32 = 0x4_0000;
const PATIENCE_US: u32 = 2_000_000;

mod bcm2835 {
    /// The words that wait are in its top byte.
    pub const STATUS: usize = 0x04;
    pub const DATA: usize = 0x08;
    pub const ENABLE: u32 = 1;
}

mod rng200 {
    pub const WARM_UP_BITS: usize = 0x10;
    pub const DATA: usize = 0x20;
    /// The words that wait are in its low byte.
    pub const COUNT: usize = 0x24;
    pub const ENABLE: u32 = 0x1fff;
    pub const SAMPLE_AT_1_MHZ: u32 = 3 << 13;
}

/// The generator.
pub struct Random<R> {
    block: R,
    /// The register, and the bits of it, that count the words that wait.
    count: (usize, u32),
    data: usize,
}

impl Board {
    /// Starts the generator, unless the firmware has.
    pub fn open_random<B: Bus>(&self, bus: &mut B) -> Option<Random<B::Block>> {
        Some(match self.peripherals.random? {
            RandomBlock::Bcm2835(base) => {
                let block = bus.map(base, 0x10);
                if block.read(CONTROL) & bcm2835::ENABLE == 0 {
                    block.write(bcm2835::STATUS, WARM_UP);
                    block.write(CONTROL, bcm2835::ENABLE);
                }
                Random { block, count: (bcm2835::STATUS, 0xff << 24), data: bcm2835::DATA }
            }
            RandomBlock::Rng200(base) => {
                let block = bus.map(base, 0x28);
                if block.read(CONTROL) & rng200::ENABLE == 0 {
                    block.write(rng200::WARM_UP_BITS, WARM_UP);
                    block.write(CONTROL, rng200::SAMPLE_AT_1_MHZ | rng200::ENABLE);
                }
                Random { block, count: (rng200::COUNT, 0xff), data: rng200::DATA }
            }
        })
    }
}

impl<R: Registers> Random<R> {
    /// Fills `into`, unless the generator stops.
    pub fn fill(&self, bus: &mut impl Bus, into: &mut [u8]) -> Option<()> {
        let (count, mask) = self.count;
        for piece in into.chunks_mut(4) {
            let next = || (self.block.read(count) & mask != 0).then(|| self.block.read(self.data));
            piece.copy_from_slice(&bus.poll(PATIENCE_US, next)?.to_le_bytes()[..piece.len()]);
        }
        Some(())
    }
}
