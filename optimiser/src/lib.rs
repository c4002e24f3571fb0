//! Optimises a whole Objective-C program, as LLVM IR text. `docs/optimiser.md` gives the design.
//!
//! 1. [`Program::parse`] reads the IR of all the files, merged and not yet optimised.
//! 2. [`Program::bind`] surveys what the program can do at run time, and makes direct calls of its
//!    sends. LLVM then optimises the result.
//! 3. [`Bound::lower`] cancels retains against releases, and inlines the runtime's fast paths for
//!    what is left. LLVM then optimises that, and compiles it.
//!
//! A module uses only those that are listed before it.
#![forbid(unsafe_code)]

mod ir;

mod library;

mod classes;
mod locals;
mod program;

mod survey;

mod fast_paths;
mod glue;

mod bind;

mod lower;

use std::fmt;

pub use self::bind::BODY_SUFFIX;
use self::classes::Classes;
pub use self::fast_paths::FastPaths;
pub use self::glue::PREFIX as GLUE_PREFIX;
use self::ir::Module;
pub use self::ir::scan::escape;
pub use self::library::{Library, LibraryClass, Needs};
pub use self::program::Program;
use self::survey::{Surveyor, names};

/// Why the optimiser cannot take a program.
#[derive(Debug)]
pub struct Declined(String);

/// What to take a program to do, whatever the survey finds.
#[derive(Clone, Copy, Debug, Default)]
pub struct Assumptions {
    pub threads: bool,
    /// That it may edit any method, and give any object any class.
    pub open_world: bool,
}

/// Something in the program that cost it a fact.
#[derive(Debug)]
pub struct Finding {
    /// `file:line`.
    pub place: Option<String>,
    /// The function, selector or method.
    pub cause: String,
    pub effect: String,
}

/// A program whose sends are bound.
pub struct Bound {
    /// Its IR, for LLVM to optimise.
    pub text: String,
    pub sends: usize,
    pub bound_sends: usize,
    pub findings: Vec<Finding>,
    facts: lower::Facts,
}

impl Program {
    /// The names that it asks the library for. `foreign` need only describe its other files.
    pub fn needs(&self, foreign: &Library) -> Needs {
        survey::needs(self, foreign)
    }

    pub fn bind(
        self,
        library: &Library,
        fast_paths: &FastPaths,
        assumptions: Assumptions,
    ) -> Result<Bound, Declined> {
        if let Some(own) =
            self.module.functions.iter().find(|it| names::REPLACED.contains(&&*it.name))
        {
            return Err(Declined(format!("the program defines its own {}", &own.name[1..])));
        }
        let mut classes = Classes::read(&self.module, library);
        classes.is_incomplete |= survey::adopts_classes(&self);
        classes.number(&self.module);
        let survey = Surveyor::new(&self, &classes, library).survey(assumptions);

        let bind::Outcome { mut module, sends, bound_sends } = bind::bind(self, &classes, &survey);
        fast_paths.add_to(&mut module, survey.is_solo);
        let text = module.to_string();
        let facts = lower::Facts {
            is_solo: survey.is_solo,
            counts_plainly: survey.counts_plainly,
            counts_plainly_by_hand: survey.counts_plainly_by_hand,
            has_tagged_pointers: survey.has_tagged_pointers,
            has_numbers: !classes.numbered.is_empty(),
        };
        let text = if survey.counts_plainly { bind::hide_retains(&text) } else { text };
        Ok(Bound { text, sends, bound_sends, findings: survey.findings, facts })
    }
}

impl Bound {
    /// `optimised` is what LLVM made of [`text`](Self::text).
    pub fn lower(&self, optimised: &str, fast_paths: &FastPaths) -> Result<String, Declined> {
        let mut module = Module::parse(optimised, ".l")?;
        lower::lower(&mut module, self.facts);
        fast_paths.add_to(&mut module, self.facts.is_solo);
        Ok(module.to_string())
    }
}

impl fmt::Display for Declined {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Declined {}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.place.iter().try_for_each(|place| write!(f, "{place}: "))?;
        write!(f, "{}: {}", self.cause, self.effect)
    }
}
