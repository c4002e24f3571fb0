//! Boots a program under QEMU.

use std::ffi::OsString;
use std::io::{self, BufReader, Write};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{self, Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};
use std::{iter, thread};

use anyhow::{Context, Result, bail, ensure};
use tempfile::{NamedTempFile, TempPath};

use super::{Ending, Launch, Machine, protocol, rubbish};
use crate::build::Program;
use crate::{interrupt, tools};

const MIB: u64 = 1 << 20;
const GIB: u64 = 1 << 30;
const LEAST_MEMORY: u64 = 16 * MIB;
const MOST_MEMORY: u64 = 16 * GIB;
/// As on every Raspberry Pi that we support.
const CORES: u8 = 4;
/// Linux passes no word longer than 128 KiB, and all the arguments are in one of QEMU's.
const LONGEST_COMMAND_LINE: usize = 120 << 10;

#[derive(clap::ValueEnum, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Board {
    /// QEMU's generic machine
    #[default]
    Virt,
    /// A Raspberry Pi 3B: always four Cortex-A53 cores and 1G of memory
    Raspi3b,
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "The emulated machine")]
pub struct Qemu {
    /// The machine to emulate
    #[arg(long, value_enum, default_value_t)]
    pub board: Board,

    /// How many cores it has [default: 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=CORES.into()))]
    pub cores: Option<u8>,

    /// How much memory it has, such as 64M or 2G [default: 1G]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    pub memory: Option<u64>,

    /// QEMU's name for the processor
    #[arg(long, hide = true)]
    pub cpu: Option<String>,

    /// Enter the kernel at EL2, as a Raspberry Pi does
    #[arg(long, hide = true)]
    pub el2: bool,

    /// The device tree to pass
    #[arg(long, hide = true)]
    pub dtb: Option<PathBuf>,

    /// Make one instruction take one nanosecond, so that every run is the same
    #[arg(long, hide = true)]
    pub icount: bool,

    /// Fill memory with rubbish first. Memory then defaults to 256M
    #[arg(long, hide = true)]
    pub rubbish: bool,

    #[arg(skip)]
    pub debugger: Option<Debugger>,
}

/// The machine waits for gdb to connect, and ends when gdb does.
#[derive(Clone, Debug)]
pub struct Debugger {
    pub socket: PathBuf,
    pub has_quit: Arc<AtomicBool>,
}

impl Qemu {
    /// The command that boots `image`, with plain text on its standard streams.
    pub fn command(&self, image: &Path, command_line: &[String]) -> Result<Command> {
        let mut qemu = tools::QEMU.command()?;
        let (mut machine, memory) = self.machine()?;
        if self.rubbish {
            let mut backend = OsString::from("memory-backend-file,id=ram,share=off,mem-path=");
            backend.push(escape(&rubbish::file(memory)?));
            backend.push(format!(",size={memory}"));
            qemu.arg("-object").arg(backend);
            machine += ",memory-backend=ram";
        }
        qemu.args(["-M", &machine, "-cpu", self.cpu.as_deref().unwrap_or("cortex-a53")]);
        qemu.args(["-smp", &self.cores.unwrap_or(CORES).to_string()]);
        qemu.args(["-m", &format!("{}M", memory / MIB)]);
        qemu.args(["-nodefaults", "-no-reboot", "-display", "none", "-serial", "null"]);
        if self.icount {
            qemu.args(["-icount", "shift=0,sleep=off"]);
        }
        if let Some(Debugger { socket, .. }) = &self.debugger {
            let line = format!("socket,id=gdb,server=on,wait=off,path={}", escape(socket));
            qemu.args(["-S", "-chardev", &line, "-gdb", "chardev:gdb"]);
        }
        if let Some(dtb) = &self.dtb {
            dtb.metadata().with_context(|| format!("cannot read {}", dtb.display()))?;
            qemu.arg("-dtb").arg(path::absolute(dtb)?);
        }
        let words: String = command_line.iter().flat_map(|word| [",arg=", word]).collect();
        ensure!(words.len() <= LONGEST_COMMAND_LINE, "the program's arguments exceed 120 KiB");
        qemu.args(["-semihosting-config", &format!("enable=on,target=native{words}")]);
        qemu.arg("-kernel").arg(image);
        Ok(qemu)
    }

    /// The value of `-M`, and the size of memory.
    fn machine(&self) -> Result<(String, u64)> {
        if self.board == Board::Raspi3b {
            ensure!(
                self.cores.is_none_or(|it| it == CORES) && self.memory.is_none_or(|it| it == GIB),
                "raspi3b always has four cores and 1G of memory: --cores and --memory are for virt"
            );
            return Ok(("raspi3b".into(), GIB));
        }
        let el2 = if self.el2 { ",virtualization=on" } else { "" };
        let memory = self.memory.unwrap_or(if self.rubbish { 256 * MIB } else { GIB });
        Ok((format!("virt,gic-version=2{el2}"), memory))
    }

    /// A line for a shell that runs the program. The image that it names is left in place.
    pub fn shell_command(&self, program: &Program, launch: &Launch) -> Result<Vec<u8>> {
        let image = write_image(program)?;
        let qemu = self.command(&image, &protocol::command_line(launch))?;
        image.keep()?;
        let words = iter::once(qemu.get_program()).chain(qemu.get_args());
        let mut line = shlex::bytes::try_join(words.map(|word| word.as_encoded_bytes()))?;
        line.push(b'\n');
        Ok(line)
    }
}

impl Machine for Qemu {
    fn boot(&self, program: &Program, launch: &Launch) -> Result<Ending> {
        let image = write_image(program)?;
        let mut command_line = protocol::command_line(launch);
        command_line.push(protocol::USE_PACKETS.into());
        let mut qemu = self.command(&image, &command_line)?;
        // In a group of its own, so that Ctrl-C reaches only us and QEMU has nothing to say of it.
        qemu.stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut child =
            interrupt::bind_to_parent(&mut qemu).spawn().context("cannot start QEMU")?;
        let mut packets = BufReader::new(child.stdout.take().context("QEMU has no stdout")?);
        let answers = child.stdin.take().context("QEMU has no stdin")?;
        thread::scope(|scope| {
            let (sender, relayed) = mpsc::channel();
            scope.spawn(move || {
                // QEMU closes its output only by exiting, and its status is the one that counts.
                let outcome = protocol::relay(program, launch, &mut packets, answers)
                    .and_then(|_| Ok(io::copy(&mut packets, &mut io::sink()).map(drop)?));
                _ = sender.send(outcome);
            });
            let ending = supervise(&mut child, &relayed, launch.timeout, self.debugger.as_ref());
            child.kill()?;
            child.wait()?;
            ending
        })
    }

    fn capacity(&self) -> usize {
        thread::available_parallelism().map_or(1, usize::from)
    }
}

fn supervise(
    qemu: &mut Child,
    relayed: &mpsc::Receiver<Result<()>>,
    timeout: Option<Duration>,
    debugger: Option<&Debugger>,
) -> Result<Ending> {
    let started = Instant::now();
    let outcome = loop {
        match relayed.recv_timeout(Duration::from_millis(20)) {
            Err(RecvTimeoutError::Timeout) => interrupt::check()?,
            outcome => break outcome?,
        }
        if debugger.is_some_and(|it| it.has_quit.load(Relaxed)) {
            return Ok(Ending::Exited(0));
        }
        if let Some(limit) = timeout.filter(|&limit| started.elapsed() >= limit) {
            return Ok(Ending::TimedOut(limit));
        }
    };
    if let Err(error) = outcome {
        interrupt::check()?;
        return Ending::after(&error, timeout).ok_or(error.context("cannot serve the program"));
    }
    let status = qemu.wait()?;
    match status.code() {
        Some(code) => Ok(Ending::Exited(code as u8)),
        None => bail!("QEMU was killed by signal {}", status.signal().unwrap_or_default()),
    }
}

pub fn write_image(program: &Program) -> Result<TempPath> {
    let mut file = NamedTempFile::with_prefix("bare-objc-image-")?;
    file.write_all(&program.image()?)?;
    Ok(file.into_temp_path())
}

/// In one of QEMU's lists of settings, a comma is written twice.
fn escape(path: &Path) -> String {
    path.to_string_lossy().replace(',', ",,")
}

/// Reads the value of `--memory`. A bare number is in mebibytes, as it is to QEMU.
fn parse_size(text: &str) -> Result<u64, String> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = match unit.to_ascii_uppercase().as_str() {
        "K" | "KB" | "KIB" => Some(1 << 10),
        "" | "M" | "MB" | "MIB" => Some(MIB),
        "G" | "GB" | "GIB" => Some(GIB),
        _ => None,
    };
    let bytes = scale.zip(number.trim().parse::<f64>().ok()).map(|(scale, n)| scale as f64 * n);
    let bytes = bytes.ok_or("expected a size such as 64M or 2G")? as u64;
    match bytes {
        ..LEAST_MEMORY => Err("the program, its stacks and a heap need at least 16M".into()),
        LEAST_MEMORY..=MOST_MEMORY => Ok(bytes / MIB * MIB),
        _ => Err("the kernel can use at most 16G".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_read_as_people_write_them() {
        for text in ["1536", "1536M", "1536 MiB", "1.5g", "1.5GB", "1572864K"] {
            assert_eq!(parse_size(text), Ok(1536 * MIB), "{text}");
        }
        for text in ["", "lots", "-1G", "0", "1M", "8M", "17G", "64Q", "99999999999999999999"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
