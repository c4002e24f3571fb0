//! `NSMutableString`. Every change is a replacement of one range.
#![allow(unsafe_code)]

use alloc::sync::Arc;

use super::concrete::{__NSCFString, Text, chars, string};
use super::deriving::replace_all;
use super::formatting::formatted;
use super::string::NSString;
use crate::define::*;

class! {
    pub abstract struct NSMutableString: NSString {
        include: [CONSTRUCTORS, CHANGING],
    }
}

methods! { const CONSTRUCTORS for NSMutableString {
    "initWithCapacity:" / "stringWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }
} }

methods! { const CHANGING for NSMutableString {
    "replaceCharactersInRange:withString:" =>
    pub fn replace_range(&self, range: NSRange, text: &NSString) -> Result<()> {
        self.downcast::<__NSCFString>().ok_or_else(is_abstract)?;
        replace(self, Some(range), &chars(text)?)
    }

    "appendString:" => fn append(&self, text: &NSString) -> Result<()> {
        replace(self, None, &chars(text)?)
    }

    "appendFormat:" => variadic fn append_format(&self, format: Format) -> Result<()> {
        replace(self, None, &formatted(format)?)
    }

    "insertString:atIndex:" => fn insert(&self, text: &NSString, index: usize) -> Result<()> {
        replace(self, Some((index..index).into()), &chars(text)?)
    }

    "deleteCharactersInRange:" => fn delete(&self, range: NSRange) -> Result<()> {
        replace(self, Some(range), &[])
    }

    "setString:" => fn set(&self, text: &NSString) -> Result<()> {
        replace(self, Some((0..self.length()?).into()), &chars(text)?)
    }

    "replaceOccurrencesOfString:withString:options:range:" =>
    fn replace_occurrences(
        &self,
        part: &NSString,
        text: &NSString,
        options: usize,
        range: NSRange,
    ) -> Result<usize> {
        let (changed, count) = {
            let units = chars(self)?;
            replace_all(&units[range.within(units.len())?], part, text, options)?
        };
        replace(self, Some(range), &changed).map(|()| count)
    }
} }

/// `Arc::make_mut`, with no atomic when no view is open.
#[inline(always)]
fn unshared(units: &mut Arc<Vec<u16>>) -> &mut Vec<u16> {
    if Arc::strong_count(units) > 1 {
        return Arc::make_mut(units);
    }
    // SAFETY: this is the only reference, none is weak, and other threads are kept away.
    unsafe { &mut *Arc::as_ptr(units).cast_mut() }
}

#[inline(never)]
fn splice(units: &mut Vec<u16>, range: Range<usize>, text: &[u16]) {
    units.splice(range, text.iter().copied());
}

/// With no range, it appends.
#[inline(always)]
fn replace(this: &NSMutableString, range: Option<NSRange>, text: &[u16]) -> Result<()> {
    match this.downcast::<__NSCFString>().map(|string| string.ivars()) {
        Some(Text::Mutable(units)) => {
            let length = units.read(|units| units.len());
            let range = range.map(|range| range.within(length)).transpose()?;
            match (range, text) {
                (Some(range), _) => units.write(|units| splice(unshared(units), range, text)),
                (None, &[unit]) => units.write(|units| unshared(units).push(unit)),
                (None, _) => units.write(|units| unshared(units).extend_from_slice(text)),
            }
            Ok(())
        }
        Some(Text::Fixed(_)) => Err(invalid("attempt to mutate an immutable object")),
        None => {
            let length = this.length()?;
            this.replace_range(range.unwrap_or((length..length).into()), string(text)?.treat_as())
        }
    }
}
