//! `bare-objc bench`, which `scripts/bench` runs.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};

use crate::bench::catalogue::{self, Entry, PLAIN_PROGRAMS, SINGLE_OPERATIONS};
use crate::bench::figures::{self, Figure};
use crate::bench::{Workload, chart, size};
use crate::distribution::Distribution;

const PEERS: &str = "bench/peers";
const RECORD: &str = "bench/recorded.tsv";
const CHART: &str = "docs/bench.svg";

/// Count the instructions and atomics that each row of a workload executes
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Options {
    /// Workloads in bench/, by name or path, or any source or ELF file [default: all of bench/]
    workloads: Vec<PathBuf>,

    /// Fail if a row is more than 3% dearer than bench/recorded.tsv says, or a single operation
    /// is that much dearer with the optimiser than without
    #[arg(long, conflicts_with_all = ["workloads", "record", "profile"])]
    check: bool,

    /// Write bench/recorded.tsv and the chart, docs/bench.svg
    #[arg(long, conflicts_with_all = ["workloads", "profile"])]
    record: bool,

    /// Show this row's instructions by function, and then one by one
    #[arg(long, value_name = "ROW")]
    profile: Option<String>,
}

impl Options {
    pub fn execute(self) -> Result<u8> {
        let distribution = Distribution::locate()?;
        let root = &distribution.root;
        let (mut all, mut all_peers, mut faults) = (Vec::new(), Vec::new(), Vec::new());
        for entries in self.entries(root)?.chunk_by(|one, next| one.workload == next.workload) {
            let mut figures = Vec::new();
            for entry in entries {
                let workload = Workload::new(&entry.workload, entry.build(root)?)?;
                if let Some(row) = &self.profile {
                    let Some(profile) = workload.profile(row)? else { continue };
                    // It is long, and often cut short by `head`.
                    _ = io::stdout().write_all(profile.as_bytes());
                    return Ok(0);
                }
                if self.check && SINGLE_OPERATIONS.contains(&&*entry.workload) {
                    faults.extend(harm_of_optimiser(entry, &workload.by_the_clock(), root)?);
                }
                // These are only there to compare with, and the longest to trace.
                let is_baseline = entry.workload == PLAIN_PROGRAMS;
                figures.extend(if is_baseline {
                    workload.by_the_clock()
                } else {
                    workload.figures()?
                });
            }
            let peers = figures::read_peers(&root.join(PEERS), &entries[0].workload)?;
            if !figures.is_empty() {
                _ = writeln!(io::stdout(), "{}", figures::table(&figures, &peers)?);
            }
            all.extend(figures);
            all_peers.extend(peers);
        }
        if let Some(row) = self.profile {
            bail!("no workload has a row named {row}");
        }
        let [runtime, system] = size::code(&distribution)?.map(|bytes| bytes as f64 / 1000.0);
        _ = writeln!(
            io::stdout(),
            "code: the runtime {runtime:.1} kB; with the kernel {system:.1} kB"
        );
        if self.record {
            fs::write(root.join(RECORD), figures::to_tsv(&all))?;
            fs::write(root.join(CHART), chart::svg(&all, &all_peers)?)?;
        }
        if self.check {
            faults.extend(figures::regressions(&all, &figures::read_recorded(&root.join(RECORD))?));
            ensure!(
                faults.is_empty(),
                "the figures have changed; if that is meant, run scripts/bench --record\n{}",
                faults.join("\n")
            );
        }
        Ok(0)
    }

    fn entries(&self, root: &Path) -> Result<Vec<Entry>> {
        let known = catalogue::all(root)?;
        let named = |name: &PathBuf| {
            let found = Vec::from_iter(known.iter().filter(|it| it.is_named(name)).cloned());
            if found.is_empty() { vec![Entry::of(name)] } else { found }
        };
        let chosen: Vec<Entry> = self.workloads.iter().flat_map(named).collect();
        Ok(if chosen.is_empty() { known } else { chosen })
    }
}

/// A line for each row that the optimiser makes dearer than it is `without`.
fn harm_of_optimiser(entry: &Entry, without: &[Figure], root: &Path) -> Result<Vec<String>> {
    let with = Workload::new(&entry.workload, entry.with_optimiser().build(root)?)?.by_the_clock();
    let faults = figures::regressions(&with, without).into_iter();
    Ok(faults.map(|fault| format!("{fault}, with the optimiser")).collect())
}
