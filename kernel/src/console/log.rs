//! The defmt logger. A frame holds the console's lock, so frames from two cores never mix.
#![allow(unsafe_code)]

use core::cell::UnsafeCell;

use super::link::Kind;
use super::{CONSOLE, Writer};
use crate::sync::Hold;

#[defmt::global_logger]
struct Logger;

struct Frame {
    encoder: defmt::Encoder,
    hold: Option<Hold>,
}

struct Shared(UnsafeCell<Frame>);

// SAFETY: the frame is used only under the console's lock.
unsafe impl Sync for Shared {}

static FRAME: Shared =
    Shared(UnsafeCell::new(Frame { encoder: defmt::Encoder::new(), hold: None }));

/// # Safety
/// This core holds the console's lock, and has no other reference from this function.
unsafe fn parts() -> (&'static mut Frame, Writer) {
    // SAFETY: the lock keeps other cores from the frame and makes the writer valid, and the
    // caller has no second reference.
    unsafe { (&mut *FRAME.0.get(), Writer::new(Kind::Log)) }
}

// SAFETY: `acquire` excludes other cores and handlers until `release`, and refuses to nest.
unsafe impl defmt::Logger for Logger {
    fn acquire() {
        let hold = CONSOLE.lock.acquire();
        // SAFETY: the lock was just taken.
        let (frame, mut writer) = unsafe { parts() };
        assert!(frame.hold.replace(hold).is_none(), "a defmt log was started inside another");
        frame.encoder.start_frame(|bytes| writer.write_bytes(bytes));
    }

    unsafe fn write(bytes: &[u8]) {
        // SAFETY: defmt calls this between `acquire` and `release`, so this core holds the lock.
        let (frame, mut writer) = unsafe { parts() };
        frame.encoder.write(bytes, |bytes| writer.write_bytes(bytes));
    }

    unsafe fn flush() {
        super::flush();
    }

    unsafe fn release() {
        // SAFETY: defmt calls this after `acquire`, so this core holds the lock.
        let (frame, mut writer) = unsafe { parts() };
        frame.encoder.end_frame(|bytes| writer.write_bytes(bytes));
        writer.flush();
        if let Some(hold) = frame.hold.take() {
            // SAFETY: it is the hold from `acquire`, and whatever was masked since is unmasked.
            unsafe { CONSOLE.lock.release(hold) };
        }
    }
}
