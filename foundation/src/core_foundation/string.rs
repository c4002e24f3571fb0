//! Strings.

use super::*;
use crate::algorithms::compare::compare;
use crate::algorithms::encoding::Encoding;
use crate::algorithms::fold::Options;
use crate::algorithms::text::{Buffer, Text};
use crate::algorithms::url::{QUERY, allows, escape};
use crate::text::concrete::{chars, chars_or_empty, read_part, string, string_of};
use crate::text::converting::encode;
use crate::text::creating::decoding;
use crate::text::heap::__NSCFString;
use crate::text::mutable::NSMutableString;
use crate::text::string::NSString;

/// The `NSStringEncoding` of a `CFStringEncoding`.
fn bridged(encoding: u32) -> usize {
    match encoding {
        0 => 30,
        0x100 => 10,
        0x201 => 5,
        0x600 => 1,
        0x0800_0100 => Encoding::UTF8,
        _ => 0x8000_0000 | encoding as usize,
    }
}

fn decoded(bytes: &[u8], encoding: u32) -> Result<Id> {
    Ok(decoding(NSString::class(), bytes, bridged(encoding))?.map_or(NIL, Strong::into_raw))
}

functions! { unsafe extern "C" {
    fn CFStringConvertEncodingToNSStringEncoding(encoding: u32) -> usize {
        bridged(encoding)
    }

    fn CFStringCreateWithCString(
        _allocator: Allocator,
        text: *const c_char,
        encoding: u32,
    ) -> Result<Id> {
        // SAFETY: the caller passes a C string.
        decoded(require(unsafe { c_string(text) }, "the C string")?.to_bytes(), encoding)
    }

    fn CFStringCreateWithBytes(
        _allocator: Allocator,
        bytes: *const u8,
        count: usize,
        encoding: u32,
    ) -> Result<Id> {
        // SAFETY: the caller counted them.
        decoded(unsafe { c_array(bytes, count) }, encoding)
    }

    fn CFStringCreateWithCharacters(
        _allocator: Allocator,
        units: *const u16,
        count: usize,
    ) -> Result<Id> {
        // SAFETY: the caller counted them.
        created(string(Text::Wide(unsafe { c_array(units, count) })))
    }

    fn CFStringCreateCopy(_allocator: Allocator, text: &Object) -> Result<Id> {
        created(string(chars(text)?.text()))
    }

    fn CFStringCreateMutable(_allocator: Allocator, _limit: usize) -> Result<Id> {
        created(__NSCFString::mutable(Buffer::default()))
    }

    fn CFStringCreateMutableCopy(
        _allocator: Allocator,
        _limit: usize,
        text: &Object,
    ) -> Result<Id> {
        created(__NSCFString::mutable(chars(text)?.text().into()))
    }

    fn CFStringCreateWithSubstring(
        _allocator: Allocator,
        text: &NSString,
        range: NSRange,
    ) -> Result<Id> {
        created(read_part(text, range, string))
    }

    fn CFStringAppend(text: &NSMutableString, more: &NSString) -> Result<()> {
        text.replace_range(NSRange { location: text.length()?, length: 0 }, more)
    }

    fn CFStringGetLength(text: &NSString) -> Result<usize> {
        text.length()
    }

    fn CFStringGetCharacterAtIndex(text: &NSString, index: usize) -> Result<u16> {
        text.character_at(index)
    }

    fn CFStringGetCharacters(text: &NSString, range: NSRange, buffer: *mut u16) -> Result<()> {
        let units = read_part(text, range, |part| Ok(part.to_wide().into_owned()))?;
        // SAFETY: the caller has room for the range.
        unsafe { copy_out(&units, buffer) };
        Ok(())
    }

    fn CFStringGetCString(
        text: &Object,
        buffer: *mut u8,
        size: usize,
        encoding: u32,
    ) -> Result<bool> {
        let Some(mut bytes) = encode(text, bridged(encoding))?.filter(|it| it.len() < size) else {
            return Ok(false);
        };
        bytes.push(0);
        // SAFETY: the caller has room for `size` bytes, and these are no more.
        unsafe { copy_out(&bytes, buffer) };
        Ok(true)
    }

    fn CFStringCompare(left: &Object, right: &Object, options: usize) -> Result<isize> {
        // Unlike Foundation, it is literal unless it is told otherwise.
        const NONLITERAL: usize = 16;
        let literal = if options & NONLITERAL == 0 { Options::LITERAL } else { Options::empty() };
        Ok(compare(
            chars(left)?.text(),
            chars(right)?.text(),
            Options::from_bits_truncate(options) | literal,
        ) as isize)
    }

    fn CFURLCreateStringByAddingPercentEscapes(
        _allocator: Allocator,
        text: &Object,
        kept: Option<&NSString>,
        escaped: Option<&NSString>,
    ) -> Result<Id> {
        let (kept, escaped) = (chars_or_empty(kept)?.to_utf8(), chars_or_empty(escaped)?.to_utf8());
        let is_plain = |it| kept.contains(it) || allows(QUERY, it) && !escaped.contains(it);
        created(string_of(escape(&chars(text)?.to_utf8(), is_plain)))
    }
} }
