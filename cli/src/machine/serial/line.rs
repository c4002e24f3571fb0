//! A serial port whose reads heed a deadline and Ctrl-C.

use std::io::{self, ErrorKind, Read, Write};
use std::time::{Duration, Instant};

use anyhow::Result;
use serialport::{ClearBuffer, SerialPort};

use crate::interrupt;
use crate::machine::Watchdog;

/// The rate of greetings, and of a running program.
pub const BAUD: u32 = 115_200;
const READ_SLICE: Duration = Duration::from_millis(20);
/// Longer than the wire needs for all that the system may have queued.
const WRITE_PATIENCE: Duration = Duration::from_secs(10);

pub struct Line {
    port: Box<dyn SerialPort>,
    baud: u32,
    /// When reads begin to report the end of the file.
    pub deadline: Option<Instant>,
    /// They also do once this has run out.
    pub watchdog: Watchdog,
}

impl Line {
    pub fn open(device: &str) -> Result<Self> {
        let port = serialport::new(device, BAUD).timeout(READ_SLICE).open()?;
        port.clear(ClearBuffer::Input)?;
        Ok(Self { port, baud: BAUD, deadline: None, watchdog: Watchdog::default() })
    }

    pub fn writer(&self) -> Result<impl Write + use<>> {
        let mut port = self.port.try_clone()?;
        port.set_timeout(WRITE_PATIENCE)?;
        Ok(port)
    }

    pub fn baud(&self) -> u32 {
        self.baud
    }

    pub fn set_baud(&mut self, baud: u32) -> Result<()> {
        self.port.set_baud_rate(baud)?;
        self.baud = baud;
        Ok(())
    }

    /// How long the wire takes over this many bytes, at ten bits each.
    pub fn time_for(&self, bytes: usize) -> Duration {
        Duration::from_secs(10 * bytes as u64) / self.baud
    }
}

impl Read for Line {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.deadline.is_none_or(|deadline| Instant::now() < deadline)
            && self.watchdog.exceeded().is_none()
        {
            interrupt::check().map_err(io::Error::other)?;
            match self.port.read(buffer) {
                Err(error)
                    if matches!(error.kind(), ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
                // Not passed on as it is, since a broken pipe would be taken for a closed stdout.
                Ok(0) | Err(_) => return Err(io::Error::other("the port has been disconnected")),
                Ok(length) => return Ok(length),
            }
        }
        Ok(0)
    }
}
