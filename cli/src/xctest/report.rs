//! Counts the tests, and prints the lines that Xcode does.

use std::io::{self, Write};
use std::time::{Duration, Instant, SystemTime};

const ALL: &str = "All tests";

struct Suite {
    name: String,
    started: Instant,
    tests: usize,
    skipped: usize,
    failures: usize,
    unexpected: usize,
    time_in_tests: Duration,
}

struct Test {
    name: String,
    started: Instant,
    has_failed: bool,
}

pub struct Report<W> {
    pub output: W,
    /// All the tests, then the class that is running.
    suites: Vec<Suite>,
    test: Option<Test>,
}

impl<W: Write> Report<W> {
    pub fn new(output: W) -> io::Result<Self> {
        let mut report = Self { output, suites: Vec::new(), test: None };
        report.open_suite(ALL.into())?;
        Ok(report)
    }

    /// After a restart, the class that was running goes on.
    pub fn start_suite(&mut self, name: String) -> io::Result<()> {
        match self.suites.get(1) {
            Some(running) if running.name == name => Ok(()),
            _ => self.end_suite().and_then(|()| self.open_suite(name)),
        }
    }

    pub fn end_suite(&mut self) -> io::Result<()> {
        if self.suites.len() > 1 { self.close_suite() } else { Ok(()) }
    }

    pub fn start_test(&mut self, name: String) -> io::Result<()> {
        writeln!(self.output, "Test Case '{name}' started.")?;
        self.test = Some(Test { name, started: Instant::now(), has_failed: false });
        Ok(())
    }

    pub fn count_failure(&mut self, is_unexpected: bool) {
        self.test.iter_mut().for_each(|test| test.has_failed = true);
        for suite in &mut self.suites {
            suite.failures += 1;
            suite.unexpected += usize::from(is_unexpected);
        }
    }

    pub fn end_test(&mut self, is_skipped: bool, time: Duration) -> io::Result<()> {
        let Some(Test { name, has_failed, .. }) = self.test.take() else { return Ok(()) };
        let is_skipped = is_skipped && !has_failed;
        for suite in &mut self.suites {
            suite.tests += 1;
            suite.skipped += usize::from(is_skipped);
            suite.time_in_tests += time;
        }
        let verdict = if is_skipped { "skipped" } else { verdict(has_failed) };
        writeln!(self.output, "Test Case '{name}' {verdict} ({:.3} seconds).", time.as_secs_f64())
    }

    /// Fails whatever was running when the program stopped.
    pub fn blame(&mut self, cause: &str) -> io::Result<()> {
        let running = self.test.as_ref().map(|test| (&test.name, test.started.elapsed()));
        let (name, time) =
            running.unwrap_or((&self.suites[self.suites.len() - 1].name, Duration::ZERO));
        writeln!(self.output, "<unknown>:0: error: {name} : {cause}")?;
        self.count_failure(true);
        self.end_test(false, time)
    }

    /// Returns how many tests ran, and how many failures there were.
    pub fn finish(mut self) -> io::Result<(usize, usize)> {
        self.end_suite()?;
        let totals = (self.suites[0].tests, self.suites[0].failures);
        self.close_suite().map(|()| totals)
    }

    fn open_suite(&mut self, name: String) -> io::Result<()> {
        writeln!(self.output, "Test Suite '{name}' started at {}.", now())?;
        self.suites.push(Suite {
            name,
            started: Instant::now(),
            tests: 0,
            skipped: 0,
            failures: 0,
            unexpected: 0,
            time_in_tests: Duration::ZERO,
        });
        Ok(())
    }

    fn close_suite(&mut self) -> io::Result<()> {
        let Some(suite) = self.suites.pop() else { return Ok(()) };
        let Suite { name, failures, unexpected, .. } = &suite;
        writeln!(self.output, "Test Suite '{name}' {} at {}.", verdict(*failures > 0), now())?;
        let skips = match suite.skipped {
            0 => String::new(),
            skipped => format!("{} skipped and ", count(skipped, "test")),
        };
        writeln!(
            self.output,
            "\t Executed {}, with {skips}{} ({unexpected} unexpected) in {:.3} ({:.3}) seconds",
            count(suite.tests, "test"),
            count(*failures, "failure"),
            suite.time_in_tests.as_secs_f64(),
            suite.started.elapsed().as_secs_f64(),
        )
    }
}

fn verdict(has_failed: bool) -> &'static str {
    if has_failed { "failed" } else { "passed" }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn now() -> String {
    let now = time::UtcDateTime::from(SystemTime::now());
    let (hour, minute, second, milli) = now.as_hms_milli();
    format!("{} {hour:02}:{minute:02}:{second:02}.{milli:03}", now.date())
}
