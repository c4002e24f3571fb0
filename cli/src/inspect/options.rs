//! The options of `run` that need the runtime's inspect build.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use object::{File, Object};

use crate::build::{BuildOptions, Program};

/// Only the inspect build has this symbol.
const INSPECT_MARK: &str = "bare_objc_traces_sends";

/// A topic's bit in `BARE_TRACE` is its place here.
#[derive(clap::ValueEnum, Clone, Copy, Debug)]
enum Topic {
    /// The route that each allocation takes, its size, its block and its isa
    Alloc,
    /// Each message: a cache hit or miss, resolving, forwarding
    Send,
    /// Each retain, release and autorelease
    Retain,
    /// Each step from the last release to the free
    Dealloc,
    /// All four
    All,
}

#[derive(clap::Args, Debug)]
#[command(next_help_heading = "Seeing inside")]
pub struct Watch {
    /// Explain what the runtime does, on standard error; for example, --trace alloc,dealloc
    #[arg(long, value_name = "TOPICS", value_delimiter = ',')]
    trace: Vec<Topic>,

    /// Trace only these classes, and not their subclasses
    #[arg(long, value_name = "NAME", value_delimiter = ',', requires = "trace")]
    class: Vec<String>,

    /// Stop at a use after free, a double free or an overrun; list leaks and retain cycles at exit
    #[arg(long)]
    check: bool,
}

impl Watch {
    pub fn build(&self, options: &BuildOptions) -> Result<Program> {
        if self.trace.is_empty() && !self.check {
            return options.build();
        }
        let mut options = options.clone();
        options.variant.inspect = true;
        // An event finds the program's line through these two.
        options.clang.push("-fno-omit-frame-pointer".into());
        options.clang.retain(|option| option != "-g0");
        let program = options.build()?;
        ensure!(
            File::parse(&*program.read_elf()?)?.symbol_by_name(INSPECT_MARK).is_some(),
            "{} was built without --trace or --check: name its source files instead",
            program.elf.display()
        );
        Ok(program)
    }

    /// What the kernel reads its orders from.
    pub fn variables(&self) -> Vec<(OsString, OsString)> {
        let bits = |topic: &Topic| match topic {
            Topic::All => (1 << Topic::All as u8) - 1,
            &topic => 1 << topic as u8,
        };
        let topics: u8 = self.trace.iter().map(bits).fold(0, |all, one| all | one);
        let variables = [
            (topics != 0).then(|| ("BARE_TRACE", topics.to_string())),
            (!self.class.is_empty()).then(|| ("BARE_TRACE_CLASSES", self.class.join(","))),
            self.check.then(|| ("BARE_CHECK", "1".into())),
        ];
        variables.into_iter().flatten().map(|(name, value)| (name.into(), value.into())).collect()
    }
}
