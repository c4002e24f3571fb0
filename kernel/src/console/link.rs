//! The way to the host: semihosting if a debugger answers, and otherwise the UART.
//!
//! Streams travel as plain text, or with `BARE_PACKETS=1` as packets on one channel, which keeps
//! them in order: `0xFE`, the kind, a little-endian `u16` length, and that many bytes. A
//! serial line may damage them, so there they go in frames.
#![allow(unsafe_code)]

use core::fmt::Write;

use bare_objc_board::{LONGEST_LINE, LineEditor};
use qemu_exit::{AArch64, QEMUExit};
use semihosting::fd::{AsFd, OwnedFd};
use semihosting::sys::arm_compat::{OpenMode, sys_open};

use super::{screen, serial, terminal};
use crate::arch::cpu;
use crate::sync::SetOnce;
use crate::{command_line, machine};

/// The bytes that a packet has before its payload.
pub const HEADER_SIZE: usize = 4;
/// The most input that arrives at once.
pub const INPUT_SIZE: usize = LONGEST_LINE;
const _: () = assert!(2 + INPUT_SIZE <= serial::LONGEST_PAYLOAD);

const PACKET_MARK: u8 = 0xfe;
/// The bits of the one byte in a request for input.
const RAW_KEYS: u8 = 1;
const AT_ONCE: u8 = 2;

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
static SCREEN: SetOnce<bool> = SetOnce::new();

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
        SCREEN.set(command_line::setting("BARE_SCREEN") == Some(1));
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

/// Whether the host is at the far end of the UART.
pub fn has_serial_host() -> bool {
    uses_packets() && !has_debugger()
}

/// Whether QEMU shows the screen, and so must outlast the program.
fn is_screen_watched() -> bool {
    SCREEN.get() == Some(&true)
}

/// Whether the host is `bare-objc`, which answers questions, and not a terminal.
pub fn uses_packets() -> bool {
    PACKETS.get() == Some(&true)
}

/// Takes what the UART has received unasked.
pub fn listen() {
    if has_serial_host() { serial::listen(&mut |_| {}) } else { terminal::listen() }
}

/// Sends what follows the first [`HEADER_SIZE`] bytes of `packet`, which are scratch space.
pub fn send(kind: Kind, packet: &mut [u8]) {
    let (header, text) = packet.split_at_mut(HEADER_SIZE);
    let [low, high] = (text.len() as u16).to_le_bytes();
    header.copy_from_slice(&[PACKET_MARK, kind as u8, low, high]);
    let is_text = matches!(kind, Kind::Stdout | Kind::Stderr);
    match (DEBUGGER.get(), uses_packets(), kind) {
        (Some(debugger), true, _) => debugger_write(&debugger.stdout, packet),
        (Some(debugger), false, Kind::Stdout) => debugger_write(&debugger.stdout, text),
        (Some(debugger), false, Kind::Stderr) => debugger_write(&debugger.stderr, text),
        (None, true, Kind::Exit) => serial::send_last(kind as u8, text),
        (None, true, _) => serial::send(kind as u8, text),
        (None, false, _) if is_text => return terminal::write(text),
        (_, false, _) => {}
    }
    if is_text && (!has_debugger() || is_screen_watched()) {
        screen::write(&packet[HEADER_SIZE..]);
    }
}

/// Sends a packet of a crash, and gives the address that the host wants to see next.
pub fn ask_for_address(kind: Kind, packet: &mut [u8]) -> Option<usize> {
    let mut address = [0; size_of::<usize>()];
    match DEBUGGER.get() {
        Some(debugger) => {
            send(kind, packet);
            debugger_read(debugger, &mut address)?;
        }
        None => _ = serial::ask(kind as u8, &packet[HEADER_SIZE..], &mut address)?,
    }
    Some(usize::from_le_bytes(address)).filter(|&address| address != 0)
}

/// Reads some input, as keys if there is no `editor`. `None` is nothing yet, and `Some(0)` the end
/// of the file. If `may_pause`, a host may wait a moment for some.
pub fn receive(
    buffer: &mut [u8; INPUT_SIZE],
    editor: Option<&mut LineEditor>,
    may_pause: bool,
) -> Option<usize> {
    let manner = if editor.is_none() { RAW_KEYS } else { 0 } | if may_pause { 0 } else { AT_ONCE };
    let mut answer = [0; 2 + INPUT_SIZE];
    let is_answered = match (DEBUGGER.get(), uses_packets()) {
        (Some(debugger), true) => {
            send(Kind::InputWanted, &mut [0, 0, 0, 0, manner]);
            let (length, input) = answer.split_at_mut(2);
            debugger_read(debugger, length).and_then(|()| {
                let length = usize::from(u16::from_le_bytes([length[0], length[1]]));
                debugger_read(debugger, input.get_mut(..length).unwrap_or_default())
            })
        }
        (None, true) => serial::ask(Kind::InputWanted as u8, &[manner], &mut answer).map(drop),
        (Some(debugger), false) => {
            return Some(semihosting::sys::read(debugger.stdin.as_fd(), buffer).unwrap_or(0));
        }
        (None, false) => return terminal::read(buffer, editor),
    };
    let [low, high, input @ ..] = &answer;
    let length = is_answered.map_or(0, |()| u16::from_le_bytes([*low, *high]).into());
    // Any greater length means that there is no input yet.
    buffer.get_mut(..length)?.copy_from_slice(&input[..length]);
    Some(length)
}

/// Tells the host how the program ended, and stops the calling core. A host on the serial line gets
/// the loader back. With no host, the last words stay on the screen.
pub fn stop(status: u8) -> ! {
    send(Kind::Exit, &mut [0, 0, 0, 0, status]);
    if has_debugger() && !is_screen_watched() {
        AArch64::new().exit(status.into());
    }
    if has_serial_host() && machine::uart().is_some() {
        machine::reset();
    }
    if !has_host() {
        _ = writeln!(Terminal, "\nbare-objc: the program ended with status {status}");
    }
    cpu::halt()
}

struct Terminal;

impl Write for Terminal {
    fn write_str(&mut self, text: &str) -> core::fmt::Result {
        terminal::write(text.as_bytes());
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

fn debugger_read(debugger: &Debugger, mut into: &mut [u8]) -> Option<()> {
    while !into.is_empty() {
        let count =
            semihosting::sys::read(debugger.stdin.as_fd(), into).ok().filter(|&it| it > 0)?;
        into = &mut into[count..];
    }
    Some(())
}
