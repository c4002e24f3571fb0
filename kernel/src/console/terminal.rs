//! A person at a serial terminal, with a copy of the output on the screen.
//!
//! From the program's first read on, keys are kept as they come, as the UART has room for few. All
//! of this runs under the console's lock.

use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};

use bare_objc_board::{LONGEST_LINE, LineEditor};

use super::screen;
use crate::machine;

static IS_LISTENING: AtomicBool = AtomicBool::new(false);
/// A ring of keys, with how many have ever been put in and taken out.
static KEYS: [AtomicU8; 4096] = [const { AtomicU8::new(0) }; _];
static TYPED: AtomicUsize = AtomicUsize::new(0);
static TAKEN: AtomicUsize = AtomicUsize::new(0);

pub fn write(text: &[u8]) {
    if let Some(uart) = machine::uart() {
        let write = |bytes| uart.write_while(bytes, listen);
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            match line.strip_suffix(b"\n") {
                Some(line) => [line, b"\r\n"].into_iter().for_each(write),
                None => write(line),
            }
        }
    }
    screen::write(text);
}

/// Reads a line through `editor`, or with none the keys as they are. `None` is nothing yet.
pub fn read(into: &mut [u8; LONGEST_LINE], editor: Option<&mut LineEditor>) -> Option<usize> {
    if !IS_LISTENING.swap(true, Relaxed)
        && let Some(line) = machine::board().uart.line
    {
        _ = machine::interrupts().enable(line); // without it, keys are still polled for
    }
    let mut keys = core::iter::from_fn(next_key);
    let length = match editor {
        Some(editor) => keys.find_map(|key| editor.press(key, write)).map(|line| {
            into[..line.len()].copy_from_slice(&line);
            line.len()
        }),
        None => Some(into.iter_mut().zip(keys).map(|(place, key)| *place = key).count())
            .filter(|&count| count > 0),
    };
    machine::uart()?.set_receive_interrupt(true);
    length
}

/// Moves keys from the UART to the ring.
pub fn listen() {
    let Some(uart) = machine::uart().filter(|_| IS_LISTENING.load(Relaxed)) else { return };
    while TYPED.load(Relaxed) - TAKEN.load(Relaxed) < KEYS.len() {
        let Some(key) = uart.try_read_key() else { return };
        KEYS[TYPED.fetch_add(1, Relaxed) % KEYS.len()].store(key, Relaxed);
    }
    uart.set_receive_interrupt(false); // until a read makes room
}

fn next_key() -> Option<u8> {
    listen();
    let is_waiting = TAKEN.load(Relaxed) < TYPED.load(Relaxed);
    is_waiting.then(|| KEYS[TAKEN.fetch_add(1, Relaxed) % KEYS.len()].load(Relaxed))
}
