//! Counts the instructions that a workload executes.
//!
//! A workload calls `bench_counter` before and after each row, then prints
//! `row NAME OPERATIONS NANOSECONDS_PER_OPERATION`, with ` WRONG` after it if a result was wrong.

pub mod catalogue;
pub mod chart;
pub mod figures;
mod listing;
pub mod profile;
pub mod size;
mod trace;

use std::io::{Read, Seek};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use self::figures::Figure;
use self::listing::Listing;
use self::trace::Counts;
use crate::build::Program;
use crate::machine::{Ending, Launch, Machine, Qemu};

/// Tracing is some hundred times slower than running. Rows past this many instructions in all
/// are counted by the emulator's clock alone, which cannot tell atomics from the rest.
const TRACE_BUDGET: f64 = 30e6;

const TIMEOUT: Duration = Duration::from_secs(600);

/// A row as the workload reports it when one instruction takes one nanosecond.
struct Row {
    name: String,
    operations: f64,
    instructions: f64,
}

pub struct Workload {
    name: String,
    program: Program,
    rows: Vec<Row>,
}

impl Workload {
    /// Runs the program once, to check its results and learn its rows.
    pub fn new(name: &str, program: Program) -> Result<Self> {
        let mut transcript = tempfile::tempfile()?;
        let launch = Launch {
            argv: &program.argv(&[]),
            timeout: Some(TIMEOUT),
            transcript: Some(&transcript),
            ..Launch::default()
        };
        let ending = Qemu { icount: true, ..one_core() }.boot(&program, &launch)?;
        let mut output = String::new();
        transcript.rewind()?;
        transcript.read_to_string(&mut output)?;
        let rows: Vec<Row> = output.lines().filter_map(Row::parse).collect();
        ensure!(
            ending == Ending::Exited(0) && !output.contains("WRONG") && !rows.is_empty(),
            "the workload {} failed ({ending:?}):\n{output}",
            program.name
        );
        Ok(Self { name: name.into(), program, rows })
    }

    pub fn figures(&self) -> Result<Vec<Figure>> {
        let mut total = 0.0;
        let affordable = self.rows.iter().take_while(|row| {
            total += row.operations * row.instructions;
            total <= TRACE_BUDGET
        });
        let listing = Listing::of(&self.program)?;
        let traced = trace::rows(&self.program, &listing, affordable.count())?;
        let mut figures = self.by_the_clock();
        for ((figure, row), counts) in figures.iter_mut().zip(&self.rows).zip(&traced) {
            figure.instructions = row.cost(counts, |_| true);
            figure.atomics = Some(row.cost(counts, |at| listing.synchronises(at)));
            row.confirm(figure.instructions)?;
        }
        Ok(figures)
    }

    /// The figures as the workload reported them, with no atomics.
    pub fn by_the_clock(&self) -> Vec<Figure> {
        let figure = |row: &Row| Figure {
            workload: self.name.clone(),
            row: row.name.clone(),
            instructions: row.instructions,
            atomics: None,
        };
        self.rows.iter().map(figure).collect()
    }

    /// Where the named row's instructions go, if this workload has such a row.
    pub fn profile(&self, name: &str) -> Result<Option<String>> {
        let Some(at) = self.rows.iter().position(|row| row.name == name) else { return Ok(None) };
        let listing = Listing::of(&self.program)?;
        let counts = trace::rows(&self.program, &listing, at + 1)?.pop().context("no trace")?;
        profile::render(&self.program, &listing, &counts, self.rows[at].operations).map(Some)
    }
}

impl Row {
    fn parse(line: &str) -> Option<Self> {
        let ["row", name, operations, cost] = line.split(' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        Some(Self {
            name: name.into(),
            operations: operations.parse().ok()?,
            instructions: cost.parse().ok()?,
        })
    }

    /// How many instructions at the chosen addresses one operation executes.
    fn cost(&self, counts: &Counts, chosen: impl Fn(u64) -> bool) -> f64 {
        let total: u64 = counts.iter().filter(|(at, _)| chosen(**at)).map(|(_, n)| n).sum();
        total as f64 / self.operations
    }

    /// The trace and the clock are separate measures, and each checks the other.
    fn confirm(&self, traced: f64) -> Result<()> {
        // The clock ticks once in 16 instructions, and is printed to one decimal place.
        let slack = 32.0 / self.operations + 0.1 + traced / 100.0;
        ensure!(
            (traced - self.instructions).abs() <= slack,
            "{}: the trace has {traced:.1} instructions, but the clock says {}",
            self.name,
            self.instructions
        );
        Ok(())
    }
}

fn one_core() -> Qemu {
    Qemu { cores: Some(1), ..Qemu::default() }
}
