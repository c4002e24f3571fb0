//! `bare-objc`: compiles Objective-C for bare-metal arm64 and boots it.
//!
//! Standard output belongs to the program that runs. All that this command says goes to stderr.

extern crate alloc;

mod bench;
mod build;
mod card;
mod commands;
mod distribution;
mod host;
mod inspect;
mod interrupt;
mod machine;
mod on_target;
mod overwrite;
mod symbol_table;
mod tools;
mod xctest;

use std::process::ExitCode;

/// The exit status when this command fails, as opposed to the program that it runs.
const FAILURE: u8 = 1;

fn main() -> ExitCode {
    let command = commands::parse(std::env::args_os());
    let outcome = interrupt::deferred(|| command.execute());
    ExitCode::from(outcome.unwrap_or_else(|error| {
        eprintln!("bare-objc: {error:#}");
        FAILURE
    }))
}
