//! Modes, which the program knows by name and a loop by number.

use alloc::string::String;

use crate::collections::array::{NSArray, elements};
use crate::define::*;
use crate::sharing::*;
use crate::text::concrete::{chars, string_of};

string_constants! {
    NSDefaultRunLoopMode = c"kCFRunLoopDefaultMode";
    NSRunLoopCommonModes = c"kCFRunLoopCommonModes";
}

#[allow(unsafe_code, non_upper_case_globals)]
#[unsafe(no_mangle)]
static kCFRunLoopDefaultMode: &constant::Literal = NSDefaultRunLoopMode;
#[allow(unsafe_code, non_upper_case_globals)]
#[unsafe(no_mangle)]
static kCFRunLoopCommonModes: &constant::Literal = NSRunLoopCommonModes;

/// The names of the modes that the program has made up, in the order of their numbers.
static NAMES: SpinLock<Vec<String>> = SpinLock::new(Vec::new());

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Mode(pub usize);

impl Mode {
    /// It is never run. What is in it is in each of a loop's common modes.
    pub const COMMON: Self = Self(0);
    pub const DEFAULT: Self = Self(1);

    fn standard_names() -> [&'static Object; 2] {
        [NSRunLoopCommonModes.as_object(), NSDefaultRunLoopMode.as_object()]
    }

    pub fn named(name: &Object) -> Result<Self> {
        let standard = Self::standard_names();
        for (number, known) in standard.into_iter().enumerate().rev() {
            if known == name || known.is_equal(Some(name))? {
                return Ok(Self(number));
            }
        }
        let name = chars(name)?.to_utf8();
        let place = NAMES.with(|names| {
            names.iter().position(|known| *known == name).unwrap_or_else(|| {
                names.push(name);
                names.len() - 1
            })
        });
        Ok(Self(standard.len() + place))
    }

    pub fn all_named(names: &NSArray) -> Result<Vec<Self>> {
        elements(names)?.iter().map(|name| Self::named(name)).collect()
    }

    pub fn name(self) -> Result<Owned> {
        let standard = Self::standard_names();
        match standard.get(self.0) {
            Some(name) => Ok(name.owned()),
            None => string_of(NAMES.with(|names| names[self.0 - standard.len()].clone())),
        }
    }
}
