//! A Raspberry Pi's firmware, which sets the clock and owns the screen.
#![allow(unsafe_code)]

use bare_objc_board::{Board, Bus, Clock, Dma, Firmware, Framebuffer, Message, Mmio};

use crate::arch::cache;
use crate::mmu;
use crate::sync::{SetOnce, SpinLock};

/// 128 columns and 36 rows of text. The firmware scales it to the screen.
const SCREEN_SIZE: (u32, u32) = (1280, 720);

static mut MESSAGE: Message = Message([0; _]);
static FIRMWARE: SetOnce<SpinLock<Firmware<'static, Mmio, Caches>>> = SetOnce::new();
static FRAMEBUFFER: SetOnce<Framebuffer> = SetOnce::new();

struct Caches;

impl Dma for Caches {
    fn physical_address(&self, message: &Message) -> u64 {
        mmu::physical_address((&raw const *message).cast()).expect("the image is mapped")
    }

    fn clean_and_invalidate(&self, message: &mut Message) {
        cache::clean_and_invalidate((&raw mut *message).cast(), size_of::<Message>());
    }
}

/// Sets the clock to full speed and asks for a framebuffer, which it keeps out of the heap.
///
/// # Safety
/// Boot calls it once.
pub unsafe fn init(board: &mut Board, bus: &mut impl Bus<Block = Mmio>) {
    let message = &raw mut MESSAGE;
    // SAFETY: this function runs once, and nothing else names the message.
    let Some(mut firmware) = board.open_firmware(bus, unsafe { &mut *message }, Caches) else {
        return;
    };
    firmware.set_full_speed();
    if let Some(found) = firmware.framebuffer(SCREEN_SIZE.0, SCREEN_SIZE.1) {
        for ranges in [&mut board.memory, &mut board.free] {
            ranges.remove(found.base..found.base + found.size() as u64);
        }
        // SAFETY: this function runs once.
        unsafe { FRAMEBUFFER.set(found) };
    }
    // SAFETY: this function runs once.
    unsafe { FIRMWARE.set(SpinLock::new(firmware)) };
}

/// The screen's pixels, if there is a screen.
pub fn framebuffer() -> Option<Framebuffer> {
    FRAMEBUFFER.get().copied()
}

/// The highest rate of a device's clock. If the firmware does not say, it is one that no board
/// exceeds, so that the device runs too slowly and never too fast.
pub fn highest_rate(clock: Clock) -> u32 {
    let rate = FIRMWARE.get().and_then(|it| it.with(|firmware| firmware.highest_rate(clock)));
    rate.unwrap_or(600_000_000)
}

/// Turns on the card, in case the firmware has left it off.
pub fn power_card() {
    FIRMWARE.get().map(|it| it.with(Firmware::power_card));
}

/// The cores' clock rate in hertz, if the firmware measures it.
pub fn measured_speed() -> Option<u32> {
    FIRMWARE.get()?.with(Firmware::measured_speed)
}
