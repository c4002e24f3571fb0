//! The way to the host: semihosting if a debugger answers, and otherwise the UART.
//!
//! Streams travel as plain text, or with `BARE_PACKETS=1` as packets on one channel, which keeps
//! them in order: `0xFE`, the kind, a little-endian `u16` length, and that many bytes.
#![allow(unsafe_code)]

use core::fmt::Write;
use core::time::Duration;

use bare_objc_board::Line;
use qemu_exit::{AArch64, QEMUExit};
use semihosting::fd::{AsFd, OwnedFd};
use semihosting::sys::arm_compat::{OpenMode, sys_open};

use super::{recall, screen};
use crate::arch::{clock, cpu};
use crate::sync::SetOnce;
use crate::{command_line, machine};

/// The bytes that a packet has before its payload.
pub const HEADER_SIZE: usize = 4;
/// The most input that arrives at once.
pub const INPUT_SIZE: usize = 1024;

const PACKET_MARK: u8 = 0xfe;
const NO_INPUT_YET: usize = 0xffff;
const CONTROL_D: u8 = 4;
/// How long the host at the far end of the UART may take to answer.
const PATIENCE: Duration = Duration::from_secs(5);

/// What a packet holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Stdout = 1,
    Stderr = 2,
    Log = 3,
    Exit = 4,
    InputWanted = 5,
    Crash = 6,
    Memory = 7,
}

struct Debugger {
    stdin: OwnedFd,
    stdout: OwnedFd,
    stderr: OwnedFd,
}

static DEBUGGER: SetOnce<Debugger> = SetOnce::new();
static PACKETS: SetOnce<bool> = SetOnce::new();

/// # Safety
/// Boot calls it once, after reading the command line.
pub unsafe fn init(has_debugger: bool) {
    let open = |mode| has_debugger.then(|| sys_open(c":tt", mode).ok()).flatten();
    let streams = [OpenMode::RDONLY, OpenMode::WRONLY_TRUNC, OpenMode::WRONLY_APPEND].map(open);
    // SAFETY: this function runs once.
    unsafe {
        if let [Some(stdin), Some(stdout), Some(stderr)] = streams {
            DEBUGGER.set(Debugger { stdin, stdout, stderr });
        }
        PACKETS.set(command_line::setting("BARE_PACKETS") == Some(1));
    }
}

/// Whether semihosting calls are answered.
pub fn has_debugger() -> bool {
    DEBUGGER.get().is_some()
}

/// Whether a host is running the program, as opposed to a card or a bare QEMU.
pub fn has_host() -> bool {
    has_debugger() || uses_packets()
}

/// The UART's interrupt, if the host is at its far end.
pub fn serial_host_line() -> Option<Line> {
    machine::board().uart.line.filter(|_| uses_packets() && !has_debugger())
}

/// Whether the host is `bare-objc`, which answers questions, and not a terminal.
pub fn uses_packets() -> bool {
    PACKETS.get() == Some(&true)
}

/// Sends what follows the first [`HEADER_SIZE`] bytes of `packet`, which are scratch space.
pub fn send(kind: Kind, packet: &mut [u8]) {
    let (header, text) = packet.split_at_mut(HEADER_SIZE);
    let [low, high] = (text.len() as u16).to_le_bytes();
    header.copy_from_slice(&[PACKET_MARK, kind as u8, low, high]);
    match (DEBUGGER.get(), uses_packets(), kind) {
        (Some(debugger), true, _) => debugger_write(&debugger.stdout, packet),
        (Some(debugger), false, Kind::Stdout) => debugger_write(&debugger.stdout, text),
        (Some(debugger), false, Kind::Stderr) => debugger_write(&debugger.stderr, text),
        (None, true, Kind::Stdout | Kind::Stderr) => {
            uart_write(packet);
            screen::write(&packet[HEADER_SIZE..]);
        }
        (None, true, _) => uart_write(packet),
        (None, false, Kind::Stdout | Kind::Stderr) => terminal_write(text),
        (_, false, _) => {}
    }
}

/// Reads some input. `None` is nothing yet, and `Some(0)` the end of the file.
pub fn receive(buffer: &mut [u8; INPUT_SIZE]) -> Option<usize> {
    if uses_packets() {
        send(Kind::InputWanted, &mut [0; HEADER_SIZE]);
        let mut length = [0; 2];
        return match read_exact(&mut length).map(|()| u16::from_le_bytes(length).into()) {
            Some(NO_INPUT_YET) => None,
            Some(length) => {
                Some(buffer.get_mut(..length).and_then(read_exact).map_or(0, |()| length))
            }
            None => Some(0),
        };
    }
    match DEBUGGER.get() {
        Some(debugger) => Some(semihosting::sys::read(debugger.stdin.as_fd(), buffer).unwrap_or(0)),
        None => terminal_read(buffer),
    }
}

/// Tells the host how the program ended, and stops the calling core. A host on the serial line gets
/// the loader back. With no host, the last words stay on the screen.
pub fn stop(status: u8) -> ! {
    send(Kind::Exit, &mut [0, 0, 0, 0, status]);
    if has_debugger() {
        AArch64::new().exit(status.into());
    }
    if uses_packets() && machine::uart().is_some() {
        machine::reset();
    }
    _ = writeln!(Terminal, "\nbare-objc: the program ended with status {status}");
    cpu::halt()
}

struct Terminal;

impl Write for Terminal {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        terminal_write(text.as_bytes());
        Ok(())
    }
}

fn debugger_write(file: &OwnedFd, mut bytes: &[u8]) {
    while let Ok(written @ 1..) = semihosting::sys::write(file.as_fd(), bytes) {
        bytes = &bytes[written..];
        if bytes.is_empty() {
            break;
        }
    }
}

fn uart_write(bytes: &[u8]) {
    if let Some(uart) = machine::uart() {
        uart.write(bytes);
    }
}

fn terminal_write(text: &[u8]) {
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.strip_suffix(b"\n") {
            Some(line) => [line, b"\r\n"].into_iter().for_each(uart_write),
            None => uart_write(line),
        }
    }
    screen::write(text);
}

/// A serial terminal sends CR for Enter, and shows only what is echoed.
fn terminal_read(buffer: &mut [u8; INPUT_SIZE]) -> Option<usize> {
    buffer[0] = match machine::uart()?.try_read()? {
        CONTROL_D => return Some(0),
        b'\r' => b'\n',
        byte => byte,
    };
    terminal_write(&buffer[..1]);
    Some(1)
}

/// Reads an answer from the host.
pub fn read_exact(mut buffer: &mut [u8]) -> Option<()> {
    let deadline = clock::after(PATIENCE);
    while !buffer.is_empty() {
        let count = if let Some(debugger) = DEBUGGER.get() {
            semihosting::sys::read(debugger.stdin.as_fd(), buffer)
                .ok()
                .filter(|&count| count > 0)?
        } else if let Some(byte) = recall::read_byte() {
            buffer[0] = byte;
            1
        } else {
            (clock::now() < deadline).then_some(0)?
        };
        buffer = &mut buffer[count..];
    }
    Some(())
}
