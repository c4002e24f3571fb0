//! `NSMutableString`. Every change is a replacement of one range.

use alloc::sync::Arc;

use super::concrete::{__NSCFString, Text};
use super::deriving::replace_all;
use super::formatting::format_list;
use super::string::NSString;
use crate::support::raise::Site;
use crate::support::*;

class! {
    pub unsafe struct NSMutableString: NSString {
        include: [CONSTRUCTORS, VARIADIC, CHANGING],
    }
}

constructors! { const CONSTRUCTORS for NSMutableString {
    "stringWithCapacity:" / "initWithCapacity:" =>
    fn with_capacity(this, _hint: usize) -> Result<Option<Owned>> { send::init(this) }
} }

const VARIADIC: &[Method<NSMutableString>] =
    &[variadic!(raw c"appendFormat:", c"v24@0:8@16" => "appendFormatList:")];

methods! { const CHANGING for NSMutableString {
    "replaceCharactersInRange:withString:" =>
    fn replace_range(&self, range: NSRange, text: Any) -> Result<()> {
        let site = site(self, "replaceCharactersInRange:withString:");
        self.downcast::<__NSCFString>().ok_or_else(|| site.is_abstract())?;
        replace_with(site, Some(range), text)
    }

    "appendString:" => fn append(&self, text: Any) -> Result<()> {
        replace_with(site(self, "appendString:"), None, text)
    }

    "appendFormatList:" => fn append_list(&self, list: VaList) -> Result<()> {
        let site = site(self, "appendFormat:");
        replace(site, None, &format_list(site, list)?)
    }

    "insertString:atIndex:" => fn insert(&self, text: Any, index: usize) -> Result<()> {
        replace_with(site(self, "insertString:atIndex:"), Some((index..index).into()), text)
    }

    "deleteCharactersInRange:" => fn delete(&self, range: NSRange) -> Result<()> {
        replace(site(self, "deleteCharactersInRange:"), Some(range), &[])
    }

    "setString:" => fn set(&self, text: Any) -> Result<()> {
        replace_with(site(self, "setString:"), Some((0..send::length(self)?).into()), text)
    }

    "replaceOccurrencesOfString:withString:options:range:" =>
    fn replace_occurrences(
        &self,
        part: Any,
        text: Any,
        options: usize,
        range: NSRange,
    ) -> Result<usize> {
        let site = site(self, "replaceOccurrencesOfString:withString:options:range:");
        let (changed, count) = {
            let units = chars(self)?;
            replace_all(site, &units[site.range(range, units.len())?], part, text, options)?
        };
        replace(site, Some(range), &changed).map(|()| count)
    }
} }

#[inline(always)]
fn replace_with(site: Site, range: Option<NSRange>, text: Any) -> Result<()> {
    replace(site, range, &chars(site.require(text, "the string")?)?)
}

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
fn replace(site: Site, range: Option<NSRange>, text: &[u16]) -> Result<()> {
    let this = site.receiver;
    match this.downcast::<__NSCFString>().map(|string| string.ivars()) {
        Some(Text::Mutable(units)) => {
            let length = units.read(|units| units.len());
            let range = range.map(|range| site.range(range, length)).transpose()?;
            match (range, text) {
                (Some(range), _) => units.write(|units| splice(unshared(units), range, text)),
                (None, &[unit]) => units.write(|units| unshared(units).push(unit)),
                (None, _) => units.write(|units| unshared(units).extend_from_slice(text)),
            }
            Ok(())
        }
        Some(Text::Fixed(_)) => Err(raise!(
            NSInvalidArgumentException,
            "Attempt to mutate immutable object with {}",
            site.selector
        )),
        None => {
            let length = send::length(this)?;
            send::replace_characters(
                this,
                range.unwrap_or((length..length).into()),
                &*string(text)?,
            )
        }
    }
}
