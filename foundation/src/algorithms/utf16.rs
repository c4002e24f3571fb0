//! Text as UTF-16 units, and its conversions.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;

pub fn from_str(text: &str) -> Vec<u16> {
    let mut units = Vec::with_capacity(text.len());
    push_str(&mut units, text);
    units
}

pub fn push_str(units: &mut Vec<u16>, text: &str) {
    if text.is_ascii() {
        units.extend(text.bytes().map(u16::from));
    } else {
        units.extend(text.encode_utf16());
    }
}

/// Half of a surrogate pair becomes U+FFFD, which is also one unit long.
pub fn to_string(units: &[u16]) -> String {
    String::from_utf16_lossy(units)
}

/// Lets `write!` append to UTF-16 text.
pub struct Writer<'a>(pub &'a mut Vec<u16>);

impl Writer<'_> {
    /// What `write!` calls. Unlike the trait's, it cannot fail.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        fmt::write(self, text).expect("appending cannot fail");
    }
}

impl fmt::Write for Writer<'_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        push_str(self.0, text);
        Ok(())
    }
}

/// Each code point, with the indexes of its units. Half of a surrogate pair stands for itself.
pub fn code_points(units: &[u16]) -> impl Iterator<Item = (core::ops::Range<usize>, u32)> {
    char::decode_utf16(units.iter().copied()).scan(0, |end, decoded| {
        let start = *end;
        *end += decoded.as_ref().map_or(1, |character| character.len_utf16());
        Some((start..*end, decoded.map_or_else(|half| half.unpaired_surrogate().into(), u32::from)))
    })
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Ascii,
    Utf8,
    Latin1,
}

impl Encoding {
    /// From an `NSStringEncoding`.
    pub fn numbered(number: usize) -> Option<Self> {
        match number {
            1 => Some(Self::Ascii),
            4 => Some(Self::Utf8),
            5 => Some(Self::Latin1),
            _ => None,
        }
    }

    /// `None` if the bytes are not text in this encoding.
    pub fn decode(self, bytes: &[u8]) -> Option<Vec<u16>> {
        match self {
            Self::Utf8 => str::from_utf8(bytes).ok().map(from_str),
            // As on a Mac, reading "ASCII" lets the high bytes through.
            Self::Ascii | Self::Latin1 => Some(bytes.iter().map(|&byte| byte.into()).collect()),
        }
    }

    /// `None` if this encoding lacks one of the characters.
    pub fn encode(self, units: &[u16]) -> Option<Vec<u8>> {
        let narrow = |&unit: &u16| u8::try_from(unit).ok();
        match self {
            Self::Utf8 => String::from_utf16(units).ok().map(String::into_bytes),
            Self::Ascii => units.iter().map(|unit| narrow(unit).filter(u8::is_ascii)).collect(),
            Self::Latin1 => units.iter().map(narrow).collect(),
        }
    }
}

/// Appends text as a collection prints it: bare if it is a word, and otherwise quoted and escaped.
pub fn push_quoted(out: &mut Vec<u16>, text: &[u16]) {
    let is_plain = |&unit: &u16| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric());
    if !text.is_empty() && text.iter().all(is_plain) {
        return out.extend(text);
    }
    push_str(out, "\"");
    for &unit in text {
        match u8::try_from(unit) {
            Ok(b'"') => push_str(out, "\\\""),
            Ok(b'\\') => push_str(out, "\\\\"),
            Ok(b'\n') => push_str(out, "\\n"),
            Ok(b'\t') => push_str(out, "\\t"),
            Ok(..0x80) => out.push(unit),
            _ => write!(Writer(out), "\\U{unit:04x}"),
        }
    }
    push_str(out, "\"");
}
