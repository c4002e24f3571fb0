//! Comparing strings, and finding things in them.

use core::cmp::Ordering;

use super::character_set::{NSCharacterSet, members};
use super::concrete::{chars, chars_or_empty, string};
use super::string::NSString;
use crate::algorithms::search::{self, Options};
use crate::algorithms::segments;
use crate::define::*;

const CASELESS: usize = Options::CASE_INSENSITIVE.bits();

methods! { pub const SEARCHING for NSString {
    "compare:" => fn compare(&self, other: Option<&NSString>) -> Result<isize> {
        compare_in(self, other, 0, None)
    }

    "caseInsensitiveCompare:" =>
    fn compare_caseless(&self, other: Option<&NSString>) -> Result<isize> {
        compare_in(self, other, CASELESS, None)
    }

    "compare:options:" =>
    fn compare_with(&self, other: Option<&NSString>, options: usize) -> Result<isize> {
        compare_in(self, other, options, None)
    }

    "compare:options:range:" =>
    fn compare_range(
        &self,
        other: Option<&NSString>,
        options: usize,
        range: NSRange,
    ) -> Result<isize> {
        compare_in(self, other, options, Some(range))
    }

    "localizedCompare:" => fn collate(&self, other: Option<&NSString>) -> Result<isize> {
        collate_with(self, other, Options::empty())
    }

    "localizedCaseInsensitiveCompare:" =>
    fn collate_caseless(&self, other: Option<&NSString>) -> Result<isize> {
        compare_in(self, other, CASELESS, None)
    }

    "localizedStandardCompare:" =>
    fn collate_numeric(&self, other: Option<&NSString>) -> Result<isize> {
        collate_with(self, other, Options::NUMERIC)
    }

    "hasPrefix:" => fn has_prefix(&self, part: &NSString) -> Result<bool> {
        Ok(find_in(self, part, Options::ANCHORED.bits(), None)?.is_some())
    }

    "hasSuffix:" => fn has_suffix(&self, part: &NSString) -> Result<bool> {
        Ok(find_in(self, part, (Options::ANCHORED | Options::BACKWARDS).bits(), None)?.is_some())
    }

    "containsString:" => fn contains(&self, part: &NSString) -> Result<bool> {
        Ok(find_in(self, part, 0, None)?.is_some())
    }

    "localizedCaseInsensitiveContainsString:" =>
    fn contains_caseless(&self, part: &NSString) -> Result<bool> {
        Ok(find_in(self, part, CASELESS, None)?.is_some())
    }

    "rangeOfString:" => fn find(&self, part: &NSString) -> Result<NSRange> {
        Ok(find_in(self, part, 0, None)?.into())
    }

    "rangeOfString:options:" =>
    fn find_with(&self, part: &NSString, options: usize) -> Result<NSRange> {
        Ok(find_in(self, part, options, None)?.into())
    }

    "rangeOfString:options:range:" =>
    fn find_range(&self, part: &NSString, options: usize, range: NSRange) -> Result<NSRange> {
        Ok(find_in(self, part, options, Some(range))?.into())
    }

    "rangeOfCharacterFromSet:" => fn member(&self, set: &NSCharacterSet) -> Result<NSRange> {
        find_member(self, set, 0, None)
    }

    "rangeOfCharacterFromSet:options:" =>
    fn member_with(&self, set: &NSCharacterSet, options: usize) -> Result<NSRange> {
        find_member(self, set, options, None)
    }

    "rangeOfCharacterFromSet:options:range:" =>
    fn member_range(
        &self,
        set: &NSCharacterSet,
        options: usize,
        range: NSRange,
    ) -> Result<NSRange> {
        find_member(self, set, options, Some(range))
    }

    "rangeOfComposedCharacterSequenceAtIndex:" =>
    fn character(&self, index: usize) -> Result<NSRange> {
        let units = chars(self)?;
        if index >= units.len() {
            return Err(bad_index(index, units.len()));
        }
        Ok(segments::character_at(&units, index).into())
    }

    "commonPrefixWithString:options:" =>
    fn common_prefix(&self, other: Option<&NSString>, options: usize) -> Result<Owned> {
        let (units, other) = (chars(self)?, chars_or_empty(other)?);
        string(&units[..Options::from_bits_truncate(options).common_prefix(&units, &other)])
    }
} }

/// The part that the program named, or else the whole.
fn part_of(range: Option<NSRange>, length: usize) -> Result<Range<usize>> {
    range.map_or(Ok(0..length), |range| range.within(length))
}

#[inline]
fn compare_in(
    this: &Object,
    other: Option<&NSString>,
    options: usize,
    range: Option<NSRange>,
) -> Result<isize> {
    let (units, other) = (chars(this)?, chars_or_empty(other)?);
    let range = part_of(range, units.len())?;
    Ok(search::compare(&units[range], &other, Options::from_bits_truncate(options)) as isize)
}

/// By letter, and only then by case: lower first.
fn collate_with(this: &Object, other: Option<&NSString>, options: Options) -> Result<isize> {
    let (units, other) = (chars(this)?, chars_or_empty(other)?);
    let by_case = || -> Ordering { search::compare(&other, &units, options) };
    Ok(search::compare(&units, &other, options | Options::CASE_INSENSITIVE).then_with(by_case)
        as isize)
}

fn find_in(
    this: &Object,
    part: &NSString,
    options: usize,
    range: Option<NSRange>,
) -> Result<Option<Range<usize>>> {
    let (units, part) = (chars(this)?, chars(part)?);
    let range = part_of(range, units.len())?;
    let found = search::find(&units[range.clone()], &part, Options::from_bits_truncate(options));
    Ok(found.map(|found| range.start + found.start..range.start + found.end))
}

fn find_member(
    this: &Object,
    set: &NSCharacterSet,
    options: usize,
    range: Option<NSRange>,
) -> Result<NSRange> {
    let (units, options) = (chars(this)?, Options::from_bits_truncate(options));
    let range = part_of(range, units.len())?;
    let mut matches = members(&units[range.clone()], set);
    let backwards = options.contains(Options::BACKWARDS);
    let found = if backwards {
        matches.try_fold(None, |_, next| next.map(Some))
    } else {
        matches.next().transpose()
    }?;
    let is_at_edge =
        |found: &Range<usize>| if backwards { found.end == range.len() } else { found.start == 0 };
    let found = found.filter(|found| !options.contains(Options::ANCHORED) || is_at_edge(found));
    Ok(found.map(|found| range.start + found.start..range.start + found.end).into())
}
