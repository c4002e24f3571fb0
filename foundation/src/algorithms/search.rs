//! Comparing and searching UTF-16 text.

use core::cmp::Ordering;
use core::ops::Range;

bitflags::bitflags! {
    /// `NSStringCompareOptions`.
    #[derive(Clone, Copy)]
    pub struct Options: usize {
        const CASE_INSENSITIVE = 1;
        const BACKWARDS = 4;
        const ANCHORED = 8;
        const NUMERIC = 64;
    }
}

impl Options {
    /// What a unit is compared as.
    #[inline]
    pub fn fold(self, unit: u16) -> u16 {
        fn only(mut characters: impl ExactSizeIterator<Item = char>) -> Option<char> {
            characters.next().filter(|_| characters.len() == 0)
        }
        match char::from_u32(unit.into()) {
            _ if !self.contains(Self::CASE_INSENSITIVE) => unit,
            Some(ascii @ '\0'..='\x7f') => ascii.to_ascii_lowercase() as u16,
            // By way of the capital, so that both forms of sigma meet.
            Some(other) => only(only(other.to_uppercase()).unwrap_or(other).to_lowercase())
                .map_or(unit, |lower| lower as u16),
            None => unit,
        }
    }

    /// How many units the two share at their start.
    pub fn common_prefix(self, left: &[u16], right: &[u16]) -> usize {
        left.iter()
            .zip(right)
            .take_while(|&(&a, &b)| a == b || self.fold(a) == self.fold(b))
            .count()
    }
}

pub fn compare(mut left: &[u16], mut right: &[u16], options: Options) -> Ordering {
    let is_digit = |unit: &u16| (0x30..=0x39).contains(unit);
    let number_in = |text: &[u16]| {
        let end = text.iter().take_while(|unit| is_digit(unit)).count();
        let zeros = text[..end].iter().take_while(|&&unit| unit == 0x30).count();
        (zeros, end)
    };
    while let (Some(a), Some(b)) = (left.first(), right.first()) {
        let (order, used_left, used_right) =
            if options.contains(Options::NUMERIC) && is_digit(a) && is_digit(b) {
                let ((a_start, a_end), (b_start, b_end)) = (number_in(left), number_in(right));
                let (a, b) = (&left[a_start..a_end], &right[b_start..b_end]);
                ((a.len(), a).cmp(&(b.len(), b)), a_end, b_end)
            } else {
                (options.fold(*a).cmp(&options.fold(*b)), 1, 1)
            };
        if order.is_ne() {
            return order;
        }
        (left, right) = (&left[used_left..], &right[used_right..]);
    }
    left.len().cmp(&right.len())
}

/// Where `part` first occurs, or last. An empty part occurs nowhere.
pub fn find(text: &[u16], part: &[u16], options: Options) -> Option<Range<usize>> {
    let last = text.len().checked_sub(part.len()).filter(|_| !part.is_empty())?;
    let matches = |&start: &usize| options.common_prefix(&text[start..], part) == part.len();
    let start = match (options.contains(Options::ANCHORED), options.contains(Options::BACKWARDS)) {
        (false, false) => (0..last + 1).find(matches),
        (false, true) => (0..last + 1).rfind(matches),
        (true, false) => Some(0).filter(matches),
        (true, true) => Some(last).filter(matches),
    }?;
    Some(start..start + part.len())
}

/// Each occurrence that overlaps none found before it, in the order of the search.
pub fn find_all(
    text: &[u16],
    part: &[u16],
    options: Options,
) -> impl Iterator<Item = Range<usize>> {
    let mut rest = 0..text.len();
    core::iter::from_fn(move || {
        let found = find(&text[rest.clone()], part, options)?;
        let found = rest.start + found.start..rest.start + found.end;
        rest = match () {
            () if options.contains(Options::ANCHORED) => 0..0,
            () if options.contains(Options::BACKWARDS) => rest.start..found.start,
            () => found.end..rest.end,
        };
        Some(found)
    })
}

/// The stretches of `0..length` that lie between the separators, which are in order.
pub fn between(
    length: usize,
    separators: impl IntoIterator<Item = Range<usize>>,
) -> impl Iterator<Item = Range<usize>> {
    let separators = separators.into_iter().chain(core::iter::once(length..length));
    separators.scan(0, |start, next| Some(core::mem::replace(start, next.end)..next.start))
}
