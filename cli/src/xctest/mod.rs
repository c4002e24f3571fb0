//! The host's half of XCTest. One boot runs all the tests, and after a crash or a hang another
//! takes up the rest. The target's half is `foundation/xctest`.

mod events;
mod report;

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::os::fd::OwnedFd;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};

use self::events::Event;
use self::report::Report;
use crate::build::Program;
use crate::machine::{Ending, Launch, Machine, Watchdog};

/// A limit meant for a quick test must not end the boot that comes before it.
const LEAST_TIME_TO_BOOT: Duration = Duration::from_secs(30);

pub struct Run<'a> {
    pub program: &'a Program,
    pub machine: &'a dyn Machine,
    pub environment: Vec<(OsString, OsString)>,
    /// For each test.
    pub timeout: Duration,
    /// Parts of `Class/method`: a test runs if it has one of the first, and none of the second.
    pub filters: &'a [String],
    pub skips: &'a [String],
}

/// How far one boot came.
#[derive(Default)]
struct Progress {
    /// The test to go on from, if the program stops now.
    next: Option<usize>,
    is_done: bool,
}

impl Run<'_> {
    /// Returns whether every test passed.
    pub fn execute(mut self) -> Result<bool> {
        for (prefix, parts) in [("XCTEST_FILTER", self.filters), ("XCTEST_SKIP", self.skips)] {
            let numbered = parts.iter().enumerate();
            self.environment
                .extend(numbered.map(|(n, it)| (format!("{prefix}{n}").into(), it.into())));
        }
        let mut report = Report::new(io::stdout())?;
        let mut first = Some(0);
        while let Some(index) = first {
            let (ending, progress) = self.boot(index, &mut report)?;
            match ending {
                Ending::Exited(0) if progress.is_done => {}
                Ending::Exited(status @ 128..) => {
                    report.blame(&format!("crashed with status {status}"))?
                }
                Ending::Exited(status) => report.blame(&format!("exited with status {status}"))?,
                Ending::TimedOut(limit) => report.blame(&format!("timed out after {limit:?}"))?,
            }
            first = progress.next.filter(|&next| next > index && !progress.is_done);
        }
        let (tests, failures) = report.finish()?;
        ensure!(
            tests + failures > 0,
            match self.filters.len() + self.skips.len() {
                0 => "there are no tests: a test is a method `-test…` of a subclass of XCTestCase",
                _ => "no test's Class/method matches the filters",
            }
        );
        Ok(failures == 0)
    }

    fn boot(&self, first: usize, report: &mut Report<io::Stdout>) -> Result<(Ending, Progress)> {
        let start = [("XCTEST_FIRST".into(), first.to_string().into())];
        let (reader, writer) = io::pipe()?;
        let watchdog = Watchdog::default();
        watchdog.allow(self.timeout.max(LEAST_TIME_TO_BOOT));
        let (timeout, watchdog) = (self.timeout, &watchdog);
        thread::scope(|scope| {
            let follower =
                scope.spawn(move || follow(BufReader::new(reader), report, watchdog, timeout));
            let transcript = File::from(OwnedFd::from(writer));
            let launch = Launch {
                argv: &self.program.argv(&[]),
                environment: &[&self.environment[..], &start].concat(),
                transcript: Some(&transcript),
                watchdog: watchdog.clone(),
                ..Launch::default()
            };
            let ending = self.machine.boot(self.program, &launch);
            drop(transcript);
            Ok((ending?, follower.join().expect("the reader panicked")?))
        })
    }
}

/// Passes the program's output on, and acts on the events in it.
fn follow(
    mut output: impl BufRead,
    report: &mut Report<impl Write>,
    watchdog: &Watchdog,
    timeout: Duration,
) -> io::Result<Progress> {
    let (mut progress, mut line) = (Progress::default(), Vec::new());
    while output.read_until(b'\n', &mut line)? > 0 {
        let (text, event) = events::parse(&line);
        report.output.write_all(text)?;
        if text.last().is_some_and(|&last| last != b'\n') {
            writeln!(report.output)?;
        }
        match event {
            None => {}
            Some(Event::Say(text)) => writeln!(report.output, "{text}")?,
            Some(Event::Failure { is_unexpected }) => report.count_failure(is_unexpected),
            Some(Event::Allow(limit)) => watchdog.allow(limit),
            Some(Event::Suite { name, next }) => {
                progress.next = Some(next);
                report.start_suite(name)?;
                watchdog.allow(timeout);
            }
            Some(Event::Test { name, next }) => {
                progress.next = Some(next);
                report.start_test(name)?;
                watchdog.allow(timeout);
            }
            Some(Event::Ended { is_skipped, time }) => {
                report.end_test(is_skipped, time)?;
                watchdog.allow(timeout);
            }
            Some(Event::Done) => {
                progress.is_done = true;
                report.end_suite()?;
                watchdog.allow(timeout.max(LEAST_TIME_TO_BOOT));
            }
        }
        line.clear();
    }
    Ok(progress)
}
