//! Lets the host on the serial line end a run, by resetting the board into the loader.

use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;

use crate::machine;

/// What the host sends. Its first byte occurs only once in it.
const RECALL: &[u8] = b"\x01to the loader\x04";

/// How much of it has been heard. It changes only under the console's lock.
static MATCHED: AtomicUsize = AtomicUsize::new(0);

/// The next byte from the UART. If that completes a recall, the board resets.
pub fn read_byte() -> Option<u8> {
    let byte = machine::uart()?.try_read()?;
    let matched = MATCHED.load(Relaxed);
    let matched =
        if byte == RECALL[matched] { matched + 1 } else { usize::from(byte == RECALL[0]) };
    if matched == RECALL.len() {
        machine::reset();
    }
    MATCHED.store(matched, Relaxed);
    Some(byte)
}
