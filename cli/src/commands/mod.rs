//! The command line. Each subcommand is a module with its `Options` and their `execute`.

mod bench;
mod build_script;
mod completions;
mod debug;
mod doctor;
mod flash;
mod image;
mod isa;
mod layout;
mod new;
mod payload;
mod run;
mod runner;
mod test;
mod upgrade;

use std::env;
use std::ffi::OsString;

use anyhow::Result;
use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};

use crate::build::gather_clang_options;

const EXAMPLES: &str = "\
Examples:
  bare-objc run                        Walk through alloc
  bare-objc run main.m Person.m        Compile, link and boot under QEMU
  bare-objc run --trace alloc main.m   Explain each allocation as it happens
  bare-objc run -O2 src/ -- one two    Build a folder, and pass two arguments
  bare-objc test Sources Tests         Run XCTest tests";

/// Runs Objective-C on bare-metal arm64, under QEMU or on a Raspberry Pi
#[derive(Parser)]
#[command(name = "bare-objc", version, after_help = EXAMPLES, args_override_self = true)]
pub enum Command {
    Run(run::Options),
    Test(test::Options),
    Layout(layout::Options),
    Isa(isa::Options),
    Debug(debug::Options),
    Image(image::Options),
    Flash(flash::Options),
    Runner(runner::Options),
    New(new::Options),
    Upgrade(upgrade::Options),
    Doctor(doctor::Options),
    Completions(completions::Options),
    BuildScript(build_script::Options),
    Bench(bench::Options),
}

impl Command {
    /// Returns the exit status.
    pub fn execute(self) -> Result<u8> {
        match self {
            Self::Run(options) => options.execute(),
            Self::Test(options) => options.execute(),
            Self::Layout(options) => options.execute(),
            Self::Isa(options) => options.execute(),
            Self::Debug(options) => options.execute(),
            Self::Image(options) => options.execute(),
            Self::Flash(options) => options.execute(),
            Self::Runner(options) => options.execute(),
            Self::New(options) => options.execute(),
            Self::Upgrade(options) => options.execute(),
            Self::Doctor(options) => options.execute(),
            Self::Completions(options) => options.execute(),
            Self::BuildScript(options) => options.execute(),
            Self::Bench(options) => options.execute(),
        }
    }
}

pub fn parse(words: impl Iterator<Item = OsString>) -> Command {
    let mut words: Vec<_> = words.collect();
    // Cargo's runner and the test harnesses leave no other way to choose a machine.
    if words.get(1).is_some_and(|word| word == "run" || word == "test" || word == "runner") {
        let options = env::var("BARE_OBJC_OPTIONS").unwrap_or_default();
        let Some(options) = shlex::split(&options) else {
            let message = "BARE_OBJC_OPTIONS has an unclosed quote";
            Command::command().error(ErrorKind::InvalidValue, message).exit();
        };
        words.splice(2..2, options.into_iter().map(OsString::from));
    }
    if words.get(1).is_some_and(takes_clang_options) {
        words = gather_clang_options(words);
    }
    Command::parse_from(words)
}

fn takes_clang_options(subcommand: &OsString) -> bool {
    Command::command()
        .find_subcommand(subcommand)
        .is_some_and(|it| it.get_arguments().any(|argument| argument.get_id() == "clang"))
}
