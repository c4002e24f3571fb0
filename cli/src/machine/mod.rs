//! Things that boot a program.

mod input;
mod log;
mod outlet;
pub mod protocol;
mod qemu;
mod serial;
mod watchdog;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

use anyhow::Result;

use self::outlet::Outlet;
pub use self::qemu::{Board, Debugger, Qemu, write_image};
pub use self::serial::SerialOptions;
pub use self::watchdog::Watchdog;
use crate::build::Program;

/// The exit status of a program that ran out of time, as timeout(1) has it.
pub const TIMED_OUT: u8 = 124;
/// How a shell reports a program whose reader went away.
const BROKEN_PIPE: u8 = 128 + libc::SIGPIPE as u8;

pub trait Machine: Send + Sync {
    /// Boots the program, and returns once it has ended.
    fn boot(&self, program: &Program, launch: &Launch) -> Result<Ending>;

    /// How many programs may run at once.
    fn capacity(&self) -> usize;
}

/// What varies between runs of one program.
#[derive(Default)]
pub struct Launch<'a> {
    pub argv: &'a [OsString],
    pub environment: &'a [(OsString, OsString)],
    pub timeout: Option<Duration>,
    /// Ends the run as `timeout` does.
    pub watchdog: Watchdog,
    /// Takes all output, and leaves the input empty. Without it, the streams are this command's.
    pub transcript: Option<&'a File>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Exited(u8),
    TimedOut(Duration),
}

impl Ending {
    /// How a run ends if relaying its output met this error, unless the error is ours.
    fn after(error: &anyhow::Error, timeout: Option<Duration>) -> Option<Self> {
        match error.downcast_ref::<io::Error>()?.kind() {
            ErrorKind::BrokenPipe => Some(Self::Exited(BROKEN_PIPE)),
            ErrorKind::TimedOut => timeout.map(Self::TimedOut),
            _ => None,
        }
    }

    /// The status for this command to exit with. Says why, if the program could not.
    pub fn report(self) -> u8 {
        match self {
            Self::Exited(status) => status,
            Self::TimedOut(limit) => {
                let line = format!(
                    "bare-objc: timed out: the program was still running after {limit:?}\n"
                );
                // Standard error may lead to a reader that has stalled.
                let stderr =
                    Outlet::new(io::stderr(), Some(Instant::now() + Duration::from_secs(1)));
                _ = stderr.and_then(|mut stderr| stderr.write_all(line.as_bytes()));
                TIMED_OUT
            }
        }
    }
}

/// Reads the value of `--timeout`.
pub fn parse_seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().and_then(|it| Duration::try_from_secs_f64(it).ok());
    seconds.filter(|it| !it.is_zero()).ok_or("expected a positive number of seconds".into())
}

/// Reads the value of `--env`.
pub fn parse_variable(text: &str) -> Result<(OsString, OsString), String> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE")?;
    Ok((name.into(), value.into()))
}
