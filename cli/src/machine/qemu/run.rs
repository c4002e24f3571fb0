//! Boots a program under QEMU, and sees it to its end.

use std::io::{self, BufReader};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};

use super::monitor::Monitor;
use super::{Qemu, write_image};
use crate::build::Program;
use crate::interrupt;
use crate::machine::{Ending, Launch, Machine, protocol};

const WAIT_SLICE: Duration = Duration::from_millis(20);

impl Machine for Qemu {
    fn boot(&self, program: &Program, launch: &Launch) -> Result<Ending> {
        let image = write_image(program)?;
        let mut command_line = protocol::command_line(launch);
        command_line.push(protocol::USE_PACKETS.into());
        let mut qemu = self.command(&image, &command_line)?;
        let monitor = self.parts.needs_monitor().then(|| Monitor::attach(&mut qemu)).transpose()?;
        // In a group of its own, so that Ctrl-C reaches only us and QEMU has nothing to say of it.
        qemu.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut child =
            interrupt::bind_to_parent(&mut qemu).spawn().context("cannot start QEMU")?;
        let mut packets = BufReader::new(child.stdout.take().context("QEMU has no stdout")?);
        let answers = child.stdin.take().context("QEMU has no stdin")?;
        thread::scope(|scope| {
            let (sender, relayed) = mpsc::channel();
            scope.spawn(move || {
                let outcome =
                    protocol::relay(program, launch, &mut packets, answers).and_then(|status| {
                        if self.parts.shows_screen() {
                            return Ok(status);
                        }
                        // QEMU closes its output only by exiting, and its status is the one that counts.
                        Ok(io::copy(&mut packets, &mut io::sink()).map(|_| None)?)
                    });
                _ = sender.send(outcome);
            });
            let ending = self.attend(&mut child, monitor, &relayed, launch);
            child.kill()?;
            child.wait()?;
            ending
        })
    }

    fn capacity(&self) -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }
}

/// How the relay ended: with a status if the program has ended and QEMU has not.
type Relayed = mpsc::Receiver<Result<Option<u8>>>;

impl Qemu {
    fn attend(
        &self,
        qemu: &mut Child,
        monitor: Option<Monitor>,
        relayed: &Relayed,
        launch: &Launch,
    ) -> Result<Ending> {
        let mut session = monitor.map(|monitor| monitor.connect(qemu)).transpose()?;
        if let Some(session) = &mut session {
            self.parts.set_readings(session)?;
            if self.debugger.is_none() {
                session.resume()?;
            }
        }
        let ending = self.supervise(qemu, relayed, launch)?;
        if let Some((session, path)) = session.as_mut().zip(self.parts.screenshot.as_ref()) {
            session
                .save_screen(path)
                .with_context(|| format!("cannot write {}", path.display()))?;
        }
        if self.parts.screen && matches!(ending, Ending::Exited(_)) && qemu.try_wait()?.is_none() {
            eprintln!("bare-objc: the program has ended. Close its window, or press Ctrl-C");
            while qemu.try_wait()?.is_none() {
                interrupt::check()?;
                thread::sleep(WAIT_SLICE);
            }
        }
        Ok(ending)
    }

    fn supervise(&self, qemu: &mut Child, relayed: &Relayed, launch: &Launch) -> Result<Ending> {
        let started = Instant::now();
        launch.watchdog.restart();
        let outcome = loop {
            match relayed.recv_timeout(WAIT_SLICE) {
                Err(RecvTimeoutError::Timeout) => interrupt::check()?,
                outcome => break outcome?,
            }
            if self.debugger.as_ref().is_some_and(|it| it.has_quit.load(Relaxed)) {
                return Ok(Ending::Exited(0));
            }
            let passed = launch.timeout.filter(|&limit| started.elapsed() >= limit);
            if let Some(limit) = passed.or(launch.watchdog.exceeded()) {
                return Ok(Ending::TimedOut(limit));
            }
        };
        match outcome {
            Ok(Some(status)) => Ok(Ending::Exited(status)),
            Ok(None) => {
                let status = qemu.wait()?;
                match status.code() {
                    Some(code) => Ok(Ending::Exited(code as u8)),
                    None => {
                        bail!("QEMU was killed by signal {}", status.signal().unwrap_or_default())
                    }
                }
            }
            Err(error) => {
                interrupt::check()?;
                Ending::after(&error, launch.timeout)
                    .ok_or(error.context("cannot serve the program"))
            }
        }
    }
}
