//! What text is compared as: its canonical decomposition, less whatever the options ignore.
//!
//! Text folds one sequence at a time. A sequence is a character with the marks that follow it, and
//! a match that is not literal never starts or ends inside one.

use alloc::vec::Vec;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};

use super::text::Text;

bitflags::bitflags! {
    /// `NSStringCompareOptions`.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Options: usize {
        const CASE_INSENSITIVE = 1;
        const LITERAL = 2;
        const BACKWARDS = 4;
        const ANCHORED = 8;
        const NUMERIC = 64;
        const DIACRITIC_INSENSITIVE = 128;
        const WIDTH_INSENSITIVE = 256;
        const FORCED_ORDERING = 512;

        const INSENSITIVE = 1 | 128 | 256;
    }
}

/// Whether a code point belongs to the one before it: a mark, or a Hangul vowel or final.
#[inline]
pub fn extends(point: u32) -> bool {
    !matches!(point, ..0x300 | 0x370..0x483 | 0x3100..0xa000)
        && (matches!(point, 0x1160..0x1200) || char::from_u32(point).is_some_and(is_combining_mark))
}

/// Whether a unit is its own decomposition, and starts a sequence: ASCII, most of the Russian
/// alphabet, or a common ideograph.
#[inline]
pub fn is_inert(unit: u16) -> bool {
    unit < 0x80 || matches!(unit, 0x410..0x450 | 0x4e00..0xa000) && unit | 0x20 != 'й' as u16
}

impl Options {
    /// Where the sequence that starts at `start` ends.
    #[inline]
    pub fn sequence_end(self, text: Text, start: usize) -> usize {
        let mut end = text.point_at(start).map_or(start, |(_, end)| end);
        while let Some((point, next)) = text.point_at(end)
            && self.joins(point)
        {
            end = next;
        }
        end
    }

    /// Where the sequence that ends at `end` starts.
    #[inline]
    pub fn sequence_start(self, text: Text, mut end: usize) -> usize {
        while let Some((point, start)) = text.point_before(end) {
            end = start;
            if !self.joins(point) {
                break;
            }
        }
        end
    }

    #[inline]
    fn joins(self, point: u32) -> bool {
        extends(point) && self & (Self::LITERAL | Self::DIACRITIC_INSENSITIVE) != Self::LITERAL
    }

    #[inline(always)]
    pub fn fold_inert(self, unit: u16) -> u16 {
        // In both alphabets, a small letter comes 32 after its capital.
        let is_capital = matches!(unit, 0x41..=0x5a | 0x410..0x430);
        if is_capital && self.contains(Self::CASE_INSENSITIVE) { unit + 32 } else { unit }
    }

    /// Appends what one sequence is compared as.
    #[inline]
    pub fn fold(self, sequence: Text, out: &mut Vec<u16>) {
        match sequence.get(0) {
            Some(unit) if sequence.len() == 1 && is_inert(unit) => {
                out.push(self.fold_inert(unit));
            }
            _ => self.fold_slowly(sequence, out),
        }
    }

    fn fold_slowly(self, sequence: Text, out: &mut Vec<u16>) {
        // Half of a pair is no `char`. It can only come first.
        if let Some((half @ 0xd800..0xe000, _)) = sequence.point_at(0) {
            out.push(half as u16);
        }
        let characters = sequence.points().filter_map(|(_, point)| char::from_u32(point));
        let push = |character| self.fold_character(character, out);
        if self & (Self::LITERAL | Self::DIACRITIC_INSENSITIVE) == Self::LITERAL {
            characters.for_each(push);
        } else if let Some((point, end)) = sequence.point_at(0)
            && let (Some(only), true) = (char::from_u32(point), end == sequence.len())
        {
            unicode_normalization::char::decompose_canonical(only, push);
        } else {
            characters.nfd().for_each(push);
        }
    }

    fn fold_character(self, mut character: char, out: &mut Vec<u16>) {
        let mut push = |character: char| out.extend(&*character.encode_utf16(&mut [0; 2]));
        if self.contains(Self::DIACRITIC_INSENSITIVE) && is_diacritic(character) {
            return;
        }
        if self.contains(Self::WIDTH_INSENSITIVE) {
            character = match character {
                '\u{3000}' => ' ',
                '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(character) - 0xfee0) as u8),
                _ => character,
            };
        }
        if self.contains(Self::CASE_INSENSITIVE) {
            fold_case(character, push);
        } else {
            push(character);
        }
    }

    /// What the whole text is compared as, worked out as it is read.
    pub fn folded(self, text: Text<'_>) -> impl Iterator<Item = u16> {
        let (mut at, mut pending) = (0, Vec::new());
        core::iter::from_fn(move || {
            while pending.is_empty() {
                let (unit, start) = (text.get(at)?, at);
                at = self.sequence_end(text, start);
                if is_inert(unit) && at == start + 1 {
                    return Some(self.fold_inert(unit));
                }
                self.fold(text.slice(start..at), &mut pending);
                pending.reverse();
            }
            pending.pop()
        })
    }
}

/// An accent or the like. A vowel sign, which is also a mark, is not one.
#[inline]
pub fn is_diacritic(character: char) -> bool {
    character >= '\u{300}' && canonical_combining_class(character) != 0
}

/// Full case folding. By way of the capitals, so that `ß` meets `ss`, and both forms of sigma meet.
pub fn fold_case(character: char, mut push: impl FnMut(char)) {
    match character {
        _ if character.is_ascii() => push(character.to_ascii_lowercase()),
        // Its capital is `I`, whose small letter is another.
        'ı' => push(character),
        _ => {
            let capitals = character.to_lowercase().flat_map(char::to_uppercase);
            capitals.flat_map(char::to_lowercase).for_each(push);
        }
    }
}
