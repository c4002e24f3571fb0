//! Strings made from a string, and its pieces.

use super::character_set::{NSCharacterSet, members};
use super::concrete::{chars, chars_or_empty, string, string_of};
use super::string::NSString;
use crate::algorithms::search::{self, Options};
use crate::algorithms::segments;
use crate::define::*;

methods! { pub const DERIVING for NSString {
    "substringFromIndex:" => fn from_index(&self, start: usize) -> Result<Owned> {
        let units = chars(self)?;
        string(units.get(start..).ok_or_else(|| bad_index(start, units.len()))?)
    }

    "substringToIndex:" => fn to_index(&self, end: usize) -> Result<Owned> {
        let units = chars(self)?;
        string(units.get(..end).ok_or_else(|| bad_index(end, units.len()))?)
    }

    "substringWithRange:" => fn substring(&self, range: NSRange) -> Result<Owned> {
        let units = chars(self)?;
        string(&units[range.within(units.len())?])
    }

    "stringByAppendingString:" => fn appending(&self, suffix: &NSString) -> Result<Owned> {
        string([&*chars(self)?, &chars(suffix)?].concat())
    }

    "stringByPaddingToLength:withString:startingAtIndex:" =>
    fn padding(&self, length: usize, padding: Option<&NSString>, start: usize) -> Result<Owned> {
        let (units, padding) = (chars(self)?, chars_or_empty(padding)?);
        if length > units.len() && start >= padding.len() {
            return Err(invalid("the padding is empty, or the index is beyond it"));
        }
        let mut padded: Vec<u16> = reserve(length)?;
        padded.extend(units.iter().chain(padding.iter().cycle().skip(start)).take(length));
        string(padded)
    }

    "stringByTrimmingCharactersInSet:" =>
    fn trimming(&self, set: &NSCharacterSet) -> Result<Owned> {
        let units = chars(self)?;
        let matches = members(&units, set).collect::<Result<Vec<_>>>()?;
        let mut kept = search::between(units.len(), matches).filter(|stretch| !stretch.is_empty());
        let first = kept.next().unwrap_or(0..0);
        string(&units[first.start..kept.last().unwrap_or(first).end])
    }

    "stringByReplacingCharactersInRange:withString:" =>
    fn replacing_range(&self, range: NSRange, replacement: &NSString) -> Result<Owned> {
        let (units, replacement) = (chars(self)?, chars(replacement)?);
        let range = range.within(units.len())?;
        string([&units[..range.start], &replacement, &units[range.end..]].concat())
    }

    "stringByReplacingOccurrencesOfString:withString:" =>
    fn replacing(&self, part: &NSString, replacement: &NSString) -> Result<Owned> {
        string(replace_all(&chars(self)?, part, replacement, 0)?.0)
    }

    "stringByReplacingOccurrencesOfString:withString:options:range:" =>
    fn replacing_with(
        &self,
        part: &NSString,
        replacement: &NSString,
        options: usize,
        range: NSRange,
    ) -> Result<Owned> {
        let units = chars(self)?;
        let range = range.within(units.len())?;
        let (middle, _) = replace_all(&units[range.clone()], part, replacement, options)?;
        string([&units[..range.start], &middle, &units[range.end..]].concat())
    }

    "uppercaseString" => fn uppercase(&self) -> Result<Owned> {
        string_of(chars(self)?.to_utf8().to_uppercase())
    }

    "lowercaseString" => fn lowercase(&self) -> Result<Owned> {
        string_of(chars(self)?.to_utf8().to_lowercase())
    }

    "capitalizedString" => fn capitalized(&self) -> Result<Owned> {
        string(segments::capitalize(&chars(self)?))
    }

    "enumerateLinesUsingBlock:" => fn lines(&self, block: &Block<(Id, Stop), ()>) -> Result<()> {
        let units = chars(self)?;
        for line in segments::lines(&units) {
            let text = string(&units[line.piece])?;
            if stops(|stop| block.call((text.as_ptr(), stop)))? {
                break;
            }
        }
        Ok(())
    }

    "enumerateSubstringsInRange:options:usingBlock:" =>
    fn substrings(
        &self,
        range: NSRange,
        options: usize,
        block: &Block<(Id, NSRange, NSRange, Stop), ()>,
    ) -> Result<()> {
        const REVERSE: usize = 1 << 8;
        const WITHOUT_SUBSTRING: usize = 1 << 9;
        let units = chars(self)?;
        let (start, units) = (range.location, &units[range.within(units.len())?]);
        let mut found = match options & 0xff {
            0 => segments::lines(units),
            1 => segments::paragraphs(units),
            2 => segments::characters(units),
            3 => segments::words(units),
            _ => {
                return Err(invalid("only lines, paragraphs, characters and words can be found"));
            }
        };
        if options & REVERSE != 0 {
            found.reverse();
        }
        let place = |part: Range<usize>| NSRange::from(start + part.start..start + part.end);
        for segments::Segment { piece, enclosing } in found {
            let text = (options & WITHOUT_SUBSTRING == 0)
                .then(|| string(&units[piece.clone()]))
                .transpose()?;
            if stops(|stop| {
                block.call((id_of(text.as_deref()), place(piece), place(enclosing), stop))
            })? {
                break;
            }
        }
        Ok(())
    }
} }

/// The new text, and how many replacements it has.
pub fn replace_all(
    units: &[u16],
    part: &NSString,
    replacement: &NSString,
    options: usize,
) -> Result<(Vec<u16>, usize)> {
    let part = chars(part)?;
    let replacement = chars(replacement)?;
    let mut found: Vec<_> =
        search::find_all(units, &part, Options::from_bits_truncate(options)).collect();
    if options & Options::BACKWARDS.bits() != 0 {
        found.reverse();
    }
    let kept: Vec<_> = search::between(units.len(), found).map(|stretch| &units[stretch]).collect();
    Ok((kept.join(&*replacement), kept.len() - 1))
}
