//! Runs every program under `tests/` at `-O0` and at `-O2`, from RAM full of rubbish.
//!
//! `NAME.m`, `NAME.mm` and `NAME.c` are built without ARC, and `NAME.arc.m` with it. A program
//! exits 0 and prints `NAME.expected`, or else fails with each line of `NAME.fatal` in its stderr.
//! A first line `// run: OPTIONS` adds options of `bare-objc run`, as `BARE_OBJC_OPTIONS` does
//! for them all.

use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};
use libtest_mimic::{Arguments, Trial};
use tempfile::TempDir;
use walkdir::WalkDir;

const TIMEOUT: &str = "60";
const TIMED_OUT: i32 = 124;

/// Options that only QEMU's `virt` machine takes.
const VIRT_ONLY: [&str; 4] = ["--memory", "--cores", "--cpu", "virt"];
/// Further options that mean nothing to a real board.
const QEMU_ONLY: [&str; 2] = ["--board", "--icount"];
/// These measure the ordinary heap, or the fast paths. `--check` replaces the one and has none of
/// the other.
const UNCHECKED_ONLY: [&str; 7] = [
    "foundation/faults/grow-to-the-heap",
    "kernel/fatal/free-twice",
    "kernel/fill-and-empty",
    "kernel/producer-consumer",
    "kernel/reclaimed-lists",
    "kernel/resize-in-place",
    "runtime/cache-patterns",
];

#[derive(Clone)]
enum Expectation {
    Prints(String),
    Dies(String),
}

#[derive(Clone)]
struct Case {
    source: PathBuf,
    options: Vec<String>,
    expectation: Expectation,
}

fn main() -> Result<ExitCode> {
    env::set_current_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests"))?;
    let machine = env::var("BARE_OBJC_OPTIONS").unwrap_or_default();
    let on_a_pi = machine.contains("raspi") || machine.contains("--serial");
    let mut trials = Vec::new();
    for entry in WalkDir::new(".").sort_by_file_name() {
        let path = entry?.into_path();
        let Some(case) = Case::described_by(&path)? else { continue };
        let uses =
            |any: &[&str]| case.options.iter().any(|it| any.iter().any(|x| it.starts_with(x)));
        let program = path.strip_prefix(".")?.with_extension("").display().to_string();
        let is_unfit = on_a_pi && uses(&VIRT_ONLY)
            || machine.contains("--serial") && uses(&QEMU_ONLY)
            || machine.contains("--check") && UNCHECKED_ONLY.contains(&&*program);
        for level in ["-O0", "-O2"] {
            let name = format!("{program}{level}");
            let case = case.clone();
            let trial =
                Trial::test(name, move || Ok(case.run(level).map_err(|it| format!("{it:#}"))?));
            trials.push(trial.with_ignored_flag(is_unfit));
        }
    }
    let mut arguments = Arguments::from_args();
    if machine.contains("--serial") {
        arguments.test_threads = Some(1);
    }
    Ok(libtest_mimic::run(&arguments, trials).exit_code())
}

impl Case {
    fn described_by(path: &Path) -> Result<Option<Self>> {
        let expectation = match path.extension().and_then(|it| it.to_str()) {
            Some("expected") => Expectation::Prints(fs::read_to_string(path)?),
            Some("fatal") => Expectation::Dies(fs::read_to_string(path)?),
            _ => return Ok(None),
        };
        let mut sources =
            ["m", "mm", "c", "arc.m", "arc.mm"].map(|it| path.with_extension(it)).into_iter();
        let source = sources.find(|it| it.exists());
        let source = source.with_context(|| format!("{} has no program", path.display()))?;
        let text = fs::read_to_string(&source)?;
        let own = text.lines().next().and_then(|line| line.strip_prefix("// run:")).unwrap_or("");
        let mut options = shlex::split(own).context("unclosed quote after `// run:`")?;
        if !source.to_string_lossy().contains(".arc.") {
            options.insert(0, "-fno-objc-arc".into());
        }
        Ok(Some(Self { source, options, expectation }))
    }

    fn run(&self, level: &str) -> Result<()> {
        // The same program may be writing its files at the other level.
        let folder = TempDir::new()?;
        let Output { status, stdout, stderr } = Command::new(env!("CARGO_BIN_EXE_bare-objc"))
            .args(["run", "--rubbish", "--timeout", TIMEOUT, level])
            .current_dir(&folder)
            .arg(self.source.canonicalize()?)
            .args(&self.options)
            .stdin(Stdio::null())
            .output()?;
        let [stdout, stderr] = [&stdout, &stderr].map(|bytes| String::from_utf8_lossy(bytes));
        ensure!(!stderr.contains("building file by file"), "the optimiser gave up:\n{stderr}");
        match &self.expectation {
            Expectation::Prints(expected) => ensure!(
                status.success() && stdout == *expected,
                "{status}\n{}{stderr}",
                first_difference(expected, &stdout)
            ),
            Expectation::Dies(expected) => {
                // A compiler's message may quote the very words that the program should print.
                let ran = status.code() != Some(TIMED_OUT) && !stderr.contains("does not compile");
                ensure!(ran && !status.success(), "it should have died, but: {status}\n{stderr}");
                if let Some(line) = expected.lines().find(|line| !stderr.contains(line)) {
                    bail!("stderr lacks {line:?}:\n{stderr}");
                }
            }
        }
        Ok(())
    }
}

fn first_difference(expected: &str, printed: &str) -> String {
    let [mut expected, mut printed] = [expected, printed].map(|text| text.split_inclusive('\n'));
    let mut number = 1;
    loop {
        match (expected.next(), printed.next()) {
            (None, None) => return String::new(),
            (wanted, got) if wanted == got => number += 1,
            (wanted, got) => {
                let [wanted, got] = [wanted, got].map(|line| line.unwrap_or("(the end)"));
                return format!(
                    "line {number} of stdout\n  expected {wanted:?}\n  printed  {got:?}\n"
                );
            }
        }
    }
}
