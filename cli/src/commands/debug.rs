//! `bare-objc debug`

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{env, fs, thread};

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use crate::build::{BuildOptions, Program};
use crate::distribution::Distribution;
use crate::inspect::{debug_info, debugger, relay};
use crate::machine::{Board, Debugger, Launch, Machine, Qemu, parse_variable};
use crate::tools;

const MORE: &str = "\
In gdb:
  break callAlloc      Stop in the runtime, by objc4's name or by ours; `step` walks on
  run                  Start again, from before any +load
  po EXPR              An object, or the result of a send: po [person name]
  isa EXPR             Its first word, field by field
  class EXPR           Its class: size, open fast paths, superclasses
  cache EXPR           Its class's method cache

Examples:
  bare-objc debug main.m
  bare-objc debug .       In a cargo project
  bare-objc debug main.m --batch --ex 'break callAlloc' --ex continue --ex backtrace";

/// Open gdb on a program, stopped at main, with the runtime unoptimised
#[derive(clap::Args)]
#[command(after_help = MORE)]
pub struct Options {
    #[command(flatten)]
    build: BuildOptions,

    /// Have gdb run this command once it has stopped at main
    #[arg(long = "ex", value_name = "COMMAND")]
    commands: Vec<OsString>,

    /// Quit after the last --ex
    #[arg(long)]
    batch: bool,

    /// Set a variable in the program's environment, which is otherwise empty
    #[arg(long = "env", value_name = "NAME=VALUE", value_parser = parse_variable)]
    environment: Vec<(OsString, OsString)>,

    #[command(flatten)]
    qemu: Qemu,

    /// The program's arguments
    #[arg(last = true, value_name = "ARGS")]
    arguments: Vec<OsString>,
}

impl Options {
    pub fn execute(mut self) -> Result<u8> {
        let mut gdb = tools::GDB.command()?;
        self.build.variant.debug = true;
        self.build.clang.insert(0, "-g".into());
        let kept = debugger::CALLED.map(|function| format!("-Wl,--undefined={function}").into());
        self.build.clang.extend(kept);
        let program = self.build.build()?;
        let scratch = TempDir::with_prefix("bare-objc-debug-")?;
        let [socket, for_gdb] = ["qemu", "gdb"].map(|name| scratch.path().join(name));
        self.configure(&mut gdb, &program, scratch.path(), &for_gdb)?;
        relay::start(&for_gdb, &socket).context("cannot make a socket for gdb")?;

        let has_quit = Arc::new(AtomicBool::new(false));
        self.qemu.debugger = Some(Debugger { socket: socket.clone(), has_quit: has_quit.clone() });
        if self.qemu.board == Board::Virt {
            // gdb sees cores, not threads, and loses a thread that moves to another.
            self.qemu.cores.get_or_insert(1);
        }
        let argv = &program.argv(&self.arguments);
        let launch = Launch { argv, environment: &self.environment, ..Launch::default() };
        thread::scope(|scope| {
            let machine = scope.spawn(|| self.qemu.boot(&program, &launch));
            while !socket.exists() {
                if machine.is_finished() {
                    machine.join().expect("the machine's thread panicked")?;
                    bail!("QEMU ended before gdb could reach it");
                }
                thread::sleep(Duration::from_millis(5));
            }
            // SAFETY: ignoring a signal runs no code. From here on, Ctrl-C is gdb's.
            unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
            let status = gdb.status().context("cannot start gdb");
            has_quit.store(true, Relaxed);
            machine.join().expect("the machine's thread panicked")?;
            Ok(status?.code().map_or(crate::FAILURE, |code| code as u8))
        })
    }

    fn configure(
        &self,
        gdb: &mut Command,
        program: &Program,
        scratch: &Path,
        socket: &Path,
    ) -> Result<()> {
        let (elf, script) = (scratch.join(&program.name), scratch.join(debugger::SCRIPTS[0].0));
        let mut bytes = program.read_elf()?;
        let root = Distribution::locate()?.root;
        debug_info::mend(&mut bytes, &root)?;
        let elf = elf.with_added_extension("elf");
        fs::write(&elf, bytes)?;
        for (name, source) in debugger::SCRIPTS {
            fs::write(scratch.join(name), source)?;
        }
        gdb.env("PYTHONPATH", scratch);
        gdb.env("BARE_OBJC_SOCKET", socket).env("BARE_OBJC_COMMAND", env::current_exe()?);
        gdb.arg("--quiet").args(self.batch.then_some("--batch"));
        gdb.arg("--directory").arg(root).arg("--command").arg(script);
        for command in &self.commands {
            gdb.arg("--eval-command").arg(command);
        }
        gdb.env("BARE_OBJC_ABI", debugger::constants()).arg(elf);
        Ok(())
    }
}
