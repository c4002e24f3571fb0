//! What XCTest, on the target, tells this command among the tests' own output.

use std::time::Duration;

/// Starts an event, which runs to the end of the line. A test may have left its own line open.
const MARK: &[u8] = b"\x1exctest ";

#[derive(Debug, PartialEq)]
pub enum Event {
    /// A class is about to be set up. `next` is the index of the first test after its own.
    Suite {
        name: String,
        next: usize,
    },
    Test {
        name: String,
        next: usize,
    },
    /// A line to print.
    Say(String),
    Failure {
        is_unexpected: bool,
    },
    /// The test's `executionTimeAllowance`.
    Allow(Duration),
    Ended {
        is_skipped: bool,
        time: Duration,
    },
    Done,
}

/// Splits a line into the tests' output and an event.
pub fn parse(line: &[u8]) -> (&[u8], Option<Event>) {
    let at = line.windows(MARK.len()).position(|window| window == MARK);
    let event = |at| parse_event(&String::from_utf8_lossy(&line[at + MARK.len()..]));
    at.and_then(|at| Some((&line[..at], Some(event(at)?)))).unwrap_or((line, None))
}

fn parse_event(text: &str) -> Option<Event> {
    let text = text.trim_end_matches(['\r', '\n']);
    let (kind, rest) = text.split_once(' ').unwrap_or((text, ""));
    let time = || Duration::try_from_secs_f64(rest.parse().ok()?).ok();
    let place =
        || rest.split_once(' ').and_then(|(next, name)| Some((name.into(), next.parse().ok()?)));
    match kind {
        "suite" => place().map(|(name, next)| Event::Suite { name, next }),
        "test" => place().map(|(name, next)| Event::Test { name, next }),
        "say" => Some(Event::Say(rest.into())),
        "failure" | "unexpected" => Some(Event::Failure { is_unexpected: kind == "unexpected" }),
        "allow" => time().map(Event::Allow),
        "ended" | "skipped" => Some(Event::Ended { is_skipped: kind == "skipped", time: time()? }),
        "done" => Some(Event::Done),
        _ => None,
    }
}
