//! The emulated machine, and the QEMU command that makes it.

mod monitor;
mod parts;
mod pi4;
mod rubbish;
mod run;

use std::ffi::OsString;
use std::io::Write;
use std::path::{self, Path, PathBuf};
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, OnceLock};
use std::{fs, iter};

use anyhow::{Context, Result, ensure};
use tempfile::{NamedTempFile, TempDir, TempPath};

use self::parts::Parts;
use super::{Launch, protocol};
use crate::build::Program;
use crate::tools;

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
    /// A Raspberry Pi 4B: always four Cortex-A72 cores and 2G of memory. Needs QEMU 9 or later
    Raspi4b,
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

    #[command(flatten)]
    pub parts: Parts,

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

    /// Files that QEMU needs, made on first use.
    #[arg(skip)]
    pub scratch: Arc<OnceLock<TempDir>>,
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
        if self.board == Board::Raspi4b {
            require_version_9("--board raspi4b")?;
        }
        if self.rubbish {
            let mut backend = OsString::from("memory-backend-file,id=ram,share=off,mem-path=");
            backend.push(escape(&rubbish::file(memory)?));
            backend.push(format!(",size={memory}"));
            qemu.arg("-object").arg(backend);
            machine += ",memory-backend=ram";
        }
        let cpu = if self.board == Board::Raspi4b { "cortex-a72" } else { "cortex-a53" };
        qemu.args(["-M", &machine, "-cpu", self.cpu.as_deref().unwrap_or(cpu)]);
        qemu.args(["-smp", &self.cores.unwrap_or(CORES).to_string()]);
        qemu.args(["-m", &format!("{}M", memory / MIB)]);
        qemu.args(["-nodefaults", "-serial", "null"]);
        let settings = self.parts.attach(&mut qemu, self.board)?;
        if self.icount {
            qemu.args(["-icount", "shift=0,sleep=off"]);
        }
        if let Some(Debugger { socket, .. }) = &self.debugger {
            let line = format!("socket,id=gdb,server=on,wait=off,path={}", escape(socket));
            qemu.args(["-S", "-chardev", &line, "-gdb", "chardev:gdb"]);
        } else {
            // gdb's `run` resets the machine. Any other reset ends the program.
            qemu.arg("-no-reboot");
        }
        if let Some(dtb) = &self.dtb {
            dtb.metadata().with_context(|| format!("cannot read {}", dtb.display()))?;
            qemu.arg("-dtb").arg(path::absolute(dtb)?);
        } else if self.board == Board::Raspi4b {
            qemu.arg("-dtb").arg(self.pi4_tree()?);
        }
        let words = command_line.iter().map(String::as_str).chain(settings);
        let words: String = words.flat_map(|word| [",arg=", word]).collect();
        ensure!(words.len() <= LONGEST_COMMAND_LINE, "the program's arguments exceed 120 KiB");
        qemu.args(["-semihosting-config", &format!("enable=on,target=native{words}")]);
        qemu.arg("-kernel").arg(image);
        Ok(qemu)
    }

    /// The value of `-M`, and the size of memory.
    fn machine(&self) -> Result<(String, u64)> {
        let fixed = match self.board {
            Board::Virt => None,
            Board::Raspi3b => Some(("raspi3b", 1)),
            Board::Raspi4b => Some(("raspi4b", 2)),
        };
        if let Some((name, gibibytes)) = fixed {
            ensure!(
                self.cores.is_none_or(|it| it == CORES)
                    && self.memory.is_none_or(|it| it == gibibytes * GIB),
                "{name} always has four cores and {gibibytes}G of memory: --cores and --memory are for virt"
            );
            return Ok((name.into(), gibibytes * GIB));
        }
        let el2 = if self.el2 { ",virtualization=on" } else { "" };
        let memory = self.memory.unwrap_or(if self.rubbish { 256 * MIB } else { GIB });
        Ok((format!("virt,gic-version=2{el2}"), memory))
    }

    fn pi4_tree(&self) -> Result<PathBuf> {
        let made = TempDir::with_prefix("bare-objc-tree-")?;
        fs::write(made.path().join("raspi4b.dtb"), pi4::device_tree()?)?;
        Ok(self.scratch.get_or_init(|| made).path().join("raspi4b.dtb"))
    }

    /// A line for a shell that runs the program. The files that it names are left in place.
    pub fn shell_command(self, program: &Program, launch: &Launch) -> Result<Vec<u8>> {
        let image = write_image(program)?;
        let qemu = self.command(&image, &protocol::command_line(launch))?;
        image.keep()?;
        Arc::into_inner(self.scratch).and_then(OnceLock::into_inner).map(TempDir::keep);
        let words = iter::once(qemu.get_program()).chain(qemu.get_args());
        let mut line = shlex::bytes::try_join(words.map(|word| word.as_encoded_bytes()))?;
        line.push(b'\n');
        Ok(line)
    }
}

/// QEMU has had the Pi 4, and either Pi's I²C and SPI, since then.
fn require_version_9(feature: &str) -> Result<()> {
    let output = tools::QEMU.command()?.arg("--version").output().context("cannot start QEMU")?;
    let text = String::from_utf8_lossy(&output.stdout);
    let version =
        text.split_whitespace().skip_while(|&word| word != "version").nth(1).unwrap_or("unknown");
    ensure!(
        version.split('.').next().and_then(|major| major.parse().ok()) >= Some(9_u32),
        "{feature} needs QEMU 9 or later, and this is {version}. Debian 13, Debian 12's backports \
         and Homebrew have one. {} may name it",
        tools::QEMU.variable
    );
    Ok(())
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
