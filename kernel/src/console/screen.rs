//! A copy of the program's text on HDMI, until the program takes the screen to draw on.
#![allow(unsafe_code)]

use core::cell::UnsafeCell;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicPtr, AtomicU8};

use bare_objc_board::{Canvas, DeviceError, Framebuffer, Screen};

use crate::firmware;
use crate::mmu::{self, Kind};

const FREE: u8 = 0;
/// It is never waited for, so that a fault while drawing still reaches the UART.
const WRITING: u8 = 1;
const LENT: u8 = 2;

struct Shared {
    state: AtomicU8,
    text: UnsafeCell<Option<Screen<'static>>>,
}

// SAFETY: only whoever took the state from `FREE` reaches the text.
unsafe impl Sync for Shared {}

static SHARED: Shared = Shared { state: AtomicU8::new(FREE), text: UnsafeCell::new(None) };

/// Shows `text`, if there is a screen and it is the console's. The first call clears it.
pub fn write(text: &[u8]) {
    let Some(layout) = firmware::framebuffer() else { return };
    if SHARED.state.compare_exchange(FREE, WRITING, Acquire, Relaxed).is_err() {
        return;
    }
    // SAFETY: we took the state.
    let screen = unsafe { &mut *SHARED.text.get() };
    if screen.is_none() {
        // SAFETY: there is no text to hold the pixels, and they are not lent.
        *screen = unsafe { pixels(layout) }.and_then(|pixels| Screen::new(pixels, layout));
    }
    // A screen that cannot be opened stays taken for good.
    let Some(screen) = screen else { return };
    screen.write(text);
    SHARED.state.store(FREE, Release);
}

/// Clears the screen, and gives it up for good. Call it with the console locked.
pub fn lend() -> Result<Canvas<'static>, DeviceError> {
    const ABSENT: DeviceError = DeviceError::Absent("a screen");
    let layout = firmware::framebuffer().ok_or(ABSENT)?;
    let taken = SHARED.state.compare_exchange(FREE, LENT, Acquire, Relaxed);
    taken.map_err(|_| DeviceError::Busy("the screen"))?;
    // SAFETY: we took the state, and dropping the text ends the one other use of the pixels.
    let pixels = unsafe {
        *SHARED.text.get() = None;
        pixels(layout).ok_or(ABSENT)?
    };
    pixels.fill(0);
    Canvas::new(pixels, layout).ok_or(ABSENT)
}

/// Makes the screen the console's again, to show why the program has stopped.
///
/// # Safety
/// None of the program's code runs again.
pub unsafe fn take_back() {
    _ = SHARED.state.compare_exchange(LENT, FREE, Release, Relaxed);
}

/// # Safety
/// The caller has taken the state, and no earlier result is used again.
unsafe fn pixels(layout: Framebuffer) -> Option<&'static mut [u8]> {
    static START: AtomicPtr<u8> = AtomicPtr::new(core::ptr::null_mut());
    // SAFETY: the firmware has given us this memory, and nothing else maps it.
    let map = || unsafe { mmu::map_physical(layout.base, layout.size(), Kind::Uncached) };
    let start = NonNull::new(START.load(Relaxed)).or_else(map)?.as_ptr();
    START.store(start, Relaxed);
    // SAFETY: that many bytes are mapped there for good, and this is the one reference in use.
    Some(unsafe { core::slice::from_raw_parts_mut(start, layout.size()) })
}
