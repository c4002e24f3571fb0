//! `NSDate`: seconds from the start of 2001, in UTC. And `NSThread`, which only sleeps.

use alloc::format;
use alloc::string::String;
use core::cell::Cell;
use core::time::Duration;

use crate::plain::scalar::Scalar;
use crate::support::*;

const FROM_1970: f64 = 978_307_200.0;
/// The first days of the years 1 and 4001.
const DISTANT_PAST: f64 = -63_113_904_000.0;
const DISTANT_FUTURE: f64 = 63_113_904_000.0;

class! {
    pub unsafe struct NSDate: NSObject {
        ivars: Cell<f64> = Cell::new(0.0),
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

constructors! { const CONSTRUCTORS for NSDate {
    "date" / "init" => fn current(this) -> Result<()> { this.start_at(now()) }

    "dateWithTimeIntervalSinceNow:" / "initWithTimeIntervalSinceNow:" =>
    fn since_now(this, seconds: f64) -> Result<()> { this.start_at(now() + seconds) }

    "dateWithTimeIntervalSince1970:" / "initWithTimeIntervalSince1970:" =>
    fn since_1970(this, seconds: f64) -> Result<()> { this.start_at(seconds - FROM_1970) }

    "dateWithTimeIntervalSinceReferenceDate:" / "initWithTimeIntervalSinceReferenceDate:" =>
    fn since_reference(this, seconds: f64) -> Result<()> { this.start_at(seconds) }

    "dateWithTimeInterval:sinceDate:" / "initWithTimeInterval:sinceDate:" =>
    fn since_date(this, seconds: f64, other: Any) -> Result<()> {
        this.start_at(moment(other)? + seconds)
    }
} }

methods! { const METHODS for NSDate {
    "now" => fn current(_class) -> Result<Owned> { date(now()) }
    "distantPast" => fn past(_class) -> Result<Owned> { date(DISTANT_PAST) }
    "distantFuture" => fn future(_class) -> Result<Owned> { date(DISTANT_FUTURE) }
    "timeIntervalSinceReferenceDate" => fn seconds_now(_class) -> f64 { now() }

    "timeIntervalSinceReferenceDate" => fn seconds(&self) -> f64 { self.ivars().get() }

    "timeIntervalSince1970" => fn since_1970(&self) -> Result<f64> {
        Ok(moment(Some(self))? + FROM_1970)
    }

    "timeIntervalSinceNow" => fn since_now(&self) -> Result<f64> { Ok(moment(Some(self))? - now()) }

    "timeIntervalSinceDate:" => fn since_date(&self, other: Any) -> Result<f64> {
        self.after(other)
    }

    "dateByAddingTimeInterval:" => fn adding(&self, seconds: f64) -> Result<Owned> {
        date(moment(Some(self))? + seconds)
    }

    "compare:" => fn compare(&self, other: Any) -> Result<isize> {
        Ok(self.after(other)?.partial_cmp(&0.0).map_or(0, |order| order as isize))
    }

    "earlierDate:" => fn earlier(&self, other: Any) -> Result<Id> {
        Ok(if self.after(other)? > 0.0 { id_of(other) } else { self.as_ptr() })
    }

    "laterDate:" => fn later(&self, other: Any) -> Result<Id> {
        Ok(if self.after(other)? < 0.0 { id_of(other) } else { self.as_ptr() })
    }

    "isEqualToDate:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        Ok(self.after(other)? == 0.0)
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        Ok(self.after(other.filter(|other| other.is_kind_of(NSDate::class())))? == 0.0)
    }

    "hash" => fn hash(&self) -> Result<usize> { Ok(Scalar::Double(moment(Some(self))?).hash()) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.retain().into_object() }

    "description" => fn description(&self) -> Result<Owned> {
        let seconds = moment(Some(self))? + FROM_1970;
        let rounded_down =
            (seconds as i64).saturating_sub((seconds < seconds as i64 as f64).into());
        string_of(calendar_text(rounded_down) + " +0000")
    }
} }

impl NSDate {
    fn start_at(&self, seconds: f64) -> Result<()> {
        self.ivars().set(seconds);
        Ok(())
    }

    fn after(&self, other: Any) -> Result<f64> {
        Ok(moment(Some(self))? - moment(other)?)
    }
}

class! {
    pub unsafe struct NSThread: NSObject {
        include: [SLEEPING],
    }
}

methods! { const SLEEPING for NSThread {
    "sleepForTimeInterval:" => fn sleep_for(_class, seconds: f64) { sleep(seconds) }

    "sleepUntilDate:" => fn sleep_until(_class, date: Any) -> Result<()> {
        moment(date).map(|end| sleep(end - now()))
    }
} }

functions! { unsafe extern "C" {
    fn CFAbsoluteTimeGetCurrent() -> f64 { now() }
} }

fn sleep(seconds: f64) {
    HOST.sleep(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX));
}

fn now() -> f64 {
    HOST.wall_clock().as_secs_f64() - FROM_1970
}

fn date(seconds: f64) -> Result<Owned> {
    NSDate::with_ivars(Cell::new(seconds)).map(Strong::into_object)
}

/// As on a Mac, nil is at no moment.
fn moment(date: Any) -> Result<f64> {
    date.map_or(Ok(f64::NAN), send::time_interval)
}

/// The date and time, this many seconds after the start of 1970.
pub fn calendar_text(seconds: i64) -> String {
    let seconds = seconds.clamp(datealgo::RD_SECONDS_MIN, datealgo::RD_SECONDS_MAX);
    let (year, month, day, hour, minute, second) = datealgo::secs_to_datetime(seconds);
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
}
