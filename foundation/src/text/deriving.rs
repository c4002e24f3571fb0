//! Strings made from a string.

use alloc::string::ToString;

use percent_encoding::{percent_decode_str, percent_encode_byte};
use unicode_normalization::UnicodeNormalization;

use super::by_pattern::REGULAR_EXPRESSION;
use super::character_set::NSCharacterSet;
use super::concrete::{chars, chars_or_empty, is_fixed, joined, read_part, string, string_of};
use super::string::NSString;
use crate::algorithms::fold::Options;
use crate::algorithms::text::{Buffer, Text};
use crate::algorithms::{case, search};
use crate::define::*;

methods! { pub const DERIVING for NSString {
    "substringFromIndex:" => fn from_index(&self, start: usize) -> Result<Owned> {
        let chars = chars(self)?;
        string(chars.text().after(checked(start, chars.text())?))
    }

    "substringToIndex:" => fn to_index(&self, end: usize) -> Result<Owned> {
        let chars = chars(self)?;
        string(chars.text().slice(0..checked(end, chars.text())?))
    }

    "substringWithRange:" => fn substring(&self, range: NSRange) -> Result<Owned> {
        read_part(self, range, string)
    }

    "stringByAppendingString:" => fn appending(&self, string: &NSString) -> Result<Owned> {
        joined([chars(self)?.text(), chars(string)?.text()])
    }

    "stringByPaddingToLength:withString:startingAtIndex:" =>
    fn padding(&self, length: usize, padding: Option<&NSString>, start: usize) -> Result<Owned> {
        let (chars, padding) = (chars(self)?, chars_or_empty(padding)?);
        let (text, padding) = (chars.text(), padding.text());
        if length <= text.len() {
            return string(text.slice(0..length));
        } else if start >= padding.len() {
            return Err(invalid("the padding is empty, or the index is beyond it"));
        }
        let mut padded = Buffer::from(text);
        padded.reserve(length - text.len(), padding).map_err(|_| too_large(length))?;
        let mut next = padding.after(start);
        while let missing @ 1.. = length - padded.text().len() {
            padded.push(next.slice(0..missing.min(next.len())));
            next = padding;
        }
        string(padded.text())
    }

    "stringByTrimmingCharactersInSet:" =>
    fn trimming(&self, set: &NSCharacterSet) -> Result<Owned> {
        let chars = chars(self)?;
        let text = chars.text();
        let rest = text.after(set.find(text.points(), false)?.map_or(text.len(), |it| it.start));
        let kept = rest.slice(0..set.find(rest.points_backwards(), false)?.map_or(0, |it| it.end));
        if kept.len() == text.len() && is_fixed(self) { Ok(self.owned()) } else { string(kept) }
    }

    "stringByReplacingCharactersInRange:withString:" =>
    fn replacing_range(&self, range: NSRange, replacement: &NSString) -> Result<Owned> {
        splice(chars(self)?.text(), range, chars(replacement)?.text())
    }

    "stringByReplacingOccurrencesOfString:withString:" =>
    fn replacing(&self, target: &NSString, replacement: &NSString) -> Result<Owned> {
        let chars = chars(self)?;
        match replace_all(chars.text(), target, replacement, 0)? {
            Some((changed, _)) => string(changed.text()),
            None if is_fixed(self) => Ok(self.owned()),
            None => string(chars.text()),
        }
    }

    "stringByReplacingOccurrencesOfString:withString:options:range:" =>
    fn replacing_with(
        &self,
        target: &NSString,
        replacement: &NSString,
        options: usize,
        range: NSRange,
    ) -> Result<Owned> {
        if options & REGULAR_EXPRESSION != 0 {
            let replaced = self.replacing_pattern(target, replacement, options, range)?;
            return require(replaced, "the result");
        }
        let chars = chars(self)?;
        let text = chars.text();
        match replace_all(text.slice(range.within(text.len())?), target, replacement, options)? {
            Some((changed, _)) => splice(text, range, changed.text()),
            None => string(text),
        }
    }

    "uppercaseString" => fn uppercase(&self) -> Result<Owned> { mapped(self, case::uppercase) }
    "lowercaseString" => fn lowercase(&self) -> Result<Owned> { mapped(self, case::lowercase) }

    "capitalizedString" => fn capitalized(&self) -> Result<Owned> {
        mapped(self, case::capitalized)
    }

    "localizedUppercaseString" => fn local_upper(&self) -> Result<Owned> {
        mapped(self, case::uppercase)
    }

    "localizedLowercaseString" => fn local_lower(&self) -> Result<Owned> {
        mapped(self, case::lowercase)
    }

    "localizedCapitalizedString" => fn local_capitalized(&self) -> Result<Owned> {
        mapped(self, case::capitalized)
    }

    "uppercaseStringWithLocale:" => fn with_locale(&self, _locale: Any) -> Result<Owned> {
        mapped(self, case::uppercase)
    }

    "lowercaseStringWithLocale:" => fn with_locale(&self, _locale: Any) -> Result<Owned> {
        mapped(self, case::lowercase)
    }

    "capitalizedStringWithLocale:" => fn with_locale(&self, _locale: Any) -> Result<Owned> {
        mapped(self, case::capitalized)
    }

    "decomposedStringWithCanonicalMapping" => fn nfd(&self) -> Result<Owned> {
        string_of(chars(self)?.to_utf8().nfd().to_string())
    }

    "precomposedStringWithCanonicalMapping" => fn nfc(&self) -> Result<Owned> {
        string_of(chars(self)?.to_utf8().nfc().to_string())
    }

    "decomposedStringWithCompatibilityMapping" => fn nfkd(&self) -> Result<Owned> {
        string_of(chars(self)?.to_utf8().nfkd().to_string())
    }

    "precomposedStringWithCompatibilityMapping" => fn nfkc(&self) -> Result<Owned> {
        string_of(chars(self)?.to_utf8().nfkc().to_string())
    }

    "stringByFoldingWithOptions:locale:" =>
    fn folding(&self, options: usize, _locale: Any) -> Result<Owned> {
        let options = Options::from_bits_truncate(options) | Options::LITERAL;
        let folded = Buffer::Wide(options.folded(chars(self)?.text()).collect());
        // Taking accents off takes other characters apart too, such as Hangul's.
        match options.contains(Options::DIACRITIC_INSENSITIVE) {
            true => string_of(folded.text().to_utf8().nfc().to_string()),
            false => string(folded.text()),
        }
    }

    "stringByRemovingPercentEncoding" => fn unescaped(&self) -> Result<Option<Owned>> {
        let text = chars(self)?.to_utf8();
        let is_whole = |escape: &str| {
            escape
                .as_bytes()
                .first_chunk::<2>()
                .is_some_and(|it| it.iter().all(u8::is_ascii_hexdigit))
        };
        let decoded = percent_decode_str(&text).decode_utf8().ok();
        decoded.filter(|_| text.split('%').skip(1).all(is_whole)).map(string_of).transpose()
    }

    "stringByAddingPercentEncodingWithAllowedCharacters:" =>
    fn escaped(&self, allowed: &NSCharacterSet) -> Result<Owned> {
        let mut out = Buffer::default();
        for byte in chars(self)?.to_utf8().bytes() {
            match byte.is_ascii() && allowed.contains(byte.into())? {
                true => out.repeat(byte, 1),
                false => out.push_str(percent_encode_byte(byte)),
            }
        }
        string(out.text())
    }
} }

#[inline]
fn checked(index: usize, text: Text) -> Result<usize> {
    if index <= text.len() { Ok(index) } else { Err(bad_index(index, text.len())) }
}

fn mapped(this: &Object, map: fn(Text) -> Buffer) -> Result<Owned> {
    string(map(chars(this)?.text()).text())
}

fn splice(text: Text, range: NSRange, replacement: Text) -> Result<Owned> {
    let range = range.within(text.len())?;
    joined([text.slice(0..range.start), replacement, text.after(range.end)])
}

/// The new text and how many replacements it has, unless there are none.
pub fn replace_all(
    text: Text,
    target: &NSString,
    replacement: &NSString,
    options: usize,
) -> Result<Option<(Buffer, usize)>> {
    let (options, mut found) = (Options::from_bits_truncate(options), Vec::new());
    let (target, replacement) = (chars(target)?, chars(replacement)?);
    search::find_each(text, target.text(), options, |place| {
        found.push(place);
        Ok::<_, Exception>(())
    })?;
    if found.is_empty() {
        return Ok(None);
    } else if options.contains(Options::BACKWARDS) {
        found.reverse();
    }
    let (mut out, mut kept_from) = (Buffer::default(), 0);
    let most = found.len().saturating_mul(replacement.text().len()).saturating_add(text.len());
    out.reserve(most, Text::EMPTY).map_err(|_| too_large(most))?;
    for place in &found {
        out.push(text.slice(kept_from..place.start));
        out.push(replacement.text());
        kept_from = place.end;
    }
    out.push(text.after(kept_from));
    Ok(Some((out, found.len())))
}
