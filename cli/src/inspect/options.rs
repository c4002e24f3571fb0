//! The options of `run` that need the runtime's inspect build.

use std::ffi::OsString;

use anyhow::{Result, ensure};
use bare_objc_abi::loaded;
use object::{File, Object};

use crate::build::{BuildOptions, Program};

/// Only the inspect build has this symbol.
const INSPECT_MARK: &str = "bare_objc_traces_sends";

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
    /// Categories, realising, +load and +initialize
    Load,
    /// Each method cache's fills, growth and flushes
    Cache,
    /// Weak references: stored, loaded, ended and cleared
    Weak,
    /// Autorelease pools, and the objects that skip them
    Pool,
    /// Blocks and __block variables, on their way to the heap
    Block,
    /// Key-value observing and notifications
    Observe,
    /// Dispatch queues, run loops and timers
    Queue,
    /// Every topic
    All,
}

impl Topic {
    fn bits(self) -> u16 {
        match self {
            Self::Alloc => loaded::Topic::Alloc.bit(),
            Self::Send => loaded::Topic::Send.bit(),
            Self::Retain => loaded::Topic::Retain.bit(),
            Self::Dealloc => loaded::Topic::Dealloc.bit(),
            Self::Load => loaded::Topic::Load.bit(),
            Self::Cache => loaded::Topic::Cache.bit(),
            Self::Weak => loaded::Topic::Weak.bit(),
            Self::Pool => loaded::Topic::Pool.bit(),
            Self::Block => loaded::Topic::Block.bit(),
            Self::Observe => loaded::Topic::Observe.bit(),
            Self::Queue => loaded::Topic::Queue.bit(),
            Self::All => u16::MAX,
        }
    }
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
    pub fn is_on(&self) -> bool {
        !self.trace.is_empty() || self.check
    }

    pub fn build(&self, options: &BuildOptions) -> Result<Program> {
        if !self.is_on() {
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
            "{} was built without --trace or --check: name its source files or its project instead",
            program.elf.display()
        );
        Ok(program)
    }

    /// What the kernel reads its orders from.
    pub fn variables(&self) -> Vec<(OsString, OsString)> {
        let topics = self.trace.iter().fold(0, |all, topic| all | topic.bits());
        let variables = [
            (topics != 0).then(|| ("BARE_TRACE", topics.to_string())),
            (!self.class.is_empty()).then(|| ("BARE_TRACE_CLASSES", self.class.join(","))),
            self.check.then(|| ("BARE_CHECK", "1".into())),
        ];
        variables.into_iter().flatten().map(|(name, value)| (name.into(), value.into())).collect()
    }
}
