//! Answers a program's requests for input from this command's own.

use std::fs::File;
use std::io::{self, Read};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, AsRawFd};

use super::outlet::is_ready;

/// The bits of the one byte in a request.
const RAW_KEYS: u8 = 1;
const AT_ONCE: u8 = 2;

/// An answer is a 16-bit length, zero at end of file, and that many bytes.
const LONGEST_INPUT: usize = 1024;
const NO_INPUT_YET: u16 = 0xffff;
/// The whole machine stands still while it waits for an answer.
const PATIENCE_MS: i32 = 20;

pub struct Input {
    stdin: File,
    /// How the terminal was, while it passes keys one by one.
    usual: Option<libc::termios>,
}

impl Input {
    pub fn new() -> io::Result<Self> {
        Ok(Self { stdin: io::stdin().as_fd().try_clone_to_owned()?.into(), usual: None })
    }

    pub fn answer(&mut self, request: &[u8]) -> io::Result<Vec<u8>> {
        let manner = request.first().copied().unwrap_or(0);
        self.set_raw(manner & RAW_KEYS != 0);
        if !is_ready(&self.stdin, libc::POLLIN, if manner & AT_ONCE != 0 { 0 } else { PATIENCE_MS })
        {
            return Ok(NO_INPUT_YET.to_le_bytes().into());
        }
        let mut input = [0; LONGEST_INPUT];
        let length = self.stdin.read(&mut input)?;
        Ok([&(length as u16).to_le_bytes(), &input[..length]].concat())
    }

    /// Does nothing if the input is no terminal. Ctrl-C still ends the run.
    fn set_raw(&mut self, is_raw: bool) {
        if is_raw == self.usual.is_some() {
            return;
        }
        let settings = self.usual.take().or_else(|| {
            let mut raw = *self.usual.insert(terminal_settings(&self.stdin)?);
            raw.c_lflag &= !(libc::ICANON | libc::ECHO);
            raw.c_iflag &= !libc::ICRNL;
            (raw.c_cc[libc::VMIN], raw.c_cc[libc::VTIME]) = (1, 0);
            Some(raw)
        });
        // SAFETY: the file is open, and the call only reads the settings.
        settings.map(|it| unsafe { libc::tcsetattr(self.stdin.as_raw_fd(), libc::TCSANOW, &it) });
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.set_raw(false);
    }
}

fn terminal_settings(file: &File) -> Option<libc::termios> {
    let mut settings = MaybeUninit::zeroed();
    // SAFETY: the file is open, there is room for the settings, and zeroes are a valid `termios`.
    unsafe {
        (libc::tcgetattr(file.as_raw_fd(), settings.as_mut_ptr()) == 0)
            .then(|| settings.assume_init())
    }
}
