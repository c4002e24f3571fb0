//! `bare-objc test`

use std::ffi::OsString;
use std::time::Duration;

use anyhow::Result;

use crate::build::BuildOptions;
use crate::inspect::Watch;
use crate::machine::{Qemu, SerialOptions, parse_seconds, parse_variable};
use crate::xctest;

const MORE: &str = "\
It takes clang's options as `run` does. With no file, it builds the current folder.

Examples:
  bare-objc test Sources Tests             Run every test
  bare-objc test --filter ParserTests      Run one class
  bare-objc test --check App.xcodeproj     Look for memory errors and leaks meanwhile";

/// Build sources with XCTest and run their tests; exits with 1 if one fails
#[derive(clap::Args)]
#[command(after_help = MORE)]
pub struct Options {
    #[command(flatten)]
    build: BuildOptions,

    /// Run only the tests whose Class/method contains this
    #[arg(long = "filter", value_name = "TEXT")]
    filters: Vec<String>,

    /// Leave out the tests whose Class/method contains this
    #[arg(long = "skip", value_name = "TEXT")]
    skips: Vec<String>,

    /// Fail a test that is still running after this long
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds, default_value = "60")]
    timeout: Duration,

    /// Set a variable in the tests' environment, which is otherwise empty
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = parse_variable)]
    environment: Vec<(OsString, OsString)>,

    #[command(flatten)]
    serial: SerialOptions,

    #[command(flatten)]
    watch: Watch,

    #[command(flatten)]
    qemu: Qemu,
}

impl Options {
    pub fn execute(mut self) -> Result<u8> {
        if self.build.files.is_empty() {
            self.build.files.push(".".into());
        }
        self.build.project.is_testing = true;
        // XCTest's `__wrap_main` runs, whether or not the sources have a `main`.
        self.build.clang.push("-Wl,--wrap=main".into());
        let run = xctest::Run {
            program: &self.watch.build(&self.build)?,
            machine: &*self.serial.or(self.qemu)?,
            environment: [self.environment, self.watch.variables()].concat(),
            timeout: self.timeout,
            filters: &self.filters,
            skips: &self.skips,
        };
        Ok(u8::from(!run.execute()?))
    }
}
