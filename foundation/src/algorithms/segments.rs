//! Lines, words and user-perceived characters. Each is found from what lies near it.

use alloc::vec::Vec;
use core::ops::Range;

use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

use super::text::Text;

/// A piece of text, and the same with the separators that follow it.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub piece: Range<usize>,
    pub enclosing: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Line,
    Paragraph,
    Character,
    Word,
    Sentence,
}

impl Kind {
    /// The first segment at or after `start`, which is where another ended, or 0.
    pub fn next(self, text: Text, start: usize) -> Option<Segment> {
        text.get(start)?;
        let whole = |end| Segment { piece: start..end, enclosing: start..end };
        Some(match self {
            Self::Line | Self::Paragraph => self.line_from(text, start),
            Self::Character => whole(start + character_at(text.after(start), 0).end),
            Self::Sentence => {
                whole(first_piece(text, start, |it| it.split_sentence_bounds().next()))
            }
            Self::Word => {
                let piece = word_from(text, start)?;
                let end = word_from(text, piece.end).map_or(text.len(), |next| next.start);
                Segment { piece, enclosing: start..end }
            }
        })
    }

    /// The last few segments before `end`, which is where another starts. None only at the start.
    pub fn previous(self, text: Text, end: usize) -> Vec<Segment> {
        let text = text.slice(0..end);
        let mut start = end;
        while let Some(last) = start.checked_sub(1) {
            start = match self {
                Self::Character => character_at(text, last).start,
                Self::Word => after_last(text.slice(0..last), |unit| matches!(unit, 0x20 | 0x0a)),
                Self::Sentence => Self::Paragraph.line_at(text, last).enclosing.start,
                _ => self.line_at(text, last).enclosing.start,
            };
            // A word's separators belong to the word before it.
            let is_start = |word: &Range<usize>| word.start < last + 1;
            let first = match self {
                Self::Word => {
                    word_from(text.slice(0..last + 1), start).filter(is_start).map(|it| it.start)
                }
                _ => Some(start),
            };
            if let Some(first) = first {
                let is_first = self == Self::Word && !has_word_before(text, first);
                let first = self.next(text, if is_first { 0 } else { first });
                return core::iter::successors(first, |it| self.next(text, it.enclosing.end))
                    .collect();
            }
        }
        Vec::new()
    }

    fn is_break(self, unit: u16) -> bool {
        matches!(unit, 0x0a | 0x0d | 0x2029) || self == Self::Line && matches!(unit, 0x85 | 0x2028)
    }

    /// CR LF is one break.
    fn line_from(self, text: Text, start: usize) -> Segment {
        let length = match text.after(start) {
            Text::Ascii(rest) => memchr::memchr2(b'\n', b'\r', rest),
            Text::Wide(rest) => rest.iter().position(|&unit| self.is_break(unit)),
        };
        let end = length.map_or(text.len(), |length| start + length);
        let next = text.len().min(end + 1 + usize::from(is_crlf(text, end)));
        Segment { piece: start..end, enclosing: start..next }
    }

    /// The line or paragraph that holds `index`, which may be the text's length.
    pub fn line_at(self, text: Text, index: usize) -> Segment {
        let index = index - usize::from(is_crlf(text, index.wrapping_sub(1)));
        self.line_from(text, after_last(text.slice(0..index), |unit| self.is_break(unit)))
    }
}

fn is_crlf(text: Text, index: usize) -> bool {
    text.get(index) == Some(0x0d) && text.get(index + 1) == Some(0x0a)
}

fn after_last(text: Text, is_wanted: impl Fn(u16) -> bool) -> usize {
    text.units().rposition(is_wanted).map_or(0, |index| index + 1)
}

fn is_in_word(point: u32) -> bool {
    char::from_u32(point).is_some_and(char::is_alphanumeric)
}

fn has_word_before(text: Text, index: usize) -> bool {
    text.slice(0..index).points_backwards().any(|(_, point)| is_in_word(point))
}

fn word_from(text: Text, mut start: usize) -> Option<Range<usize>> {
    let is_letter = |unit: &u16| u8::try_from(*unit).is_ok_and(|it| it.is_ascii_alphabetic());
    let is_blank = |unit: u16| matches!(unit, 0x20 | 0x0a);
    loop {
        let first = text.get(start)?;
        let letters = text.after(start).units().take_while(is_letter).count();
        let end = match text.get(start + letters.max(1)) {
            // Letters that end at a space, and a space before a letter, need no tables.
            next if letters > 0 && next.is_none_or(is_blank) => {
                return Some(start..start + letters);
            }
            Some(..0x80) if is_blank(first) => start + 1,
            _ => first_piece(text, start, |it| it.split_word_bounds().next()),
        };
        if text.slice(start..end).points().any(|(_, point)| is_in_word(point)) {
            return Some(start..end);
        }
        start = end;
    }
}

/// Where the piece that starts at `start` ends. Twice its length is read, as a rule may look ahead.
fn first_piece(text: Text, start: usize, split: impl Fn(&str) -> Option<&str>) -> usize {
    let within = |reach: usize| {
        let end = text.len().min(start + reach);
        let length = split(&text.slice(start..end).to_utf8())?.encode_utf16().count();
        (end == text.len() || 2 * length + 8 <= reach).then_some(start + length)
    };
    (5..usize::BITS - 1).find_map(|power| within(1 << power)).unwrap_or(text.len())
}

/// The user-perceived character that the unit at `index` belongs to.
pub fn character_at(text: Text, index: usize) -> Range<usize> {
    let is_simple = |at: usize| text.get(at).is_none_or(|unit| unit < 0x300 && unit != 0x0d);
    if [index.wrapping_sub(1), index, index + 1].into_iter().all(is_simple) {
        return index..index + 1;
    }
    let whole = |at: usize| text.point_before(at + 1).map_or(at, |(_, start)| start);
    let index = whole(index);
    let within = |reach: usize| {
        let (start, end) =
            (whole(index.saturating_sub(reach)), whole(text.len().min(index + reach)));
        let before = text.slice(start..index).to_utf8().len();
        let near = text.slice(start..end).to_utf8();
        // A byte more is claimed where the text goes on, so the cursor says if it needs that.
        let base = usize::from(start > 0);
        let length = base + near.len() + usize::from(end < text.len());
        let mut cursor = GraphemeCursor::new(base + before, length, true);
        let after = cursor.next_boundary(&near, base).ok()??;
        let first = GraphemeCursor::new(after, length, true).prev_boundary(&near, base).ok()??;
        let unit_at = |offset: usize| start + near[..offset - base].encode_utf16().count();
        Some(unit_at(first)..unit_at(after))
    };
    (3..usize::BITS - 1).find_map(|power| within(1 << power)).expect("the whole text is enough")
}
