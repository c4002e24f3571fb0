//! The program's streams. All output passes through one buffer, so it leaves in the order written.
//!
//! The lock is reentrant so that a fault in the middle of a `printf` can still be reported.
#![allow(unsafe_code)]

pub mod link;
mod log;
pub mod screen;
#[deny(unsafe_code)]
mod serial;
#[deny(unsafe_code)]
mod terminal;

use core::cell::UnsafeCell;
use core::fmt;
use core::marker::PhantomData;
use core::ops::Range;
use core::time::Duration;

use bare_objc_board::{Line, LineEditor};

use crate::arch::clock;
use crate::machine;
use crate::sync::ReentrantLock;
use link::{HEADER_SIZE, INPUT_SIZE, Kind};

const OUTPUT_SIZE: usize = 4096;

struct Buffers {
    kind: Option<Kind>,
    length: usize,
    /// Whether a timer has been set to send what is buffered.
    is_flush_promised: bool,
    output: [u8; HEADER_SIZE + OUTPUT_SIZE],
    unread: Range<usize>,
    input: [u8; INPUT_SIZE],
    editor: LineEditor,
    wants_keys: bool,
}

struct Console {
    lock: ReentrantLock,
    buffers: UnsafeCell<Buffers>,
}

// SAFETY: the buffers are reached only through a `Writer`, which stands for the lock.
unsafe impl Sync for Console {}

static CONSOLE: Console = Console {
    lock: ReentrantLock::new(),
    buffers: UnsafeCell::new(Buffers {
        kind: None,
        length: 0,
        is_flush_promised: false,
        output: [0; _],
        unread: 0..0,
        input: [0; _],
        editor: LineEditor::new(),
        wants_keys: false,
    }),
};

/// One output stream, while the console is locked.
pub struct Writer {
    kind: Kind,
    stays_on_this_core: PhantomData<*const ()>,
}

/// Runs `work` with the console locked. What it writes stays buffered unless it flushes.
#[inline]
pub fn with<R>(kind: Kind, work: impl FnOnce(&mut Writer) -> R) -> R {
    // SAFETY: the writer lives only inside the lock.
    CONSOLE.lock.with(|| work(&mut unsafe { Writer::new(kind) }))
}

/// Runs `leave`, in which the thread gives up its core, and lets others print meanwhile.
///
/// # Safety
/// `leave` uses no [`Writer`].
#[inline]
pub unsafe fn unlocked_during(leave: impl FnOnce()) {
    CONSOLE.lock.open_during(leave);
}

/// Locks the console for good, so that the program's last words are not mixed with any others.
///
/// # Safety
/// The caller never returns, as an outer hold would then release the lock.
pub unsafe fn seize() -> Writer {
    CONSOLE.lock.seize(clock::after(Duration::from_secs(2)));
    // SAFETY: the lock is never released.
    unsafe { Writer::new(Kind::Stderr) }
}

/// Sends all that is buffered.
pub fn flush() {
    with(Kind::Stdout, Writer::flush);
}

/// Has the boot core interrupted when the host on the serial line, if there is one, speaks unasked.
pub fn listen_to_serial_host() {
    if let (Some(line), Some(uart)) = (machine::board().uart.line, machine::uart())
        && link::has_serial_host()
    {
        uart.set_receive_interrupt(machine::interrupts().enable(line).is_ok());
    }
}

/// Serves the UART's interrupt, if this is it.
pub fn serve_line(line: Line) {
    if machine::board().uart.line == Some(line) {
        CONSOLE.lock.with(link::listen);
    }
}

/// Chooses between keys as they are pressed, and lines that can be edited.
pub fn set_raw(wants_keys: bool) {
    // SAFETY: the borrow spans no call.
    with(Kind::Stdout, |writer| unsafe { writer.buffers() }.wants_keys = wants_keys);
}

/// Reads some input. `None` is nothing yet, and `Some(0)` the end of the file.
pub fn read(into: &mut [u8], may_pause: bool) -> Option<usize> {
    with(Kind::Stdout, |writer| {
        // SAFETY: the link makes no writer, and does not block.
        let buffers = unsafe { writer.buffers() };
        if buffers.unread.is_empty() {
            buffers.flush(); // the prompt
            let editor = (!buffers.wants_keys).then_some(&mut buffers.editor);
            buffers.unread = 0..link::receive(&mut buffers.input, editor, may_pause)?;
        }
        let count = into.len().min(buffers.unread.len());
        into[..count].copy_from_slice(&buffers.input[buffers.unread.start..][..count]);
        buffers.unread.start += count;
        Some(count)
    })
}

impl Buffers {
    fn flush(&mut self) {
        self.is_flush_promised = false;
        if let (Some(kind), length @ 1..) = (self.kind, core::mem::take(&mut self.length)) {
            link::send(kind, &mut self.output[..HEADER_SIZE + length]);
        }
    }

    /// Space, not empty, for more of this kind of output.
    #[inline]
    fn space(&mut self, kind: Kind) -> &mut [u8] {
        if self.kind != Some(kind) || self.length >= OUTPUT_SIZE {
            self.flush();
            self.kind = Some(kind);
        }
        &mut self.output[HEADER_SIZE + self.length..]
    }
}

impl Writer {
    /// # Safety
    /// This core holds the console's lock whenever the writer is used.
    unsafe fn new(kind: Kind) -> Self {
        Self { kind, stays_on_this_core: PhantomData }
    }

    /// # Safety
    /// While the borrow lasts, the caller neither blocks nor uses another writer. It may crash.
    #[inline]
    unsafe fn buffers(&mut self) -> &mut Buffers {
        // SAFETY: this core holds the lock, and the caller rules out a second borrow on this core.
        unsafe { &mut *CONSOLE.buffers.get() }
    }

    /// Writes one byte.
    #[inline]
    pub fn write_byte(&mut self, byte: u8) {
        // SAFETY: only the link is called, which makes no writer and does not block.
        let (kind, buffers) = (self.kind, unsafe { self.buffers() });
        buffers.space(kind)[0] = byte;
        buffers.length += 1;
    }

    /// Writes any bytes.
    pub fn write_bytes(&mut self, mut bytes: &[u8]) {
        // SAFETY: only the link is called, which makes no writer and does not block.
        let (kind, buffers) = (self.kind, unsafe { self.buffers() });
        while !bytes.is_empty() {
            let space = buffers.space(kind);
            let count = space.len().min(bytes.len());
            space[..count].copy_from_slice(&bytes[..count]);
            buffers.length += count;
            bytes = &bytes[count..];
        }
    }

    /// Sends all that is buffered.
    pub fn flush(&mut self) {
        // SAFETY: only the link is called, which makes no writer and does not block.
        unsafe { self.buffers() }.flush();
    }

    /// Says whether the caller is the first to ask since the last flush, and so must set a timer.
    #[inline]
    pub(crate) fn promise_flush(&mut self) -> bool {
        // SAFETY: the borrow spans no call.
        !core::mem::replace(&mut unsafe { self.buffers() }.is_flush_promised, true)
    }

    #[inline]
    pub(crate) fn last_buffered(&mut self) -> Option<u8> {
        // SAFETY: the borrow spans no call.
        let buffers = unsafe { self.buffers() };
        buffers.output[HEADER_SIZE..][..buffers.length].last().copied()
    }
}

impl fmt::Write for Writer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.write_bytes(text.as_bytes());
        Ok(())
    }
}
