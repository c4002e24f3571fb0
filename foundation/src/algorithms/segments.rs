//! Lines, words and user-perceived characters in UTF-16 text.

use alloc::vec::Vec;
use core::ops::Range;

use unicode_segmentation::{GraphemeCursor, UnicodeSegmentation};

use super::utf16;

/// A piece of text, and the same with the separators that follow it.
pub struct Segment {
    pub piece: Range<usize>,
    pub enclosing: Range<usize>,
}

/// Pieces that end at a line break. CR LF is one break.
pub fn lines(units: &[u16]) -> Vec<Segment> {
    split_at_breaks(units, &[0x0a, 0x0d, 0x85, 0x2028, 0x2029])
}

pub fn paragraphs(units: &[u16]) -> Vec<Segment> {
    split_at_breaks(units, &[0x0a, 0x0d, 0x2029])
}

fn split_at_breaks(units: &[u16], breaks: &[u16]) -> Vec<Segment> {
    let (mut segments, mut start) = (Vec::new(), 0);
    while start < units.len() {
        let end = start + units[start..].iter().take_while(|unit| !breaks.contains(unit)).count();
        let next =
            units.len().min(end + if units[end..].starts_with(&[0x0d, 0x0a]) { 2 } else { 1 });
        segments.push(Segment { piece: start..end, enclosing: start..next });
        start = next;
    }
    segments
}

pub fn characters(units: &[u16]) -> Vec<Segment> {
    let text = utf16::to_string(units);
    let pieces = located(text.graphemes(true));
    pieces.map(|(piece, _)| Segment { enclosing: piece.clone(), piece }).collect()
}

pub fn words(units: &[u16]) -> Vec<Segment> {
    let text = utf16::to_string(units);
    let mut segments: Vec<Segment> = Vec::new();
    for (piece, word) in located(text.split_word_bounds()) {
        if word.chars().any(char::is_alphanumeric) {
            let start = if segments.is_empty() { 0 } else { piece.start };
            segments.push(Segment { enclosing: start..piece.end, piece });
        } else if let Some(last) = segments.last_mut() {
            last.enclosing.end = piece.end;
        }
    }
    segments
}

fn located<'a>(
    pieces: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = (Range<usize>, &'a str)> {
    pieces.scan(0, |end, piece| {
        let start = *end;
        *end += piece.encode_utf16().count();
        Some((start..*end, piece))
    })
}

/// The user-perceived character that the unit at `index` belongs to. It reads only what is near.
pub fn character_at(units: &[u16], index: usize) -> Range<usize> {
    let whole =
        |at: usize| at - usize::from(at > 0 && matches!(units.get(at), Some(0xdc00..0xe000)));
    let index = whole(index);
    let within = |reach: usize| {
        let (start, end) =
            (whole(index.saturating_sub(reach)), whole(units.len().min(index + reach)));
        let before = utf16::to_string(&units[start..index]);
        let text = before.clone() + &utf16::to_string(&units[index..end]);
        // A byte more is claimed where the text goes on, so the cursor says if it needs that.
        let base = usize::from(start > 0);
        let length = base + text.len() + usize::from(end < units.len());
        let mut cursor = GraphemeCursor::new(base + before.len(), length, true);
        let after = cursor.next_boundary(&text, base).ok()??;
        let first = GraphemeCursor::new(after, length, true).prev_boundary(&text, base).ok()??;
        let unit_at = |offset: usize| start + text[..offset - base].encode_utf16().count();
        Some(unit_at(first)..unit_at(after))
    };
    (3..usize::BITS - 1).find_map(|power| within(1 << power)).expect("the whole text is enough")
}

/// Each run of letters gets a capital, and then lower case.
pub fn capitalize(units: &[u16]) -> Vec<u16> {
    let mut out = Vec::with_capacity(units.len());
    let mut in_word = false;
    for character in utf16::to_string(units).chars() {
        let mut push = |changed: char| out.extend_from_slice(changed.encode_utf16(&mut [0; 2]));
        if in_word {
            character.to_lowercase().for_each(&mut push);
        } else {
            character.to_uppercase().for_each(&mut push);
        }
        in_word = character.is_alphabetic()
            || in_word && matches!(character, '\'' | '’' | '\u{300}'..='\u{36f}');
    }
    out
}
