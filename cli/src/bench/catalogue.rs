//! The workloads in `bench/`, and how each is built.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, ensure};

use crate::build::{BuildOptions, Program};
use crate::tools;

/// Whole programs, each of which is one row: as they are, with a thread, and without the optimiser.
pub const PROGRAMS: &str = "programs";
pub const THREADED_PROGRAMS: &str = "programs-threaded";
pub const PLAIN_PROGRAMS: &str = "programs-file-by-file";

/// These time the runtime's single operations, some of which the optimiser would delete.
pub const SINGLE_OPERATIONS: [&str; 2] = ["ops", "shapes"];

const WITHOUT_OPTIMISER: &str = "-fno-whole-program";

/// One image to build and run.
#[derive(Clone)]
pub struct Entry {
    pub workload: String,
    files: Vec<PathBuf>,
    options: Vec<OsString>,
}

/// Every entry, with those of one workload together.
pub fn all(root: &Path) -> Result<Vec<Entry>> {
    let (folder, mut entries) = (root.join("bench"), Vec::new());
    let thread = folder.join(PROGRAMS).join("with-a-thread.c");
    for workload in [PROGRAMS, THREADED_PROGRAMS, PLAIN_PROGRAMS] {
        for source in sources_in(&folder.join(PROGRAMS))? {
            let mut entry = Entry { workload: workload.into(), ..Entry::of(&source) };
            entry.files.extend((workload == THREADED_PROGRAMS).then(|| thread.clone()));
            entry.options.extend((workload == PLAIN_PROGRAMS).then(|| WITHOUT_OPTIMISER.into()));
            entries.push(entry);
        }
    }
    for source in sources_in(&folder)? {
        let mut entry = Entry::of(&source);
        let is_single = SINGLE_OPERATIONS.contains(&&*entry.workload);
        entry.options.extend(is_single.then(|| WITHOUT_OPTIMISER.into()));
        entries.push(entry);
    }
    Ok(entries)
}

fn sources_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut paths = fs::read_dir(folder)?.map(|it| Ok(it?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|it| it.extension().is_some_and(|it| it == "m" || it == "mm" || it == "rs"));
    paths.sort();
    Ok(paths)
}

impl Entry {
    /// A source file, whose first line may be `// bench: OPTIONS`, or an ELF file.
    pub fn of(path: &Path) -> Self {
        let text = fs::read_to_string(path).unwrap_or_default();
        let own = text.lines().next().and_then(|line| line.strip_prefix("// bench:"));
        let options = ["-O2"].into_iter().chain(own.unwrap_or_default().split_whitespace());
        Self {
            workload: path.file_stem().unwrap_or_default().to_string_lossy().into(),
            files: vec![path.into()],
            options: options.map(Into::into).collect(),
        }
    }

    /// Whether a name on the command line is that of its workload, or of its program.
    pub fn is_named(&self, name: &Path) -> bool {
        name == Path::new(&self.workload)
            || self.workload == PROGRAMS && self.files[0].file_stem() == Some(name.as_os_str())
    }

    pub fn with_optimiser(&self) -> Self {
        let mut entry = self.clone();
        entry.options.retain(|option| option != WITHOUT_OPTIMISER);
        entry
    }

    pub fn build(&self, root: &Path) -> Result<Program> {
        if self.files[0].extension().is_some_and(|it| it == "rs") {
            return self.build_with_cargo(root);
        }
        let (files, clang) = (self.files.clone(), self.options.clone());
        BuildOptions { files, clang, ..BuildOptions::default() }.build()
    }

    /// `bench/NAME.rs` is the example `NAME` of the package in `bench/`.
    fn build_with_cargo(&self, root: &Path) -> Result<Program> {
        let mut cargo = tools::CARGO.command()?;
        cargo.current_dir(root.join("bench")).args(["build", "--release", "--example"]);
        cargo.args([&self.workload, "--message-format=json-render-diagnostics"]);
        let output = cargo.stderr(Stdio::inherit()).output()?;
        ensure!(output.status.success(), "cannot build the workload {}", self.workload);
        let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten();
        let elf = messages
            .filter_map(|it: serde_json::Value| it["executable"].as_str().map(PathBuf::from));
        Ok(Program::from_elf(&elf.last().context("cargo built no program")?))
    }
}
