//! `bare-objc runner`

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};

use crate::build::{BuildOptions, Program, cargo};
use crate::inspect::Watch;
use crate::machine::{Launch, Qemu, SerialOptions, parse_seconds};
use crate::on_target;

/// Boot a program or its tests for cargo, as the `runner` in .cargo/config.toml
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  BARE_OBJC_OPTIONS='--board raspi3b' cargo test\n  BARE_OBJC_OPTIONS='--trace alloc' cargo run"
)]
pub struct Options {
    /// Stop the program, or each test without a #[timeout], after this long [tests: 60]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    timeout: Option<Duration>,

    #[command(flatten)]
    serial: SerialOptions,

    #[command(flatten)]
    watch: Watch,

    #[command(flatten)]
    qemu: Qemu,

    /// The ELF file, then its arguments; for tests, the usual filters and options
    #[arg(value_name = "ELF [ARGS]", required = true, trailing_var_arg = true)]
    command: Vec<OsString>,
}

impl Options {
    pub fn execute(mut self) -> Result<u8> {
        let (program, environment) = (self.program()?, self.watch.variables());
        let tests = on_target::discover(&program.read_elf()?)?;
        self.qemu.rubbish |= tests.is_some();
        let machine = self.serial.or(self.qemu)?;
        if let Some(tests) = tests {
            return on_target::run(
                tests,
                program,
                machine,
                &self.command,
                environment,
                self.timeout,
            );
        }
        let argv = &program.argv(&self.command[1..]);
        let launch =
            Launch { argv, environment: &environment, timeout: self.timeout, ..Launch::default() };
        Ok(machine.boot(&program, &launch)?.report())
    }

    /// What cargo built, or the same again with the runtime that can be watched.
    fn program(&self) -> Result<Program> {
        let elf = PathBuf::from(&self.command[0]);
        if !self.watch.is_on() {
            return Ok(Program::from_elf(&elf));
        }
        let project = env::var_os("CARGO_MANIFEST_DIR").context(
            "--trace and --check build the project again, so cargo must start the runner",
        )?;
        let (files, cargo) = (vec![project.into()], cargo::Selection::of(&elf));
        self.watch.build(&BuildOptions { files, cargo, ..BuildOptions::default() })
    }
}
