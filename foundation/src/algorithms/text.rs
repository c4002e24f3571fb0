//! Text as UTF-16 units, which take one byte each if all are ASCII.

use alloc::borrow::Cow;
use alloc::collections::TryReserveError;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::bytes;

/// Borrowed text. Wide text may happen to be all ASCII, and behaves the same either way.
#[derive(Clone, Copy, Debug)]
pub enum Text<'a> {
    Ascii(&'a [u8]),
    Wide(&'a [u16]),
}

use Text::{Ascii, Wide};

impl<'a> Text<'a> {
    pub const EMPTY: Self = Ascii(&[]);

    #[inline(always)]
    pub fn len(self) -> usize {
        match self {
            Ascii(bytes) => bytes.len(),
            Wide(units) => units.len(),
        }
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<u16> {
        match self {
            Ascii(bytes) => bytes.get(index).map(|&byte| byte.into()),
            Wide(units) => units.get(index).copied(),
        }
    }

    #[inline(always)]
    pub fn slice(self, range: Range<usize>) -> Self {
        match self {
            Ascii(bytes) => Ascii(&bytes[range]),
            Wide(units) => Wide(&units[range]),
        }
    }

    #[inline(always)]
    pub fn after(self, start: usize) -> Self {
        self.slice(start..self.len())
    }

    #[inline]
    pub fn units(self) -> impl DoubleEndedIterator<Item = u16> + ExactSizeIterator + Clone + 'a {
        (0..self.len()).map(move |index| self.get(index).unwrap_or(0))
    }

    /// The code point that starts at `index`, and where it ends. Half of a pair stands for itself.
    #[inline]
    pub fn point_at(self, index: usize) -> Option<(u32, usize)> {
        let first = self.get(index)?;
        Some(match first {
            0xd800..0xdc00 if let Some(second @ 0xdc00..0xe000) = self.get(index + 1) => {
                (paired(first, second), index + 2)
            }
            _ => (first.into(), index + 1),
        })
    }

    /// The code point that ends at `index`, and where it starts.
    #[inline]
    pub fn point_before(self, index: usize) -> Option<(u32, usize)> {
        let last = self.get(index.wrapping_sub(1))?;
        Some(match last {
            0xdc00..0xe000
                if let Some(first @ 0xd800..0xdc00) = self.get(index.wrapping_sub(2)) =>
            {
                (paired(first, last), index - 2)
            }
            _ => (last.into(), index - 1),
        })
    }

    /// Each code point, with the indexes of its units.
    #[inline]
    pub fn points(self) -> impl Iterator<Item = (Range<usize>, u32)> + 'a {
        let mut at = 0;
        core::iter::from_fn(move || {
            let (point, end) = self.point_at(at)?;
            Some((core::mem::replace(&mut at, end)..end, point))
        })
    }

    /// As [`points`](Self::points), from the last.
    #[inline]
    pub fn points_backwards(self) -> impl Iterator<Item = (Range<usize>, u32)> + 'a {
        let mut at = self.len();
        core::iter::from_fn(move || {
            let (point, start) = self.point_before(at)?;
            Some((start..core::mem::replace(&mut at, start), point))
        })
    }

    #[inline]
    pub fn is_ascii(self) -> bool {
        match self {
            Ascii(_) => true,
            Wide(units) => units.iter().all(|&unit| unit < 0x80),
        }
    }

    /// One byte for each unit, if all are ASCII.
    pub fn to_ascii(self) -> Option<Cow<'a, [u8]>> {
        match self {
            Ascii(bytes) => Some(bytes.into()),
            Wide(units) => self.is_ascii().then(|| units.iter().map(|&unit| unit as u8).collect()),
        }
    }

    pub fn to_wide(self) -> Cow<'a, [u16]> {
        match self {
            Ascii(bytes) => bytes.iter().map(|&byte| u16::from(byte)).collect(),
            Wide(units) => units.into(),
        }
    }

    /// Half of a surrogate pair becomes U+FFFD, which is also one unit long.
    pub fn to_utf8(self) -> Cow<'a, str> {
        match self {
            Ascii(bytes) => str::from_utf8(bytes).unwrap_or_default().into(),
            Wide(units) => String::from_utf16_lossy(units).into(),
        }
    }

    /// Equal texts hash alike, whatever their forms.
    pub fn hash(self) -> u32 {
        match (self.to_ascii(), self) {
            (None, Wide(units)) => bytes::hash(bytemuck::cast_slice(units)),
            (ascii, _) => bytes::hash(&ascii.unwrap_or_default()),
        }
    }
}

#[inline]
fn paired(first: u16, second: u16) -> u32 {
    0x10000 + (u32::from(first & 0x3ff) << 10 | u32::from(second & 0x3ff))
}

impl PartialEq for Text<'_> {
    #[inline(always)]
    fn eq(&self, other: &Self) -> bool {
        #[inline(never)]
        fn equal_units(left: Text, right: Text) -> bool {
            match (left, right) {
                (Wide(left), Wide(right)) => {
                    bytes::equal(bytemuck::cast_slice(left), bytemuck::cast_slice(right))
                }
                _ => left.len() == right.len() && left.units().eq(right.units()),
            }
        }
        match (*self, *other) {
            (Ascii(left), Ascii(right)) => bytes::equal(left, right),
            (left, right) => equal_units(left, right),
        }
    }
}

/// Text that can grow. It stays ASCII for as long as all that is put in it is.
#[derive(Clone, Debug)]
pub enum Buffer {
    Ascii(Vec<u8>),
    Wide(Vec<u16>),
}

impl Default for Buffer {
    fn default() -> Self {
        Self::Ascii(Vec::new())
    }
}

impl From<Text<'_>> for Buffer {
    fn from(text: Text) -> Self {
        match text.to_ascii() {
            Some(bytes) => Self::Ascii(bytes.into()),
            None => Self::Wide(text.to_wide().into()),
        }
    }
}

impl From<&str> for Buffer {
    fn from(text: &str) -> Self {
        if bytes::is_ascii(text.as_bytes()) {
            return Self::Ascii(text.into());
        }
        let (mut units, mut end) = (alloc::vec![0; text.len()], 0);
        for character in text.chars() {
            if character.is_ascii() {
                units[end] = character as u16;
                end += 1;
            } else {
                end += character.encode_utf16(&mut units[end..]).len();
            }
        }
        units.truncate(end);
        Self::Wide(units)
    }
}

impl Buffer {
    #[inline]
    pub fn with_capacity(length: usize) -> Self {
        Self::Ascii(Vec::with_capacity(length))
    }

    #[inline(always)]
    pub fn text(&self) -> Text<'_> {
        match self {
            Self::Ascii(bytes) => Ascii(bytes),
            Self::Wide(units) => Wide(units),
        }
    }

    /// Appends ASCII to ASCII, if there is room already.
    #[inline(always)]
    pub fn try_push(&mut self, text: Text) -> bool {
        match (self, text) {
            (Self::Ascii(own), Ascii(more)) => bytes::try_append(own, more),
            _ => false,
        }
    }

    #[inline(never)]
    pub fn push(&mut self, text: Text) {
        if !self.try_push(text) {
            self.push_slowly(text);
        }
    }

    #[inline(never)]
    fn push_slowly(&mut self, text: Text) {
        match (&mut *self, text) {
            (Self::Ascii(own), Ascii(more)) => own.extend_from_slice(more),
            (Self::Wide(own), Ascii(more)) => own.extend(more.iter().map(|&byte| u16::from(byte))),
            (Self::Wide(own), Wide(more)) => own.extend_from_slice(more),
            (Self::Ascii(own), Wide(more)) if text.is_ascii() => {
                own.extend(more.iter().map(|&unit| unit as u8));
            }
            (Self::Ascii(_), Wide(more)) => self.widened(more.len()).extend_from_slice(more),
        }
    }

    pub fn push_str(&mut self, text: &str) {
        if bytes::is_ascii(text.as_bytes()) {
            self.push(Ascii(text.as_bytes()));
        } else {
            self.widened(text.len()).extend(text.encode_utf16());
        }
    }

    /// Appends this many of an ASCII character.
    #[inline]
    pub fn repeat(&mut self, byte: u8, count: usize) {
        match self {
            _ if count == 0 => {}
            Self::Ascii(own) => own.resize(own.len() + count, byte),
            Self::Wide(own) => own.resize(own.len() + count, byte.into()),
        }
    }

    pub fn replace(&mut self, range: Range<usize>, text: Text) {
        if let Self::Ascii(own) = self
            && let Some(bytes) = text.to_ascii()
        {
            return replace_in(own, range, &bytes);
        }
        replace_in(self.widened(text.len()), range, &text.to_wide());
    }

    /// Makes room for `more` units, in the form that `like` needs.
    pub fn reserve(&mut self, more: usize, like: Text) -> Result<(), TryReserveError> {
        /// Near the end of memory, there may be room for what is asked and not for double.
        fn grow<T>(vector: &mut Vec<T>, more: usize) -> Result<(), TryReserveError> {
            let ample = more.max(32usize.saturating_sub(vector.len()));
            vector.try_reserve(ample).or_else(|_| vector.try_reserve_exact(more))
        }
        match self {
            Self::Ascii(own) if like.is_ascii() => grow(own, more),
            _ => grow(self.widened(0), more),
        }
    }

    fn widened(&mut self, more: usize) -> &mut Vec<u16> {
        if let Self::Ascii(bytes) = self {
            let mut units = Vec::with_capacity(bytes.capacity().max(bytes.len() + more));
            units.extend(bytes.iter().map(|&byte| u16::from(byte)));
            *self = Self::Wide(units);
        }
        let Self::Wide(units) = self else { unreachable!("it has just been widened") };
        units
    }

    /// What `write!` calls. Unlike the trait's, it cannot fail.
    pub fn write_fmt(&mut self, text: fmt::Arguments<'_>) {
        fmt::write(self, text).expect("appending cannot fail");
    }
}

/// `Vec::splice`, which moves element by element.
fn replace_in<T: Copy + Default>(vector: &mut Vec<T>, range: Range<usize>, new: &[T]) {
    let (old_length, end) = (vector.len(), range.start + new.len());
    let new_length = old_length - range.len() + new.len();
    vector.resize(old_length.max(new_length), T::default());
    if end != range.end {
        vector.copy_within(range.end..old_length, end);
    }
    vector[range.start..end].copy_from_slice(new);
    vector.truncate(new_length);
}

impl fmt::Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push_str(text);
        Ok(())
    }
}
