//! Requests to a Raspberry Pi's firmware, through the mailbox's property channel.

use crate::bus::{Bus, Registers};
use crate::description::Board;

const READ: usize = 0x00;
const READ_STATUS: usize = 0x18;
const WRITE: usize = 0x20;
const WRITE_STATUS: usize = 0x38;
const EMPTY: u32 = 1 << 30;
const FULL: u32 = 1 << 31;
/// The depth of the queue, which may hold replies to whatever ran before.
const QUEUE: usize = 8;

const PROPERTY_CHANNEL: u32 = 8;
/// The GPU sees the first GiB of RAM here, past its own cache.
const GPU_ALIAS: u32 = 0xc000_0000;
const ANSWERED: u32 = 1 << 31;

const SET_POWER: u32 = 0x2_8001;
const CLOCK_RATE: u32 = 0x3_0002;
const MAXIMUM_CLOCK_RATE: u32 = 0x3_0004;
const MEASURED_CLOCK_RATE: u32 = 0x3_0047;
const SET_CLOCK_RATE: u32 = 0x3_8002;
const ALLOCATE_FRAMEBUFFER: u32 = 0x4_0001;
const PITCH: u32 = 0x4_0008;
const SET_SIZE: u32 = 0x4_8003;
const SET_VIRTUAL_SIZE: u32 = 0x4_8004;
const SET_DEPTH: u32 = 0x4_8005;
const SET_OFFSET: u32 = 0x4_8009;
const CARD_POWER: u32 = 0;
const ON_AND_WAIT: u32 = 0b11;

/// One of the firmware's clocks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The older SD controller's.
    Emmc = 1,
    /// The cores'.
    Arm = 3,
    /// The GPU core's, which drives I²C and SPI, and moves with the load.
    Core = 4,
    /// The Pi 4's own SD controller's.
    Emmc2 = 12,
}

/// Room for one request, on cache lines of its own.
#[repr(C, align(128))]
pub struct Message(pub [u32; 32]);

/// How the CPU shares a [`Message`] with the firmware, which does not see its caches.
pub trait Dma {
    /// Where the message is.
    fn physical_address(&self, message: &Message) -> u64;

    /// Writes the message's cache lines to RAM, drops them, and waits for both.
    fn clean_and_invalidate(&self, message: &mut Message);
}

/// Where the firmware shows pixels from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Framebuffer {
    /// The physical address of the top row.
    pub base: u64,
    /// Pixels in a row.
    pub width: usize,
    /// Rows.
    pub height: usize,
    /// Bytes from one row to the next.
    pub pitch: usize,
    /// Bytes in a pixel.
    pub pixel_size: usize,
}

impl Framebuffer {
    /// Its size in bytes.
    pub fn size(&self) -> usize {
        self.pitch * self.height
    }
}

/// The firmware. Any request may go unanswered, and then gives `None`.
pub struct Firmware<'a, R, D> {
    mailbox: R,
    message: &'a mut Message,
    dma: D,
}

impl Board {
    /// The firmware, if the board has any. `message` must outlast a reply that comes too late.
    pub fn open_firmware<'a, B: Bus, D>(
        &self,
        bus: &mut B,
        message: &'a mut Message,
        dma: D,
    ) -> Option<Firmware<'a, B::Block, D>> {
        Some(Firmware { mailbox: bus.map(self.mailbox?, 0x40), message, dma })
    }
}

impl<R: Registers, D: Dma> Firmware<'_, R, D> {
    /// Runs the cores at their highest rate. Left alone, the firmware drops them to their lowest.
    pub fn set_full_speed(&mut self) -> Option<()> {
        let hertz = self.clock_rate(MAXIMUM_CLOCK_RATE, Clock::Arm)?;
        self.ask([(SET_CLOCK_RATE, &mut [Clock::Arm as u32, hertz, 0])])
    }

    /// The cores' rate in hertz, as measured and not as requested.
    pub fn measured_speed(&mut self) -> Option<u32> {
        self.clock_rate(MEASURED_CLOCK_RATE, Clock::Arm)
    }

    /// The highest rate, in hertz, that a clock may have while a device uses it.
    pub fn highest_rate(&mut self, clock: Clock) -> Option<u32> {
        self.clock_rate(if clock == Clock::Core { MAXIMUM_CLOCK_RATE } else { CLOCK_RATE }, clock)
    }

    /// Turns on the card and its controller.
    pub fn power_card(&mut self) -> Option<()> {
        self.ask([(SET_POWER, &mut [CARD_POWER, ON_AND_WAIT])])
    }

    /// Asks for a framebuffer, which the firmware scales to the screen. It may pick another size.
    pub fn framebuffer(&mut self, width: u32, height: u32) -> Option<Framebuffer> {
        let (mut size, mut depth, mut place, mut pitch) = ([width, height], [16], [4096, 0], [0]);
        self.ask([
            (SET_SIZE, &mut size),
            (SET_VIRTUAL_SIZE, &mut [width, height]),
            (SET_DEPTH, &mut depth),
            (SET_OFFSET, &mut [0, 0]),
            (ALLOCATE_FRAMEBUFFER, &mut place),
            (PITCH, &mut pitch),
        ])?;
        let found = Framebuffer {
            base: (place[0] & !GPU_ALIAS).into(),
            width: size[0] as usize,
            height: size[1] as usize,
            pitch: pitch[0] as usize,
            pixel_size: depth[0] as usize / 8,
        };
        let rows_fit = (1..=found.pitch).contains(&(found.width * found.pixel_size));
        (found.base != 0 && rows_fit && (1..=place[1] as usize).contains(&found.size()))
            .then_some(found)
    }

    fn clock_rate(&mut self, tag: u32, clock: Clock) -> Option<u32> {
        let mut values = [clock as u32, 0];
        self.ask([(tag, &mut values)])?;
        Some(values[1]).filter(|&hertz| hertz != 0)
    }

    /// Sends the tags in one message, and replaces their values with the firmware's.
    fn ask<const N: usize>(&mut self, tags: [(u32, &mut [u32]); N]) -> Option<()> {
        let words = &mut self.message.0;
        words.fill(0);
        words[0] = size_of::<Message>() as u32;
        let mut end = 2;
        let starts = tags.each_ref().map(|(tag, values)| {
            let start = end + 3;
            words[end..start].copy_from_slice(&[*tag, size_of_val(*values) as u32, 0]);
            end = start + values.len();
            words[start..end].copy_from_slice(values);
            start
        });
        self.exchange()?;
        for ((_, values), start) in tags.into_iter().zip(starts) {
            values.copy_from_slice(&self.message.0[start..][..values.len()]);
        }
        Some(())
    }

    fn exchange(&mut self) -> Option<()> {
        let address = u32::try_from(self.dma.physical_address(self.message)).ok()?;
        let letter =
            (address & GPU_ALIAS == 0).then_some(address | GPU_ALIAS | PROPERTY_CHANNEL)?;
        self.dma.clean_and_invalidate(self.message);
        self.wait_until_clear(WRITE_STATUS, FULL)?;
        self.mailbox.write(WRITE, letter);
        (0..=QUEUE)
            .map_while(|_| {
                self.wait_until_clear(READ_STATUS, EMPTY).map(|()| self.mailbox.read(READ))
            })
            .find(|&reply| reply == letter)?;
        // The core may have fetched the lines again while the firmware was writing.
        self.dma.clean_and_invalidate(self.message);
        (self.message.0[1] == ANSWERED).then_some(())
    }

    fn wait_until_clear(&self, offset: usize, mask: u32) -> Option<()> {
        // Bringing up a screen can take the firmware far longer than one round of polling.
        (0..10).any(|_| self.mailbox.wait_until_clear(offset, mask)).then_some(())
    }
}
