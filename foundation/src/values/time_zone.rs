//! `NSTimeZone`: a fixed offset from GMT.

use alloc::format;
use core::cell::Cell;

use super::date::NSDate;
use crate::define::*;
use crate::text::concrete::string_of;

const WIDEST_OFFSET: usize = 18 * 60 * 60;

class! {
    pub struct NSTimeZone: NSObject {
        ivars: Cell<isize> = Cell::new(0),
        protocols: [NS_COPYING],
        include: [METHODS],
    }
}

methods! { const METHODS for NSTimeZone {
    "timeZoneForSecondsFromGMT:" => fn with_offset(_class, seconds: isize) -> Result<Option<Owned>> {
        (seconds.unsigned_abs() <= WIDEST_OFFSET).then(|| zone(seconds)).transpose()
    }

    "systemTimeZone" => fn system(_class) -> Result<Owned> { zone(0) }
    "localTimeZone" => fn local(_class) -> Result<Owned> { zone(0) }
    "defaultTimeZone" => fn usual(_class) -> Result<Owned> { zone(0) }

    "secondsFromGMT" => fn offset(&self) -> isize { self.ivars().get() }

    "secondsFromGMTForDate:" => fn offset_at(&self, _date: Option<&NSDate>) -> Result<isize> {
        Ok(self.ivars().get())
    }

    "name" => fn name(&self) -> Result<Owned> { name_of(self.ivars().get()) }
    "description" => fn description(&self) -> Result<Owned> { name_of(self.ivars().get()) }

    "isEqualToTimeZone:" => fn is_equal_to(&self, other: Option<&NSTimeZone>) -> Result<bool> {
        Ok(other.is_some_and(|other| other.ivars() == self.ivars()))
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool {
        other.and_then(Object::downcast::<NSTimeZone>).is_some_and(|it| it.ivars() == self.ivars())
    }

    "hash" => fn hash(&self) -> usize { self.ivars().get() as usize }
    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Owned { self.owned() }
} }

fn zone(seconds: isize) -> Result<Owned> {
    NSTimeZone::with_ivars(Cell::new(seconds)).map(Strong::into_object)
}

fn name_of(seconds: isize) -> Result<Owned> {
    let (sign, minutes) = (if seconds < 0 { '-' } else { '+' }, seconds.unsigned_abs() / 60);
    match minutes {
        0 => string_of("GMT"),
        _ => string_of(format!("GMT{sign}{:02}{:02}", minutes / 60, minutes % 60)),
    }
}
