//! `NSDate`: seconds from the start of 2001, in UTC.

use alloc::format;
use alloc::string::String;
use core::cell::Cell;
use core::cmp::Ordering::{self, Equal, Greater, Less};

use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::text::concrete::string_of;

pub const FROM_1970: f64 = 978_307_200.0;
/// The first days of the years 1, by the Julian calendar, and 4001.
const DISTANT_PAST: f64 = -63_114_076_800.0;
const DISTANT_FUTURE: f64 = 63_113_904_000.0;

class! {
    pub struct NSDate: NSObject {
        ivars: Cell<f64>,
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
    "distantFuture" => pub fn future(_class) -> Result<Owned> { date(DISTANT_FUTURE) }
    "timeIntervalSinceReferenceDate" => fn seconds_now(_class) -> f64 { now() }

    "timeIntervalSinceReferenceDate" => pub fn seconds(&self) -> f64 { self.ivars().get() }

    "timeIntervalSince1970" => fn since_1970(&self) -> Result<f64> {
        Ok(moment(Some(self))? + FROM_1970)
    }

    "timeIntervalSinceNow" => fn since_now(&self) -> Result<f64> { Ok(moment(Some(self))? - now()) }

    "timeIntervalSinceDate:" => fn since_date(&self, other: Option<&NSDate>) -> Result<f64> {
        Ok(moment(Some(self))? - moment(other)?)
    }

    "dateByAddingTimeInterval:" => fn adding(&self, seconds: f64) -> Result<Owned> {
        date(moment(Some(self))? + seconds)
    }

    "compare:" => fn compare(&self, other: Option<&NSDate>) -> Result<isize> {
        Ok(self.order(other)?.map_or(0, |order| order as isize))
    }

    "earlierDate:" => fn earlier(&self, other: Option<&NSDate>) -> Result<Id> {
        Ok(if self.order(other)? == Some(Greater) {
            other.map_or(NIL, |it| it.as_ptr())
        } else {
            self.as_ptr()
        })
    }

    "laterDate:" => fn later(&self, other: Option<&NSDate>) -> Result<Id> {
        Ok(if self.order(other)? == Some(Less) {
            other.map_or(NIL, |it| it.as_ptr())
        } else {
            self.as_ptr()
        })
    }

    "isEqualToDate:" => fn is_equal_to(&self, other: Option<&NSDate>) -> Result<bool> {
        Ok(self.order(other)? == Some(Equal))
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        Ok(self.order(other.and_then(Object::downcast))? == Some(Equal))
    }

    "hash" => fn hash(&self) -> Result<usize> { Ok(Scalar::Double(moment(Some(self))?).hash()) }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }

    "descriptionWithLocale:" => fn localized(&self, _locale: Any) -> Result<Option<Owned>> {
        self.description()
    }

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

    fn order(&self, other: Option<&NSDate>) -> Result<Option<Ordering>> {
        Ok(moment(Some(self))?.partial_cmp(&moment(other)?))
    }
}

functions! { unsafe extern "C" {
    fn CFAbsoluteTimeGetCurrent() -> f64 { now() }
} }

pub fn now() -> f64 {
    HOST.wall_clock().as_secs_f64() - FROM_1970
}

pub fn date(seconds: f64) -> Result<Owned> {
    NSDate::with_ivars(Cell::new(seconds)).map(Strong::into_object)
}

/// As on a Mac, nil is at no moment.
fn moment(date: Option<&NSDate>) -> Result<f64> {
    let Some(date) = date else { return Ok(f64::NAN) };
    exactly::<NSDate>(date).map_or_else(|| date.seconds(), |own| Ok(own.ivars().get()))
}

/// The date and time, this many seconds after the start of 1970.
pub fn calendar_text(seconds: i64) -> String {
    let seconds = seconds.clamp(datealgo::RD_SECONDS_MIN, datealgo::RD_SECONDS_MAX);
    let (year, month, day, hour, minute, second) = datealgo::secs_to_datetime(seconds);
    let is_julian = (year, month, day) < (1582, 10, 15);
    let (year, month, day) =
        if is_julian { julian(seconds.div_euclid(86_400)) } else { (year, month, day) };
    format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
}

/// The date by the calendar that a Mac uses before the Gregorian began, from days since 1970.
fn julian(days: i64) -> (i32, u8, u8) {
    /// From 1 March of the Julian year 0. A year that starts in March has its leap day last.
    const TO_1970: i64 = 719_470;
    let quarters = 4 * (days + TO_1970) + 3;
    let (year, day_of_year) = (quarters.div_euclid(1461), quarters.rem_euclid(1461) / 4);
    let (month, day) = ((5 * day_of_year + 2) / 153, (5 * day_of_year + 2) % 153 / 5);
    ((year + month / 10) as i32, ((month + 2) % 12 + 1) as u8, day as u8 + 1)
}
