//! Comparing strings, and finding things in them.

use super::by_pattern::REGULAR_EXPRESSION;
use super::character_set::NSCharacterSet;
use super::concrete::{chars, chars_or_empty, known_ascii, read_part, string};
use super::string::NSString;
use super::tagged::Short;
use crate::algorithms::collate::collate;
use crate::algorithms::compare::{common_prefix, compare};
use crate::algorithms::fold::Options;
use crate::algorithms::search;
use crate::algorithms::text::Text;
use crate::define::*;

const EXACT: Options = Options::empty();
const CASELESS: Options = Options::CASE_INSENSITIVE;
const STANDARD: Options = CASELESS.union(Options::DIACRITIC_INSENSITIVE);

methods! { pub const COMPARING for NSString {
    "compare:" => fn compare(&self, other: Option<&NSString>) -> Result<isize> {
        with_both(
            self,
            other,
            #[inline(always)]
            |own, other| compare(own, other, EXACT) as isize,
        )
    }

    "caseInsensitiveCompare:" =>
    fn compare_caseless(&self, other: Option<&NSString>) -> Result<isize> {
        order(self, other, CASELESS)
    }

    "compare:options:" =>
    fn compare_with(&self, other: Option<&NSString>, options: usize) -> Result<isize> {
        order(self, other, Options::from_bits_truncate(options))
    }

    "compare:options:range:" =>
    fn compare_range(
        &self,
        other: Option<&NSString>,
        options: usize,
        range: NSRange,
    ) -> Result<isize> {
        let (other, options) = (chars_or_empty(other)?, Options::from_bits_truncate(options));
        read_part(self, range, |own| Ok(compare(own, other.text(), options) as isize))
    }

    "localizedCompare:" => fn collate(&self, other: Option<&NSString>) -> Result<isize> {
        collated(self, other, EXACT)
    }

    "localizedCaseInsensitiveCompare:" =>
    fn collate_caseless(&self, other: Option<&NSString>) -> Result<isize> {
        collated(self, other, CASELESS)
    }

    "localizedStandardCompare:" =>
    fn collate_numeric(&self, other: Option<&NSString>) -> Result<isize> {
        collated(self, other, Options::NUMERIC)
    }

    "commonPrefixWithString:options:" =>
    fn common_prefix(&self, other: Option<&NSString>, options: usize) -> Result<Owned> {
        let (own, other) = (chars(self)?, chars_or_empty(other)?);
        let length = common_prefix(own.text(), other.text(), Options::from_bits_truncate(options));
        string(own.text().slice(0..length))
    }
} }

methods! { pub const SEARCHING for NSString {
    // As on a Mac, these two are literal.
    "hasPrefix:" => fn has_prefix(&self, string: &NSString) -> Result<bool> {
        with_both(
            self,
            Some(string),
            #[inline(always)]
            |own, part| (1..=own.len()).contains(&part.len()) && own.slice(0..part.len()) == part,
        )
    }

    "hasSuffix:" => fn has_suffix(&self, string: &NSString) -> Result<bool> {
        with_both(
            self,
            Some(string),
            #[inline(always)]
            |own, part| {
                (1..=own.len()).contains(&part.len()) && own.after(own.len() - part.len()) == part
            },
        )
    }

    "containsString:" => fn contains(&self, string: &NSString) -> Result<bool> {
        Ok(find(self, string, EXACT)?.is_some())
    }

    "localizedCaseInsensitiveContainsString:" =>
    fn contains_caseless(&self, string: &NSString) -> Result<bool> {
        Ok(find(self, string, CASELESS)?.is_some())
    }

    "localizedStandardContainsString:" =>
    fn contains_standard(&self, string: &NSString) -> Result<bool> {
        Ok(find(self, string, STANDARD)?.is_some())
    }

    "localizedStandardRangeOfString:" =>
    fn find_standard(&self, string: &NSString) -> Result<NSRange> {
        Ok(find(self, string, STANDARD)?.into())
    }

    "rangeOfString:" => fn find(&self, string: &NSString) -> Result<NSRange> {
        Ok(find(self, string, EXACT)?.into())
    }

    "rangeOfString:options:" =>
    fn find_with(&self, string: &NSString, options: usize) -> Result<NSRange> {
        if options & REGULAR_EXPRESSION != 0 {
            return self.find_pattern(string, options, (0..self.length()?).into());
        }
        Ok(find(self, string, Options::from_bits_truncate(options))?.into())
    }

    "rangeOfString:options:range:" =>
    fn find_range(&self, string: &NSString, options: usize, range: NSRange) -> Result<NSRange> {
        if options & REGULAR_EXPRESSION != 0 {
            return self.find_pattern(string, options, range);
        }
        let (part, options) = (chars(string)?, Options::from_bits_truncate(options));
        read_part(self, range, |own| Ok(placed(search::find(own, part.text(), options), range)))
    }

    "rangeOfCharacterFromSet:" => fn member(&self, set: &NSCharacterSet) -> Result<NSRange> {
        Ok(find_member(chars(self)?.text(), set, 0)?.into())
    }

    "rangeOfCharacterFromSet:options:" =>
    fn member_with(&self, set: &NSCharacterSet, options: usize) -> Result<NSRange> {
        Ok(find_member(chars(self)?.text(), set, options)?.into())
    }

    "rangeOfCharacterFromSet:options:range:" =>
    fn member_range(
        &self,
        set: &NSCharacterSet,
        options: usize,
        range: NSRange,
    ) -> Result<NSRange> {
        read_part(self, range, |own| Ok(placed(find_member(own, set, options)?, range)))
    }
} }

/// Lends the texts of two strings. Nil is the empty string.
#[inline(always)]
fn with_both<R>(
    this: &Object,
    other: Option<&NSString>,
    read: impl Fn(Text, Text) -> R + Copy,
) -> Result<R> {
    #[inline(never)]
    fn slowly<R>(
        this: &Object,
        other: Option<&NSString>,
        read: impl Fn(Text, Text) -> R + Copy,
    ) -> Result<R> {
        Ok(read(chars(this)?.text(), chars_or_empty(other)?.text()))
    }
    let (one, two) = (&mut Short::default(), &mut Short::default());
    if let Some(string) = other
        && let Some(own) = known_ascii(this, one)
        && let Some(others) = known_ascii(string, two)
    {
        return Ok(read(Text::Ascii(own), Text::Ascii(others)));
    }
    slowly(this, other, read)
}

fn order(this: &Object, other: Option<&NSString>, options: Options) -> Result<isize> {
    with_both(this, other, |own, other| compare(own, other, options) as isize)
}

fn collated(this: &Object, other: Option<&NSString>, options: Options) -> Result<isize> {
    Ok(collate(chars(this)?.text(), chars_or_empty(other)?.text(), options) as isize)
}

fn find(this: &Object, part: &Object, options: Options) -> Result<Option<Range<usize>>> {
    with_both(this, Some(part.treat_as()), |own, part| search::find(own, part, options))
}

/// What was found within a range, as a range of the whole string.
fn placed(found: Option<Range<usize>>, within: NSRange) -> NSRange {
    found.map(|found| within.location + found.start..within.location + found.end).into()
}

fn find_member(text: Text, set: &NSCharacterSet, options: usize) -> Result<Option<Range<usize>>> {
    let options = Options::from_bits_truncate(options);
    let most = if options.contains(Options::ANCHORED) { 1 } else { usize::MAX };
    match options.contains(Options::BACKWARDS) {
        true => set.find(text.points_backwards().take(most), true),
        false => set.find(text.points().take(most), true),
    }
}
