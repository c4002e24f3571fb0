//! `bare-objc run`

use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::build::{BuildOptions, Program, is_elf};
use crate::inspect::Watch;
use crate::machine::{Launch, Qemu, SerialOptions, parse_seconds, parse_variable, protocol};

const MORE: &str = "\
clang's options:
  -O -g -I -D -U -W -f -m -std and -include go to clang. ARC is on, but for --no-arc.

Examples:
  bare-objc run                            Walk through alloc
  bare-objc run --trace alloc main.m       Explain each allocation as it happens
  bare-objc run --check main.m             Look for memory errors and leaks
  bare-objc run --no-arc src/old src       Count references by hand in one folder
  bare-objc run App.xcodeproj              Build an Xcode project's program
  bare-objc run -O2 src/ -- one 'two 2'    Build a folder, and pass two arguments
  bare-objc run --board raspi3b main.m     Boot an emulated Raspberry Pi 3
  bare-objc run --board raspi4b --card card.img --screenshot out.png kernel8.img";

/// Compile, link and boot a program; its output and exit status become this command's
#[derive(clap::Args)]
#[command(after_help = MORE)]
pub struct Options {
    #[command(flatten)]
    build: BuildOptions,

    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,

    /// Stop the program after this long, with status 124
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    /// Set a variable in the program's environment, which is otherwise empty
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = parse_variable)]
    environment: Vec<(OsString, OsString)>,

    /// Keep the ELF file here
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,

    /// Build, then print the QEMU command instead of running it
    #[arg(long, conflicts_with_all = ["serial", "trace", "check", "screenshot"])]
    dry_run: bool,

    #[command(flatten)]
    serial: SerialOptions,

    #[command(flatten)]
    watch: Watch,

    #[command(flatten)]
    qemu: Qemu,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let program = self.watch.build(&self.build)?;
        if let Some(output) = &self.output {
            keep(&program, output).with_context(|| format!("cannot write {}", output.display()))?;
        }
        let variables = [self.environment, self.watch.variables()].concat();
        let (argv, environment) =
            &protocol::arguments_and_environment(&program, &self.arguments, &variables)?;
        let launch = Launch { argv, environment, timeout: self.timeout, ..Launch::default() };
        if self.dry_run {
            io::stdout().write_all(&self.qemu.shell_command(&program, &launch)?)?;
            return Ok(0);
        }
        Ok(self.serial.or(self.qemu)?.boot(&program, &launch)?.report())
    }
}

fn keep(program: &Program, output: &Path) -> Result<()> {
    ensure!(!program.is_flat()?, "a flat image has no ELF file to keep");
    // `-o main.m` is a slip that would cost the user a source file.
    let holds_data = output.metadata().is_ok_and(|it| it.is_file() && it.len() > 0);
    ensure!(!holds_data || is_elf(output)?, "it exists, and is not an ELF file");
    Ok(fs::write(output, program.read_elf()?)?)
}
