//! An output stream whose writes heed a deadline and Ctrl-C, though its reader has stalled.

use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::time::Instant;

use crate::interrupt;

const WAIT_SLICE_MS: i32 = 20;

pub struct Outlet {
    file: File,
    deadline: Option<Instant>,
}

impl Outlet {
    pub fn new(stream: impl AsFd, deadline: Option<Instant>) -> io::Result<Self> {
        Ok(Self { file: stream.as_fd().try_clone_to_owned()?.into(), deadline })
    }
}

impl Write for Outlet {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        while !is_ready(&self.file, libc::POLLOUT, WAIT_SLICE_MS) {
            interrupt::check().map_err(io::Error::other)?;
            if self.deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                return Err(ErrorKind::TimedOut.into());
            }
        }
        // A pipe that is ready takes this much without blocking.
        self.file.write(&bytes[..bytes.len().min(libc::PIPE_BUF)])
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Waits at most this many milliseconds for one of `poll`'s events, or for an error on the file.
pub fn is_ready(file: &File, events: i16, milliseconds: i32) -> bool {
    let mut wanted = libc::pollfd { fd: file.as_raw_fd(), events, revents: 0 };
    // SAFETY: `wanted` is one initialised `pollfd`, which outlives the call.
    unsafe { libc::poll(&mut wanted, 1, milliseconds) > 0 }
}
