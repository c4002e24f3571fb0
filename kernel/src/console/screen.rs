//! A copy of the program's text on HDMI, for a user with no serial cable.
#![allow(unsafe_code)]

use core::cell::UnsafeCell;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use bare_objc_board::Screen;

use crate::firmware;
use crate::mmu::{self, Kind};

struct Shared {
    /// Taken and never waited for, so that a fault while drawing still reaches the UART.
    is_busy: AtomicBool,
    screen: UnsafeCell<Option<Screen<'static>>>,
}

// SAFETY: only whoever set `is_busy` reaches the screen.
unsafe impl Sync for Shared {}

static SHARED: Shared = Shared { is_busy: AtomicBool::new(false), screen: UnsafeCell::new(None) };

/// Shows `text`, if there is a screen. The first call clears it.
pub fn write(text: &[u8]) {
    let Some(layout) = firmware::framebuffer() else { return };
    if SHARED.is_busy.swap(true, Acquire) {
        return;
    }
    // SAFETY: we set `is_busy`.
    let screen = unsafe { &mut *SHARED.screen.get() };
    if screen.is_none() {
        // SAFETY: the firmware has given us this memory, and nothing else maps it.
        let pixels = unsafe {
            mmu::map_physical(layout.base, layout.size(), Kind::Uncached)
                .map(|start| core::slice::from_raw_parts_mut(start.as_ptr(), layout.size()))
        };
        *screen = pixels.and_then(|pixels| Screen::new(pixels, layout));
    }
    // A screen that cannot be opened stays busy for good.
    let Some(screen) = screen else { return };
    screen.write(text);
    SHARED.is_busy.store(false, Release);
}
