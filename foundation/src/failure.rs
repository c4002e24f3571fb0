//! Failures that a method reports by returning nil and an `NSError`.
#![allow(unsafe_code)]

use alloc::string::String;

use crate::collections::dictionary::dictionary;
use crate::define::constant::Literal;
use crate::define::*;
use crate::program::error::{NSCocoaErrorDomain, NSError, NSLocalizedDescriptionKey};
use crate::text::concrete::string_of;

/// An `NSError **`.
pub type ErrorPlace<'a> = Option<&'a mut Id>;

pub enum Failure {
    Raised(Exception),
    /// An `NSError`.
    Error(Owned),
}

pub type Attempt<T> = core::result::Result<T, Failure>;

impl From<Exception> for Failure {
    fn from(raised: Exception) -> Self {
        Self::Raised(raised)
    }
}

/// What an error has in its `userInfo`.
pub type Details = Vec<(&'static Literal, Owned)>;

pub fn error(
    domain: &Literal,
    code: isize,
    description: String,
    mut details: Details,
) -> Result<Owned> {
    details.insert(0, (NSLocalizedDescriptionKey, string_of(description)?));
    let pairs = details.into_iter().map(|(key, value)| (key.as_object().retain(), value));
    let (info, class) = (dictionary(pairs.collect())?, NSError::class());
    // SAFETY: the header declares it with these types, and it never returns nil.
    unsafe { send!(class, "errorWithDomain:code:userInfo:", domain.as_object(), code, &*info) }
}

/// An error in `NSCocoaErrorDomain`.
#[cold]
pub fn cocoa(
    code: isize,
    description: String,
    details: impl FnOnce() -> Result<Details>,
) -> Failure {
    let made = details().and_then(|details| error(NSCocoaErrorDomain, code, description, details));
    made.map_or_else(Failure::Raised, Failure::Error)
}

/// Gives an error to the sender, if it asked for one.
pub fn report<T>(attempt: Attempt<T>, place: ErrorPlace) -> Result<Option<T>> {
    match attempt {
        Ok(value) => Ok(Some(value)),
        Err(Failure::Raised(raised)) => Err(raised),
        Err(Failure::Error(error)) => {
            if let Some(place) = place {
                *place = ffi::autorelease(error);
            }
            Ok(None)
        }
    }
}

/// As [`report`], for a method that returns whether it succeeded.
pub fn succeeds(attempt: Attempt<()>, place: ErrorPlace) -> Result<bool> {
    Ok(report(attempt, place)?.is_some())
}
