//! Boots a program on a board whose card holds the serial loader.

mod line;
mod packets;
mod transfer;

use std::io::BufReader;
use std::mem;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Context, Result, anyhow, bail, ensure};

use self::line::Line;
use self::packets::{Answers, Exchange, Packets};
use super::{Ending, Launch, Machine, Qemu, protocol};
use crate::build::Program;
use crate::interrupt;

/// The choice between a real board and an emulated one.
#[derive(clap::Args, Clone, Debug, Default)]
pub struct SerialOptions {
    /// Run on the Raspberry Pi at this serial port, after `bare-objc flash --loader`
    #[arg(long, value_name = "DEVICE", conflicts_with_all = ["board", "cores", "memory", "card", "devices", "screen", "screenshot"])]
    serial: Option<String>,
}

impl SerialOptions {
    /// The board at the serial port if one was named, or else `qemu`.
    pub fn or(self, qemu: Qemu) -> Result<Arc<dyn Machine>> {
        let Some(device) = self.serial else { return Ok(Arc::new(qemu)) };
        let line = Line::open(&device).with_context(|| format!("cannot open {device}"))?;
        let line = Mutex::new(BufReader::new(line));
        Ok(Arc::new(Board { device, line, failure: OnceLock::new() }))
    }
}

struct Board {
    device: String,
    line: Mutex<BufReader<Line>>,
    /// Why the loader could not be reached, so that a suite of tests waits for it only once.
    failure: OnceLock<String>,
}

impl Machine for Board {
    fn boot(&self, program: &Program, launch: &Launch) -> Result<Ending> {
        let mut words = protocol::command_line(launch);
        words.push(protocol::USE_PACKETS.into());
        // A Pi has no clock that runs while it is off.
        words.push(format!("BARE_EPOCH={}", std::time::UNIX_EPOCH.elapsed()?.as_secs()));
        let command_line = protocol::embeddable(&words)?;

        let line = &mut *self.line.lock().map_err(|_| anyhow!("an earlier run panicked"))?;
        if let Some(failure) = self.failure.get() {
            bail!("{failure}");
        }
        if let Err(error) = transfer::send(line, &program.image()?, &command_line) {
            bail!("{}", self.failure.get_or_init(|| format!("{}: {error:#}", self.device)));
        }

        line.get_mut().deadline = launch.timeout.map(|limit| Instant::now() + limit);
        launch.watchdog.restart();
        line.get_mut().watchdog = launch.watchdog.clone();
        let exchange = Exchange::new(line.get_ref().writer()?);
        let packets = BufReader::new(Packets::new(&mut *line, &exchange));
        let outcome = protocol::relay(program, launch, packets, Answers(&exchange));
        let exceeded = mem::take(&mut line.get_mut().watchdog).exceeded();
        if let Ok(Some(status)) = outcome {
            let lost = exchange.borrow().lost;
            ensure!(
                lost == 0,
                "the program ended with status {status}, but {lost} of its packets were damaged. Check the wiring"
            );
            return Ok(Ending::Exited(status));
        }
        // Nobody is listening to the program any more. If this fails, so will the next run.
        _ = transfer::recall(line);
        interrupt::check()?;
        match (outcome, exceeded.or(launch.timeout)) {
            (Ok(_), Some(limit)) => Ok(Ending::TimedOut(limit)),
            (Ok(_), None) => bail!("the program ended with no status"),
            (Err(error), timeout) => Ending::after(&error, timeout)
                .ok_or(error.context(format!("lost touch with {}", self.device))),
        }
    }

    fn capacity(&self) -> usize {
        1
    }
}
