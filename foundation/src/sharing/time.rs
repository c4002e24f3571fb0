//! Dates and intervals, as deadlines.

use core::time::Duration;

use super::{Deadline, SpinLock};
use crate::define::*;
use crate::values::date::{NSDate, now};

/// Nothing that is negative, or not a number, takes any time.
pub fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX)
}

/// The date at which deadlines start. It is measured once, so that equal dates give equal deadlines.
fn origin() -> f64 {
    static ORIGIN: SpinLock<Option<f64>> = SpinLock::new(None);
    // A date is good to a tenth of a microsecond. This margin has it past when its deadline is.
    let measure = || now() - Deadline::now().0 as f64 / 1e9 - 1e-6;
    ORIGIN.with(|origin| *origin.get_or_insert_with(measure))
}

/// `date` is in seconds from the start of 2001.
pub fn deadline_at(date: f64) -> Deadline {
    Deadline::PAST.plus(duration(date - origin()))
}

pub fn date_of(deadline: Deadline) -> f64 {
    origin() + deadline.0 as f64 / 1e9
}

/// Nil has always passed.
pub fn deadline_of(date: Option<&NSDate>) -> Result<Deadline> {
    date.map_or(Ok(Deadline::PAST), |date| date.seconds().map(deadline_at))
}
