//! Standard input, output and error. Output works anywhere, handlers included.
//!
//! Errors leave at once. So do whole lines of output, until they come thick and fast. Any other
//! output waits for a full buffer, or at most [`FLUSH_DELAY`].

use core::fmt::{Arguments, Write};
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU32, AtomicU64};
use core::time::Duration;

use crate::arch::{clock, cpu};
pub use crate::console::Writer;
pub use crate::console::link::has_debugger;
use crate::console::{self, link::Kind};
use crate::{interrupts, thread};

/// The longest that output stays buffered, while the boot core takes interrupts.
pub const FLUSH_DELAY: Duration = Duration::from_millis(20);

/// How many lines in each [`FLUSH_DELAY`] are sent one by one.
const PROMPT_LINES: u32 = 32;

// These change only under the console's lock.
static WINDOW_END: AtomicU64 = AtomicU64::new(0);
static LINES_IN_WINDOW: AtomicU32 = AtomicU32::new(0);

/// One of the output streams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// Standard output.
    Out,
    /// Standard error.
    Error,
}

/// Runs `work` with a stream to itself, and interrupts masked. If it blocks, others may write
/// until it goes on.
#[inline]
pub fn with<R>(stream: Stream, work: impl FnOnce(&mut Writer) -> R) -> R {
    console::with(if stream == Stream::Out { Kind::Stdout } else { Kind::Stderr }, |writer| {
        let result = work(writer);
        match writer.last_buffered() {
            None => {}
            Some(_) if stream == Stream::Error => writer.flush(),
            Some(b'\n') if may_send_line() => writer.flush(),
            Some(_) if writer.promise_flush() => {
                interrupts::flush_console_by(clock::after(FLUSH_DELAY))
            }
            Some(_) => {}
        }
        result
    })
}

fn may_send_line() -> bool {
    if clock::now() >= WINDOW_END.load(Relaxed) {
        WINDOW_END.store(clock::after(FLUSH_DELAY), Relaxed);
        LINES_IN_WINDOW.store(0, Relaxed);
    }
    let lines = LINES_IN_WINDOW.load(Relaxed);
    LINES_IN_WINDOW.store(lines.saturating_add(1), Relaxed);
    lines < PROMPT_LINES
}

/// Sends all buffered output.
pub fn flush() {
    console::flush();
}

/// Waits for input, and gives the number of bytes read: 0 at the end of the file.
pub fn read(into: &mut [u8]) -> usize {
    // A debugger's host waits a while before it answers, with every core's interrupts held up.
    // A Pi 5's header raises no interrupt, and its FIFO fills in under three milliseconds.
    let pause = Duration::from_millis(if has_debugger() { 20 } else { 1 });
    loop {
        match console::read(into, true) {
            Some(count) => return count,
            None if thread::current().is_some() && cpu::interrupts_masked() => clock::delay(pause),
            None => thread::sleep(pause),
        }
    }
}

/// Like [`read`], but gives `None` at once if there is no input yet.
pub fn try_read(into: &mut [u8]) -> Option<usize> {
    console::read(into, false)
}

/// Makes input come key by key, unechoed and unchanged, or again in lines that can be edited.
pub fn set_raw(is_raw: bool) {
    console::set_raw(is_raw);
}

/// Writes a line, which no other thread's output can break up.
pub fn write_line(stream: Stream, text: Arguments<'_>) {
    with(stream, |writer| _ = writeln!(writer, "{text}"));
}

/// Prints a line on standard output.
#[macro_export]
macro_rules! println {
    () => { $crate::println!("") };
    ($($argument:tt)*) => { $crate::io::write_line($crate::io::Stream::Out, format_args!($($argument)*)) };
}

/// Prints a line on standard error.
#[macro_export]
macro_rules! eprintln {
    () => { $crate::eprintln!("") };
    ($($argument:tt)*) => { $crate::io::write_line($crate::io::Stream::Error, format_args!($($argument)*)) };
}
