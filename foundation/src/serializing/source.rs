//! The text that a reader is given, and the errors that point into it.

use alloc::borrow::Cow;
use alloc::format;
use core::fmt::Display;

use crate::algorithms::encoding::{Encoding, Order};
use crate::define::*;
use crate::failure::{Attempt, Failure, cocoa};
use crate::program::error::NSDebugDescriptionErrorKey;
use crate::text::concrete::string_of;
use crate::values::number::number;

string_constants! {
    NSJSONSerializationErrorIndex = c"NSJSONSerializationErrorIndex";
}

/// Unicode in any encoding. Without a mark, the zeroes of the first character tell which.
pub fn decode(bytes: &[u8]) -> Attempt<Cow<'_, str>> {
    let encoding = match bytes {
        [0, 0, 0xfe, 0xff, ..] | [0xff, 0xfe, 0, 0, ..] => Encoding::Utf32(Order::Marked),
        [0xfe, 0xff, ..] | [0xff, 0xfe, ..] => Encoding::Utf16(Order::Marked),
        [0, 0, 0, _, ..] => Encoding::Utf32(Order::Big),
        [_, 0, 0, 0, ..] => Encoding::Utf32(Order::Little),
        [0, _, ..] => Encoding::Utf16(Order::Big),
        [_, 0, ..] => Encoding::Utf16(Order::Little),
        _ => {
            let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
            let invalid = |error: core::str::Utf8Error| {
                malformed(bytes, error.valid_up_to(), "Invalid UTF-8")
            };
            return str::from_utf8(bytes).map(Cow::from).map_err(invalid);
        }
    };
    let decoded =
        encoding.decode(bytes).ok_or_else(|| corrupt("Invalid UTF-16 or UTF-32", bytes.len()))?;
    Ok(decoded.text().to_utf8().into_owned().into())
}

/// A problem at a byte of UTF-8 text. As on a Mac, lines count from 1 and columns from 0.
#[cold]
pub fn malformed(text: &[u8], offset: usize, problem: impl Display) -> Failure {
    let before = &text[..offset.min(text.len())];
    let line = 1 + before.iter().filter(|&&byte| byte == b'\n').count();
    let is_start = |byte: &&u8| !(0x80..0xc0).contains(*byte);
    let column = before.iter().rev().take_while(|&&byte| byte != b'\n').filter(is_start).count();
    corrupt(format_args!("{problem} around line {line}, column {column}"), offset)
}

/// `NSPropertyListReadCorruptError`, which JSON uses too.
#[cold]
pub fn corrupt(problem: impl Display, offset: usize) -> Failure {
    let problem = format!("{problem}.");
    let description =
        format!("The data couldn’t be read because it isn’t in the correct format. {problem}");
    cocoa(3840, description, || {
        Ok([
            (NSDebugDescriptionErrorKey, string_of(&problem)?),
            (NSJSONSerializationErrorIndex, number(offset as u64)?),
        ]
        .into())
    })
}
