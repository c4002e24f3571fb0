//! Reading any string, and making one in the smallest of the three private forms.

use alloc::string::String;
use alloc::sync::Arc;

use super::heap::__NSCFString;
use super::string::NSString;
use super::tagged::Short;
use crate::algorithms::bytes;
use crate::algorithms::text::{Buffer, Text};
use crate::define::constant::Literal;
use crate::define::*;

/// A string's text. It stays as it is, whatever then happens to a mutable string.
pub enum Chars<'a> {
    Borrowed(Text<'a>),
    Short(Short),
    Shared(Arc<Buffer>),
}

impl Chars<'_> {
    #[inline]
    pub fn text(&self) -> Text<'_> {
        match self {
            Self::Borrowed(text) => *text,
            Self::Short(short) => short.text(),
            Self::Shared(buffer) => buffer.text(),
        }
    }

    pub fn to_utf8(&self) -> String {
        self.text().to_utf8().into_owned()
    }
}

/// The text of one of our own immutable strings. A tagged one's is put in `scratch`.
#[inline(always)]
pub fn fixed_text<'a>(object: &'a Object, scratch: &'a mut Short) -> Option<Text<'a>> {
    if let Some(string) = exactly::<__NSCFString>(object) {
        return string.fixed_text();
    }
    if let Some(literal) = Literal::of(object) {
        return Some(literal.text());
    }
    *scratch = Short::of(object)?;
    Some(scratch.text())
}

/// The same, if that is known to be ASCII. It calls nothing, so its caller needs no frame.
#[inline(always)]
pub fn known_ascii<'a>(object: &'a Object, scratch: &'a mut Short) -> Option<&'a [u8]> {
    if let Some(string) = exactly::<__NSCFString>(object) {
        return if let Text::Ascii(bytes) = string.fixed_text()? { Some(bytes) } else { None };
    }
    if let Some(literal) = Literal::of(object) {
        return literal.known_ascii();
    }
    *scratch = Short::of(object)?;
    Some(scratch.bytes())
}

/// Whether this is one of our own strings, and can never change.
#[inline(always)]
pub fn is_fixed(object: &Object) -> bool {
    match exactly::<__NSCFString>(object) {
        Some(string) => string.fixed_text().is_some(),
        None => Short::of(object).is_some() || Literal::of(object).is_some(),
    }
}

/// The text of one of our own strings. It sends no message.
#[inline(always)]
pub fn own_chars(object: &Object) -> Option<Chars<'_>> {
    match exactly::<__NSCFString>(object) {
        Some(string) => string
            .fixed_text()
            .map(Chars::Borrowed)
            .or_else(|| string.shared_buffer().map(Chars::Shared)),
        None => match Literal::of(object) {
            Some(literal) => Some(Chars::Borrowed(literal.text())),
            None => Short::of(object).map(Chars::Short),
        },
    }
}

/// The text of any string.
#[inline(never)]
pub fn chars(object: &Object) -> Result<Chars<'_>> {
    own_chars(object).map_or_else(|| ask_for_chars(object.treat_as()), Ok)
}

#[cold]
#[inline(never)]
fn ask_for_chars(string: &NSString) -> Result<Chars<'_>> {
    let units = (0..string.length()?).map(|index| string.character_at(index));
    Ok(Chars::Shared(Arc::new(Buffer::Wide(units.collect::<Result<_>>()?))))
}

/// Nil reads as the empty string.
#[inline]
pub fn chars_or_empty(string: Option<&NSString>) -> Result<Chars<'_>> {
    string.map_or(Ok(Chars::Borrowed(Text::EMPTY)), |string| chars(string))
}

/// Lends part of any string to `read`. A program's own subclass is asked for only that part.
#[inline(always)]
pub fn read_part<R>(
    string: &NSString,
    range: NSRange,
    read: impl FnOnce(Text) -> Result<R>,
) -> Result<R> {
    let (chars, range) = match own_chars(string) {
        Some(chars) => (chars, range),
        None => (ask_for_part(string, range)?, (0..range.length).into()),
    };
    read(chars.text().slice(range.within(chars.text().len())?))
}

#[cold]
fn ask_for_part(string: &NSString, range: NSRange) -> Result<Chars<'_>> {
    let units = range.within(string.length()?)?.map(|index| string.character_at(index));
    Ok(Chars::Shared(Arc::new(Buffer::Wide(units.collect::<Result<_>>()?))))
}

/// The hash of one of our own strings, if it is at hand.
#[inline(always)]
pub fn kept_hash(object: &Object) -> Option<u32> {
    match exactly::<__NSCFString>(object) {
        Some(string) => string.kept_hash(),
        None => {
            Short::of(object).map(Short::hash).or_else(|| Literal::of(object).map(Literal::hash))
        }
    }
}

/// The hash of one of our own strings. It sends no message.
pub fn own_hash(object: &Object) -> Option<u32> {
    kept_hash(object).or_else(|| exactly::<__NSCFString>(object).map(__NSCFString::text_hash))
}

/// A new immutable string.
#[inline(always)]
pub fn string(text: Text) -> Result<Owned> {
    #[inline(never)]
    fn long(ascii: &[u8]) -> Result<Owned> {
        __NSCFString::joining(&[Text::Ascii(ascii)])
    }

    #[inline(never)]
    fn wide(text: Text) -> Result<Owned> {
        text.to_ascii()
            .map_or_else(|| __NSCFString::joining(&[text]), |it| string(Text::Ascii(&it)))
    }

    match text {
        Text::Ascii([]) => Ok(literal!(c"").retain()),
        Text::Ascii(ascii) => {
            Short::new(ascii).map_or_else(|| long(ascii), |it| Ok(it.into_object()))
        }
        Text::Wide(_) => wide(text),
    }
}

/// A new immutable string of one text after another.
pub fn joined<const COUNT: usize>(pieces: [Text; COUNT]) -> Result<Owned> {
    let length = pieces.iter().map(|piece| piece.len()).sum();
    let is_narrow = |piece: &Text| matches!(piece, Text::Ascii(_));
    if length >= 8 && pieces.iter().all(is_narrow) || !pieces.iter().all(|piece| piece.is_ascii()) {
        return __NSCFString::joining(&pieces);
    }
    let mut buffer = Buffer::with_capacity(length);
    pieces.into_iter().for_each(|piece| buffer.push(piece));
    string(buffer.text())
}

pub fn string_of(text: impl AsRef<str>) -> Result<Owned> {
    fn of(text: &str) -> Result<Owned> {
        match bytes::is_ascii(text.as_bytes()) {
            true => string(Text::Ascii(text.as_bytes())),
            false => string(Buffer::from(text).text()),
        }
    }
    of(text.as_ref())
}
