//! `NSScanner`. A scan that fails leaves the location where it was.
#![allow(unsafe_code)]

use core::cell::{Cell, OnceCell};

use crate::algorithms::fold::Options;
use crate::algorithms::numerals::{self, Scanned};
use crate::algorithms::search;
use crate::algorithms::text::Text;
use crate::define::*;
use crate::text::character_set::NSCharacterSet;
use crate::text::concrete::{chars, string};
use crate::text::string::NSString;

#[derive(Default)]
pub struct State {
    string: OnceCell<Owned>,
    location: Cell<usize>,
    is_case_sensitive: Cell<bool>,
    skipped: Storage<Option<Owned>>,
    locale: Storage<Option<Owned>>,
}

class! {
    pub struct NSScanner: NSObject {
        ivars: State = State::default(),
        protocols: [NS_COPYING],
        include: [SETTINGS, STRINGS, NUMBERS],
    }
}

methods! { const SETTINGS for NSScanner {
    "initWithString:" / "scannerWithString:" =>
    init with_string(&self, text: Option<&NSString>) -> Result<()> {
        self.start(copy_of(text)?)
    }

    "localizedScannerWithString:" => fn localized(class, text: Any) -> Result<Option<Owned>> {
        // SAFETY: it is defined above with this argument.
        unsafe { send!(class, "scannerWithString:", text) }
    }

    "string" => fn text(&self) -> Id { self.subject().as_ptr() }
    "scanLocation" => fn location(&self) -> usize { self.ivars().location.get() }

    "setScanLocation:" => fn set_location(&self, location: usize) -> Result<()> {
        NSRange { location, length: 0 }.within(chars(self.subject())?.text().len())?;
        self.ivars().location.set(location);
        Ok(())
    }

    "caseSensitive" => fn is_case_sensitive(&self) -> bool { self.ivars().is_case_sensitive.get() }

    "setCaseSensitive:" => fn set_case_sensitive(&self, is: bool) {
        self.ivars().is_case_sensitive.set(is)
    }

    "charactersToBeSkipped" => fn skipped(&self) -> Option<Owned> {
        self.ivars().skipped.read(Clone::clone)
    }

    "setCharactersToBeSkipped:" =>
    fn set_skipped(&self, set: Option<&NSCharacterSet>) -> Result<()> {
        copy_of(set).map(|set| drop(self.ivars().skipped.replace(set)))
    }

    "locale" => fn locale(&self) -> Option<Owned> { self.ivars().locale.read(Clone::clone) }

    "setLocale:" => fn set_locale(&self, locale: Any) {
        drop(self.ivars().locale.replace(locale.map(Object::retain)))
    }

    "isAtEnd" => fn is_at_end(&self) -> Result<bool> {
        let chars = chars(self.subject())?;
        Ok(self.after_skipping(chars.text())? == chars.text().len())
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        let own = self.ivars();
        let copy = State {
            string: own.string.clone(),
            location: own.location.clone(),
            is_case_sensitive: own.is_case_sensitive.clone(),
            skipped: Storage::new(own.skipped.read(Clone::clone)),
            locale: Storage::new(own.locale.read(Clone::clone)),
        };
        NSScanner::with_ivars(copy).map(Strong::into_object)
    }
} }

methods! { const STRINGS for NSScanner {
    "scanString:intoString:" =>
    fn scan_string(&self, wanted: &NSString, into: Option<&mut Id>) -> Result<bool> {
        let (wanted, options) = (chars(wanted)?, self.options() | Options::ANCHORED);
        self.scan_text(into, |rest| {
            Ok(search::find(rest, wanted.text(), options).map_or(0, |it| it.end))
        })
    }

    "scanUpToString:intoString:" =>
    fn scan_to_string(&self, stop: &NSString, into: Option<&mut Id>) -> Result<bool> {
        let stop = chars(stop)?;
        self.scan_text(into, |rest| {
            Ok(search::find(rest, stop.text(), self.options()).map_or(rest.len(), |it| it.start))
        })
    }

    "scanCharactersFromSet:intoString:" =>
    fn scan_set(&self, set: &NSCharacterSet, into: Option<&mut Id>) -> Result<bool> {
        self.scan_text(into, |rest| run(rest, set, true))
    }

    "scanUpToCharactersFromSet:intoString:" =>
    fn scan_to_set(&self, set: &NSCharacterSet, into: Option<&mut Id>) -> Result<bool> {
        self.scan_text(into, |rest| run(rest, set, false))
    }
} }

/// For each type: how its numerals are read, and how the number is fitted to it.
macro_rules! numbers {
    ($($selector:literal $type:ty: $read:ident, $fit:expr;)*) => {
        methods! { const NUMBERS for NSScanner {$(
            $selector => fn scan_number(&self, into: Option<&mut $type>) -> Result<bool> {
                let found = self.scan(|rest| Ok(numerals::$read(rest)))?;
                Ok(found.map(|value| put(into, $fit(value))).is_some())
            }
        )*} }
    };
}

numbers! {
    "scanInt:" i32: integer, |it: i128| it.clamp(i32::MIN.into(), i32::MAX.into()) as _;
    "scanInteger:" i64: integer, |it: i128| it.clamp(i64::MIN.into(), i64::MAX.into()) as _;
    "scanLongLong:" i64: integer, |it: i128| it.clamp(i64::MIN.into(), i64::MAX.into()) as _;
    "scanUnsignedLongLong:" u64: unsigned, u64::from;
    "scanHexInt:" u32: hexadecimal, |it| u32::try_from(it).unwrap_or(u32::MAX);
    "scanHexLongLong:" u64: hexadecimal, u64::from;
    "scanFloat:" f32: float, |it| it as _;
    "scanDouble:" f64: float, f64::from;
    "scanHexFloat:" f32: hexadecimal_float, |it| it as _;
    "scanHexDouble:" f64: hexadecimal_float, f64::from;
}

impl NSScanner {
    fn start(&self, text: Option<Owned>) -> Result<()> {
        // SAFETY: the header declares it, and it returns an object.
        let blanks = unsafe { send!(NSCharacterSet::class(), "whitespaceAndNewlineCharacterSet") }?;
        self.ivars().skipped.replace(blanks);
        text.map_or(Ok(()), |text| self.ivars().string.set(text))
            .map_err(|_| invalid("it is initialised already"))
    }

    fn subject(&self) -> &Object {
        self.ivars().string.get().map_or(literal!(c""), |string| string)
    }

    fn options(&self) -> Options {
        if self.ivars().is_case_sensitive.get() {
            Options::empty()
        } else {
            Options::CASE_INSENSITIVE
        }
    }

    fn after_skipping(&self, text: Text) -> Result<usize> {
        let (location, skipped) =
            (self.ivars().location.get(), self.ivars().skipped.read(Clone::clone));
        let set = skipped.as_deref().and_then(Object::downcast);
        Ok(location + set.map_or(Ok(0), |set| run(text.after(location), set, true))?)
    }

    /// Has `read` take something from the start of what follows the skipped characters.
    fn scan<T>(&self, read: impl FnOnce(Text) -> Result<Scanned<T>>) -> Result<Option<T>> {
        let chars = chars(self.subject())?;
        let start = self.after_skipping(chars.text())?;
        Ok(read(chars.text().after(start))?.map(|(value, length)| {
            self.ivars().location.set(start + length);
            value
        }))
    }

    fn scan_text(
        &self,
        into: Option<&mut Id>,
        measure: impl FnOnce(Text) -> Result<usize>,
    ) -> Result<bool> {
        let found = self.scan(|rest| {
            let length = measure(rest)?;
            if length > 0
                && let Some(into) = into
            {
                *into = ffi::autorelease(string(rest.slice(0..length))?);
            }
            Ok((length > 0).then_some(((), length)))
        });
        Ok(found?.is_some())
    }
}

/// The length of the run of members, or of others, with which the text starts.
fn run(text: Text, set: &NSCharacterSet, of_members: bool) -> Result<usize> {
    Ok(set.find(text.points(), !of_members)?.map_or(text.len(), |place| place.start))
}
