//! Finding one text in another, in time that is at worst linear in their lengths.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use memchr::memmem;

use super::fold::{Options, extends, is_inert};
use super::text::Text;

/// Where `part` first occurs, or last. An empty part occurs nowhere.
#[inline]
pub fn find(text: Text, part: Text, options: Options) -> Option<Range<usize>> {
    match (text, part) {
        (Text::Ascii(text), Text::Ascii(part)) if !options.contains(Options::CASE_INSENSITIVE) => {
            find_bytes(text, part, options)
        }
        _ => Pattern::new(text, part, options).find(text),
    }
}

/// Passes on each occurrence that overlaps none found before it, in the order of the search.
#[inline]
pub fn find_each<E>(
    text: Text,
    part: Text,
    options: Options,
    mut found: impl FnMut(Range<usize>) -> Result<(), E>,
) -> Result<(), E> {
    if let (Text::Ascii(text), Text::Ascii(&[byte]), true) = (text, part, options.is_empty()) {
        let mut start = 0;
        while let Some(offset) = find_byte(&text[start..], byte) {
            start += offset + 1;
            found(start - 1..start)?;
        }
        return Ok(());
    }
    if let (Text::Wide(text), Text::Ascii(&[byte @ (b'\t'..=b':' | b'|')]), true) =
        (text, part, options.is_empty())
    {
        let is_whole =
            |at: usize| !Text::Wide(text).point_at(at + 1).is_some_and(|it| extends(it.0));
        let places =
            text.iter().enumerate().filter(|&(at, &unit)| unit == u16::from(byte) && is_whole(at));
        return places.into_iter().try_for_each(|(at, _)| found(at..at + 1));
    }
    let is_plain = matches!((text, part), (Text::Ascii(_), Text::Ascii(_)))
        && !options.contains(Options::CASE_INSENSITIVE);
    let pattern = (!is_plain).then(|| Pattern::new(text, part, options));
    let mut rest = 0..text.len();
    loop {
        let within = text.slice(rest.clone());
        let next =
            pattern.as_ref().map_or_else(|| find(within, part, options), |it| it.find(within));
        let Some(next) = next else { return Ok(()) };
        let next = rest.start + next.start..rest.start + next.end;
        rest = match () {
            () if options.contains(Options::ANCHORED) => 0..0,
            () if options.contains(Options::BACKWARDS) => rest.start..next.start,
            () => next.end..rest.end,
        };
        found(next)?;
    }
}

/// A separator is most often near, and then a few words find it before `memchr` would have started.
#[inline(always)]
pub fn find_byte(text: &[u8], byte: u8) -> Option<usize> {
    const ONES: u64 = u64::MAX / 0xff;
    let mut start = 0;
    while start < 32 {
        let Some(&word) = text[start..].first_chunk() else {
            return text[start..].iter().position(|&it| it == byte).map(|offset| start + offset);
        };
        let differences = u64::from_le_bytes(word) ^ (ONES * u64::from(byte));
        match differences.wrapping_sub(ONES) & !differences & (ONES << 7) {
            0 => start += 8,
            zeros => return Some(start + zeros.trailing_zeros() as usize / 8),
        }
    }
    memchr::memchr(byte, &text[start..]).map(|offset| start + offset)
}

fn find_bytes(text: &[u8], part: &[u8], options: Options) -> Option<Range<usize>> {
    /// Up to this many places to try, it is quicker to try them than to prepare a search.
    const FEW: usize = 12;
    let (last, &first) = (text.len().checked_sub(part.len())?, part.first()?);
    let is_at = |start: &usize| {
        let there = &text[*start..][..part.len()];
        there.last() == part.last() && super::bytes::equal(there, part)
    };
    let start = match (options.contains(Options::ANCHORED), options.contains(Options::BACKWARDS)) {
        (true, backwards) => Some(if backwards { last } else { 0 }).filter(is_at),
        (false, true) => memmem::rfind(text, part),
        (false, false) => 'search: {
            let mut from = 0;
            for _ in 0..FEW {
                from += find_byte(&text[from..=last], first)?;
                if is_at(&from) {
                    break 'search Some(from);
                }
                from += 1;
            }
            memmem::find(&text[from..], part).map(|offset| from + offset)
        }
    }?;
    Some(start..start + part.len())
}

/// What is looked for, folded and in the order of the search, for Knuth, Morris and Pratt's method.
struct Pattern {
    units: Vec<u16>,
    /// For each prefix, the length of the longest that is also a proper suffix of it.
    borders: Vec<usize>,
    options: Options,
    /// Whether the text's own units can be matched, each folded alone.
    is_unit_by_unit: bool,
}

impl Pattern {
    fn new(text: Text, part: Text, options: Options) -> Self {
        let is_exact = !options.intersects(Options::INSENSITIVE);
        // The Kelvin sign, a Greek question mark and a Greek accent decompose to these three.
        let has_one_spelling = || part.units().all(|it| it < 0x80 && !b"K;`".contains(&(it as u8)));
        let is_unit_by_unit = matches!(text, Text::Ascii(_))
            || is_exact && (options.contains(Options::LITERAL) || has_one_spelling());
        let mut units: Vec<_> = options.folded(part).collect();
        if options.contains(Options::BACKWARDS) {
            units.reverse();
        }
        let mut pattern = Self { borders: vec![0; units.len()], units, options, is_unit_by_unit };
        for at in 1..pattern.units.len() {
            pattern.borders[at] = pattern.advance(pattern.borders[at - 1], pattern.units[at]);
        }
        pattern
    }

    /// How many units match once this one has followed `matched` others.
    #[inline(always)]
    fn advance(&self, mut matched: usize, unit: u16) -> usize {
        while self.units.get(matched) != Some(&unit) {
            let Some(last) = matched.checked_sub(1) else { return 0 };
            matched = self.borders[last];
        }
        matched + 1
    }

    fn find(&self, text: Text) -> Option<Range<usize>> {
        match text {
            _ if self.units.is_empty() => None,
            _ if !self.is_unit_by_unit => self.find_sequences(text),
            Text::Ascii(bytes) if self.options.contains(Options::CASE_INSENSITIVE) => {
                self.find_units(text, bytes.iter().map(|byte| byte.to_ascii_lowercase().into()))
            }
            Text::Ascii(bytes) => self.find_units(text, bytes.iter().map(|&byte| byte.into())),
            Text::Wide(units) => self.find_units(text, units.iter().copied()),
        }
    }

    #[inline(always)]
    fn find_units(
        &self,
        text: Text,
        units: impl DoubleEndedIterator<Item = u16> + ExactSizeIterator,
    ) -> Option<Range<usize>> {
        let (length, total) = (self.units.len(), text.len());
        let is_whole = |end: usize| {
            self.options.contains(Options::LITERAL)
                || !text.point_at(end).is_some_and(|(next, _)| extends(next))
        };
        let end = if self.options.contains(Options::BACKWARDS) {
            let read = self.scan(units.rev(), |read| is_whole(total - read + length))?;
            total - read + length
        } else {
            self.scan(units, is_whole)?
        };
        Some(end - length..end)
    }

    /// How many units are read up to the end of the first match that is accepted.
    #[inline(always)]
    fn scan(
        &self,
        mut units: impl ExactSizeIterator<Item = u16>,
        accepts: impl Fn(usize) -> bool,
    ) -> Option<usize> {
        let (total, length, mut matched) = (units.len(), self.units.len(), 0);
        if self.options.contains(Options::ANCHORED) {
            let is_there = units.take(length).eq(self.units.iter().copied());
            return (is_there && accepts(length)).then_some(length);
        }
        let first = self.units[0];
        loop {
            matched = match matched {
                0 => units.find(|&unit| unit == first).map(|_| 1)?,
                _ => self.advance(matched, units.next()?),
            };
            if matched == length && accepts(total - units.len()) {
                return Some(total - units.len());
            }
        }
    }

    fn find_sequences(&self, text: Text) -> Option<Range<usize>> {
        let (options, length) = (self.options, self.units.len());
        let backwards = options.contains(Options::BACKWARDS);
        // For each of the last folded units, where its sequence began if it was the first of that.
        let mut origins = vec![None; length];
        let (mut read, mut matched, mut folded) = (0, 0, Vec::new());
        let mut at = if backwards { text.len() } else { 0 };
        let may_skip =
            !options.intersects(Options::BACKWARDS | Options::ANCHORED) && is_inert(self.units[0]);
        loop {
            if may_skip && matched == 0 {
                let cannot_start =
                    |&unit: &u16| is_inert(unit) && options.fold_inert(unit) != self.units[0];
                at += text.after(at).units().take_while(cannot_start).count();
            }
            let (from, next) = match backwards {
                true => (at, options.sequence_start(text, at)),
                false => (at, options.sequence_end(text, at)),
            };
            if next == from || options.contains(Options::ANCHORED) && read >= length {
                return None;
            }
            at = next;
            folded.clear();
            options.fold(text.slice(from.min(at)..from.max(at)), &mut folded);
            if backwards {
                folded.reverse();
            }
            for (index, &unit) in folded.iter().enumerate() {
                origins[read % length] = (index == 0).then_some(from);
                (read, matched) = (read + 1, self.advance(matched, unit));
            }
            if matched == length
                && (read == length || !options.contains(Options::ANCHORED))
                && let Some(origin) = origins[read % length]
            {
                return Some(origin.min(at)..origin.max(at));
            }
        }
    }
}
