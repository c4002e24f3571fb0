//! Packets to and from `bare-objc` at the far end of the UART, each in a frame with a checksum.
//!
//! Frames are numbered, so the host knows when one is lost. A question is put again until its
//! answer comes. All of this runs under the console's lock. Its state is atomic, and not behind
//! another lock, so that a fault in the middle of it can still be reported.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU8, AtomicU32, AtomicUsize};
use core::time::Duration;

use bare_objc_loader::{ANSWER, Frame, Request};

use crate::arch::clock;
use crate::machine;

/// The most bytes in a frame: a packet of input with its length.
pub const LONGEST_PAYLOAD: usize = 1026;
const ROOM: usize = Frame::room_for(LONGEST_PAYLOAD);

const PATIENCE: Duration = Duration::from_millis(500);
const ATTEMPTS: usize = 40;

static SENT: AtomicU32 = AtomicU32::new(0);
/// The frame that is arriving.
static HEARD: [AtomicU8; ROOM] = [const { AtomicU8::new(0) }; _];
static HEARD_LENGTH: AtomicUsize = AtomicUsize::new(0);

/// Sends a packet, in as many frames as it takes.
pub fn send(kind: u8, bytes: &[u8]) {
    for bytes in bytes.chunks(LONGEST_PAYLOAD) {
        write(Frame { kind, number: SENT.fetch_add(1, Relaxed), bytes });
    }
}

/// Sends a short packet several times over, as the board is about to be reset.
pub fn send_last(kind: u8, bytes: &[u8]) {
    let frame = Frame { kind, number: SENT.fetch_add(1, Relaxed), bytes };
    (0..3).for_each(|_| write(frame));
}

/// Sends a packet of one frame, and gives the length of the answer, if the host is still there.
pub fn ask(kind: u8, bytes: &[u8], answer: &mut [u8]) -> Option<usize> {
    let number = SENT.fetch_add(1, Relaxed);
    let mut length = None;
    for _ in 0..ATTEMPTS {
        write(Frame { kind, number, bytes });
        let deadline = clock::after(PATIENCE);
        while clock::now() < deadline {
            listen(&mut |frame| {
                if frame.number == number
                    && let Some(place) = answer.get_mut(..frame.bytes.len())
                {
                    place.copy_from_slice(frame.bytes);
                    length = Some(place.len());
                }
            });
            if length.is_some() {
                return length;
            }
            // An emulated UART gets no input while it is being read.
            clock::delay(Duration::from_micros(20));
        }
    }
    None
}

/// Takes what the UART has. A hello is the host recalling the loader, and resets the board.
pub fn listen(take_answer: &mut dyn FnMut(Frame<'_>)) {
    while let Some(byte) = machine::uart().and_then(|uart| uart.try_read()) {
        let length = HEARD_LENGTH.load(Relaxed);
        if byte == 0 {
            HEARD_LENGTH.store(0, Relaxed);
            open(length, take_answer);
        } else if let Some(place) = HEARD.get(length) {
            place.store(byte, Relaxed);
            HEARD_LENGTH.store(length + 1, Relaxed);
        }
    }
}

#[inline(never)]
fn open(length: usize, take_answer: &mut dyn FnMut(Frame<'_>)) {
    let mut encoded = [0; ROOM];
    encoded.iter_mut().zip(&HEARD[..length]).for_each(|(byte, heard)| *byte = heard.load(Relaxed));
    match Frame::open(&mut encoded[..length]) {
        Some((frame, _)) if frame.kind == ANSWER => take_answer(frame),
        Some((frame, _)) if matches!(Request::from_frame(frame), Some(Request::Hello(_))) => {
            machine::reset()
        }
        _ => {}
    }
}

fn write(frame: Frame<'_>) {
    if let Some(uart) = machine::uart() {
        // Interrupts are masked, and a recall is longer than the Pi 3's FIFO.
        uart.write_while(frame.seal(&mut [0; ROOM]).0, || listen(&mut |_| {}));
    }
}
