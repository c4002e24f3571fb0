//! `bare-objc bench`, which `scripts/bench` runs.

use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};

use crate::bench::figures::{self, Figure};
use crate::bench::{Workload, chart, size};
use crate::build::{BuildOptions, Program};
use crate::distribution::Distribution;
use crate::tools;

const PEERS: &str = "bench/peers.tsv";
const RECORD: &str = "bench/recorded.tsv";
const CHART: &str = "docs/bench.svg";

/// Count the instructions and atomics that each row of a workload executes
#[derive(clap::Args)]
#[command(hide = true)]
pub struct Options {
    /// Workloads in bench/, by name or path, or any source or ELF file [default: all of bench/]
    workloads: Vec<PathBuf>,

    /// Fail if a row is more than 3% dearer than bench/recorded.tsv says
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
        let peers = figures::read_peers(&root.join(PEERS))?;
        let mut all: Vec<Figure> = Vec::new();
        for source in self.sources(root)? {
            let workload = Workload::new(build(&source, root)?)?;
            if let Some(row) = &self.profile {
                let Some(profile) = workload.profile(row)? else { continue };
                // It is long, and often cut short by `head`.
                _ = io::stdout().write_all(profile.as_bytes());
                return Ok(0);
            }
            let figures = workload.figures()?;
            _ = writeln!(io::stdout(), "{}", figures::table(&figures, &peers)?);
            all.extend(figures);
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
            fs::write(root.join(CHART), chart::svg(&all, &peers)?)?;
        }
        if self.check {
            let faults = figures::regressions(&all, &figures::read_recorded(&root.join(RECORD))?);
            ensure!(
                faults.is_empty(),
                "the figures have changed; if that is meant, run scripts/bench --record\n{}",
                faults.join("\n")
            );
        }
        Ok(0)
    }

    fn sources(&self, root: &Path) -> Result<Vec<PathBuf>> {
        let entries = fs::read_dir(root.join("bench"))?.map(|entry| Ok(entry?.path()));
        let mut known: Vec<PathBuf> = entries.collect::<Result<_>>()?;
        known.retain(|it| it.extension().is_some_and(|it| it == "m" || it == "mm" || it == "rs"));
        // The common workload first.
        known.sort_by_key(|it| (!it.ends_with("ops.m"), it.clone()));
        if self.workloads.is_empty() {
            return Ok(known);
        }
        let by_name =
            |name: &PathBuf| known.iter().find(|it| it.file_stem() == Some(name.as_ref()));
        Ok(self.workloads.iter().map(|name| by_name(name).unwrap_or(name).clone()).collect())
    }
}

fn build(source: &Path, root: &Path) -> Result<Program> {
    match source.file_stem().filter(|_| source.extension().is_some_and(|it| it == "rs")) {
        Some(name) => build_with_cargo(name, root),
        None => {
            let (files, clang) = (vec![source.into()], vec!["-O2".into()]);
            BuildOptions { files, clang, ..BuildOptions::default() }.build()
        }
    }
}

/// `bench/NAME.rs` is the example `NAME` of the package in `bench/`.
fn build_with_cargo(name: &OsStr, root: &Path) -> Result<Program> {
    let mut cargo = tools::CARGO.command()?;
    cargo.current_dir(root.join("bench")).args(["build", "--release", "--example"]).arg(name);
    let output =
        cargo.arg("--message-format=json-render-diagnostics").stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "cannot build the workload {}", name.display());
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten();
    let elf =
        messages.filter_map(|it: serde_json::Value| it["executable"].as_str().map(PathBuf::from));
    Ok(Program::from_elf(&elf.last().context("cargo built no program")?))
}
