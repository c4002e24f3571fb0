//! `NSDate`: seconds from the start of 2001, in UTC. And `NSThread`, which only sleeps.

use alloc::format;
use alloc::string::String;
use core::cell::Cell;
use core::time::Duration;

use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::text::concrete::string_of;

const FROM_1970: f64 = 978_307_200.0;
/// The first days of the years 1 and 4001.
const DISTANT_PAST: f64 = -63_113_904_000.0;
const DISTANT_FUTURE: f64 = 63_113_904_000.0;

class! {
    pub struct NSDate: NSObject {
        ivars: Cell<f64> = Cell::new(0.0),
        protocols: [NS_COPYING],
        include: [CONSTRUCTORS, METHODS],
    }
}

methods! { const CONSTRUCTORS for NSDate {
    "init" / "date" => init current(&self) -> Result<()> { self.start_at(now()) }

    "initWithTimeIntervalSinceNow:" / "dateWithTimeIntervalSinceNow:" =>
    init since_now(&self, seconds: f64) -> Result<()> {
        self.start_at(now() + seconds)
    }

    "initWithTimeIntervalSince1970:" / "dateWithTimeIntervalSince1970:" =>
    init since_1970(&self, seconds: f64) -> Result<()> {
        self.start_at(seconds - FROM_1970)
    }

    "initWithTimeIntervalSinceReferenceDate:" / "dateWithTimeIntervalSinceReferenceDate:" =>
    init since_reference(&self, seconds: f64) -> Result<()> {
        self.start_at(seconds)
    }

    "initWithTimeInterval:sinceDate:" / "dateWithTimeInterval:sinceDate:" =>
    init since_date(&self, seconds: f64, other: Option<&NSDate>) -> Result<()> {
        self.start_at(moment(other)? + seconds)
    }
} }

methods! { const METHODS for NSDate {
    "now" => fn current(_class) -> Result<Owned> { date(now()) }
    "distantPast" => fn past(_class) -> Result<Owned> { date(DISTANT_PAST) }
    "distantFuture" => fn future(_class) -> Result<Owned> { date(DISTANT_FUTURE) }
    "timeIntervalSinceReferenceDate" => fn seconds_now(_class) -> f64 { now() }

    "timeIntervalSinceReferenceDate" => pub fn seconds(&self) -> f64 { self.ivars().get() }

    "timeIntervalSince1970" => fn since_1970(&self) -> Result<f64> {
        Ok(moment(Some(self))? + FROM_1970)
    }

    "timeIntervalSinceNow" => fn since_now(&self) -> Result<f64> { Ok(moment(Some(self))? - now()) }

    "timeIntervalSinceDate:" => fn since_date(&self, other: Option<&NSDate>) -> Result<f64> {
        self.after(other)
    }

    "dateByAddingTimeInterval:" => fn adding(&self, seconds: f64) -> Result<Owned> {
        date(moment(Some(self))? + seconds)
    }

    "compare:" => fn compare(&self, other: Option<&NSDate>) -> Result<isize> {
        Ok(self.after(other)?.partial_cmp(&0.0).map_or(0, |order| order as isize))
    }

    "earlierDate:" => fn earlier(&self, other: Option<&NSDate>) -> Result<Id> {
        Ok(if self.after(other)? > 0.0 {
            other.map_or(NIL, |it| it.as_ptr())
        } else {
            self.as_ptr()
        })
    }

    "laterDate:" => fn later(&self, other: Option<&NSDate>) -> Result<Id> {
        Ok(if self.after(other)? < 0.0 {
            other.map_or(NIL, |it| it.as_ptr())
        } else {
            self.as_ptr()
        })
    }

    "isEqualToDate:" => fn is_equal_to(&self, other: Option<&NSDate>) -> Result<bool> {
        Ok(self.after(other)? == 0.0)
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        Ok(self.after(other.and_then(Object::downcast))? == 0.0)
    }

    "hash" => fn hash(&self) -> Result<usize> { Ok(Scalar::Double(moment(Some(self))?).hash()) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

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

    fn after(&self, other: Option<&NSDate>) -> Result<f64> {
        Ok(moment(Some(self))? - moment(other)?)
    }
}

class! {
    pub struct NSThread: NSObject {
        include: [SLEEPING],
    }
}

methods! { const SLEEPING for NSThread {
    "sleepForTimeInterval:" => fn sleep_for(_class, seconds: f64) { sleep(seconds) }

    "sleepUntilDate:" => fn sleep_until(_class, date: Option<&NSDate>) -> Result<()> {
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
fn moment(date: Option<&NSDate>) -> Result<f64> {
    date.map_or(Ok(f64::NAN), NSDate::seconds)
}

/// The date and time, this many seconds after the start of 1970.
pub fn calendar_text(seconds: i64) -> String {
    let seconds = seconds.clamp(datealgo::RD_SECONDS_MIN, datealgo::RD_SECONDS_MAX);
    let (year, month, day, hour, minute, second) = datealgo::secs_to_datetime(seconds);
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
}
