//! What a string's searching methods send it for `NSRegularExpressionSearch`. As on a Mac, a
//! malformed pattern matches nothing.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::format;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::AcqRel;

use super::engine::Pattern;
use super::expression::replace_in_place;
use super::subject::{ANCHORED, first_match};
use super::template::replace_all;
use crate::algorithms::icu::Flags;
use crate::define::*;
use crate::text::concrete::{chars, string};
use crate::text::string::NSString;

const CASE_INSENSITIVE_SEARCH: usize = 1;
const ANCHORED_SEARCH: usize = 8;

category!(NSString (Patterns): METHODS);

methods! { const METHODS for NSString {
    "_rangeOfPattern:options:range:" =>
    fn find(&self, pattern: &NSString, options: usize, range: NSRange) -> Result<NSRange> {
        let found = with_pattern(pattern, options, |pattern, options| {
            first_match(pattern, self, options, range)
        })?;
        Ok(found.flatten().and_then(|groups| groups[0].clone()).into())
    }

    "_stringByReplacingPattern:withTemplate:options:range:" =>
    fn replacing(
        &self,
        pattern: &NSString,
        template: &NSString,
        options: usize,
        range: NSRange,
    ) -> Result<Owned> {
        match with_pattern(pattern, options, |pattern, options| {
            replace_all(pattern, self, options, range, template)
        })? {
            Some((replaced, _)) => string(replaced.text()),
            None => string(chars(self)?.text()),
        }
    }

    "_replacePattern:withTemplate:options:range:" =>
    fn replace(
        &self,
        pattern: &NSString,
        template: &NSString,
        options: usize,
        range: NSRange,
    ) -> Result<usize> {
        let replace = |pattern: &Pattern, options| {
            replace_in_place(pattern, self.treat_as(), options, range, template)
        };
        Ok(with_pattern(pattern, options, replace)?.unwrap_or(0))
    }
} }

/// Lends `search` the compiled pattern and its `NSMatchingOptions`.
fn with_pattern<R>(
    source: &NSString,
    options: usize,
    search: impl FnOnce(&Pattern, usize) -> Result<R>,
) -> Result<Option<R>> {
    /// Compiling costs far more than searching. A thread takes a pattern out while it uses it.
    static RECENT: [AtomicPtr<Pattern>; 16] = [const { AtomicPtr::new(core::ptr::null_mut()) }; _];
    let (slot, source) = (&RECENT[source.hash()? % RECENT.len()], chars(source)?.to_utf8());
    let exchange = |new: Option<Box<Pattern>>| {
        let old = slot.swap(new.map_or(core::ptr::null_mut(), Box::into_raw), AcqRel);
        // SAFETY: only this puts a box there, and the swap has made it ours alone.
        (!old.is_null()).then(|| unsafe { Box::from_raw(old) })
    };
    let flags =
        if options & CASE_INSENSITIVE_SEARCH != 0 { Flags::CASELESS } else { Flags::empty() };
    let pattern = match exchange(None).filter(|it| it.source == source && it.flags == flags) {
        Some(pattern) => pattern,
        None if source.is_empty() => return Ok(None),
        None => match Pattern::new(source.clone(), flags) {
            Ok(pattern) => Box::new(pattern),
            Err(cause) => {
                HOST.write_error(&format!("*** The pattern “{source}” is invalid. {cause}.\n"));
                return Ok(None);
            }
        },
    };
    let found = search(&pattern, if options & ANCHORED_SEARCH != 0 { ANCHORED } else { 0 });
    exchange(Some(pattern));
    found.map(Some)
}
