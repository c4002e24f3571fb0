//! The host's half of embedded-test: lists the tests in an ELF file, and boots it once for each.

use std::ffi::OsString;
use std::io::{Read, Seek};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use libtest_mimic::{Arguments, Trial};
use object::{Object, ObjectSection, ObjectSegment, ObjectSymbol};

use crate::build::Program;
use crate::machine::{Ending, Launch, Machine};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);

/// How the kernel exits after a Rust panic. A fault does not satisfy `#[should_panic]`.
const PANICKED: u8 = 101;
/// How embedded-test exits after an `Err`, and the kernel after a fatal error.
const ABORTED: u8 = 134;

pub struct Test {
    name: String,
    entry: u64,
    ignored: bool,
    should_panic: bool,
    timeout: Option<Duration>,
}

/// The tests in `elf`, or `None` if it is an ordinary program.
pub fn discover(elf: &[u8]) -> Result<Option<Vec<Test>>> {
    let file = object::File::parse(elf)?;
    let Some(section) = file.section_by_name(".embedded_test") else { return Ok(None) };
    let mut tests = Vec::new();
    for symbol in file.symbols().filter(|it| it.section_index() == Some(section.index())) {
        // A test's symbol is named in JSON, and holds its entry point and its module's path.
        let Ok(about) = serde_json::from_str::<serde_json::Value>(symbol.name()?) else { continue };
        let damaged = || format!("the record of test {about} is damaged");
        let record = section.data_range(symbol.address(), 24)?.with_context(damaged)?;
        let [entry, path, length] =
            [0, 1, 2].map(|at| u64::from_le_bytes(record.as_chunks().0[at]));
        let module = file.segments().find_map(|it| it.data_range(path, length).ok()?);
        let module = str::from_utf8(module.with_context(damaged)?)?;
        let function = about["name"].as_str().with_context(damaged)?;
        tests.push(Test {
            name: module.split("::").skip(1).chain([function]).collect::<Vec<_>>().join("::"),
            entry,
            ignored: about["ignored"] == true,
            should_panic: about["should_panic"] == true,
            timeout: about["timeout"].as_u64().map(Duration::from_secs),
        });
    }
    tests.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Some(tests))
}

/// Runs the tests that `command`, a libtest command line, selects. Returns the exit status.
pub fn run(
    tests: Vec<Test>,
    program: Program,
    machine: Arc<dyn Machine>,
    command: &[OsString],
    environment: Vec<(OsString, OsString)>,
    timeout: Option<Duration>,
) -> Result<u8> {
    let mut arguments = Arguments::from_iter(command);
    let capacity = machine.capacity();
    arguments.test_threads = Some(arguments.test_threads.unwrap_or(capacity).min(capacity));
    let capture = !arguments.nocapture;
    let program = Arc::new(program);
    let trials = tests.into_iter().map(|mut test| {
        test.timeout = test.timeout.or(timeout).or(Some(DEFAULT_TIMEOUT));
        let (program, machine, ignored) = (program.clone(), machine.clone(), test.ignored);
        let (name, environment) = (test.name.clone(), environment.clone());
        let body = move || {
            test.run(&program, &*machine, &environment, capture)
                .map_err(|it| format!("{it:#}").into())
        };
        Trial::test(name, body).with_ignored_flag(ignored)
    });
    let conclusion = libtest_mimic::run(&arguments, trials.collect());
    Ok(if conclusion.has_failed() { PANICKED } else { 0 })
}

impl Test {
    fn run(
        &self,
        program: &Program,
        machine: &dyn Machine,
        environment: &[(OsString, OsString)],
        capture: bool,
    ) -> Result<()> {
        let mut transcript = tempfile::tempfile()?;
        let launch = Launch {
            argv: &["run_addr".into(), self.entry.to_string().into()],
            environment,
            timeout: self.timeout,
            transcript: capture.then_some(&transcript),
            ..Launch::default()
        };
        let ending = machine.boot(program, &launch)?;
        let mut output = Vec::new();
        transcript.rewind()?;
        transcript.read_to_end(&mut output)?;
        let output = String::from_utf8_lossy(&output);
        let verdict = match (ending, self.should_panic) {
            (Ending::Exited(0), false) | (Ending::Exited(PANICKED), true) => return Ok(()),
            (Ending::Exited(0), true) => "the test should have panicked, and did not".into(),
            (Ending::Exited(PANICKED), false) => "the test panicked".into(),
            (Ending::Exited(ABORTED), _) if !capture => "the test returned Err, or aborted".into(),
            (Ending::Exited(ABORTED), _) if output.contains("exited with Err") => {
                "the test returned Err".into()
            }
            (Ending::Exited(ABORTED), _) if !output.contains("bare-objc: fatal:") => {
                "the test returned Err. To see it, give embedded-test the feature `log` in Cargo.toml".into()
            }
            (Ending::Exited(status), _) => format!("the test exited with status {status}"),
            (Ending::TimedOut(limit), _) => format!("the test timed out after {limit:?}"),
        };
        bail!("{output}{verdict}")
    }
}
