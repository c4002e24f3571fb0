//! The order of two texts.

use alloc::vec::Vec;
use core::cmp::Ordering;
use core::iter::Peekable;

use super::bytes;
use super::fold::{Options, is_inert};
use super::text::Text;

#[inline(always)]
pub fn compare(left: Text, right: Text, options: Options) -> Ordering {
    match (left, right) {
        (Text::Ascii(left), Text::Ascii(right))
            if !options.intersects(Options::CASE_INSENSITIVE | Options::NUMERIC) =>
        {
            bytes::compare(left, right)
        }
        _ => compare_folded(left, right, options),
    }
}

fn compare_folded(left: Text, right: Text, options: Options) -> Ordering {
    let order = match (left, right) {
        _ if options.contains(Options::NUMERIC) => {
            let digit = |unit: &u16| char::from_u32((*unit).into())?.to_digit(10);
            compare_numerically(options.folded(left), options.folded(right), digit)
        }
        (Text::Ascii(left), Text::Ascii(right)) => {
            left.iter().map(u8::to_ascii_lowercase).cmp(right.iter().map(u8::to_ascii_lowercase))
        }
        _ => {
            let same = left.units().zip(right.units()).take_while(|(a, b)| a == b).count();
            let settles = |text: Text| text.get(same).is_none_or(is_inert);
            if settles(left) && settles(right) && !options.intersects(Options::INSENSITIVE) {
                return left.get(same).cmp(&right.get(same));
            }
            let start = options.sequence_start(left, same);
            options.folded(left.after(start)).cmp(options.folded(right.after(start)))
        }
    };
    if order.is_eq() && options.contains(Options::FORCED_ORDERING) {
        return left.units().cmp(right.units());
    }
    order
}

/// Orders two sequences item by item, but for runs of digits, which go by their values.
pub fn compare_numerically<T: Ord>(
    left: impl Iterator<Item = T>,
    right: impl Iterator<Item = T>,
    digit: impl Fn(&T) -> Option<u32> + Copy,
) -> Ordering {
    fn number<T>(
        items: &mut Peekable<impl Iterator<Item = T>>,
        digit: impl Fn(&T) -> Option<u32>,
    ) -> (usize, Vec<u32>) {
        let digits = core::iter::from_fn(|| digit(&items.next_if(|it| digit(it).is_some())?));
        let digits: Vec<_> = digits.skip_while(|&digit| digit == 0).collect();
        (digits.len(), digits)
    }

    let (mut left, mut right) = (left.peekable(), right.peekable());
    while let (Some(one), Some(other)) = (left.peek(), right.peek()) {
        let order = match digit(one).and(digit(other)) {
            Some(_) => number(&mut left, digit).cmp(&number(&mut right, digit)),
            None => left.next().cmp(&right.next()),
        };
        if order.is_ne() {
            return order;
        }
    }
    left.next().cmp(&right.next())
}

/// How many of `left`'s units match the start of `right`. It never splits a character.
pub fn common_prefix(left: Text, right: Text, options: Options) -> usize {
    let (mut length, mut others, mut folded) = (0, options.folded(right), Vec::new());
    // Where `right`'s own sequences end, in folded units, so that "e" is no prefix of "é".
    let (mut matched, mut right_end, mut right_folded) = (0, 0, 0);
    let mut end = 0;
    while end < left.len() {
        let start = end;
        end = options.sequence_end(left, start);
        folded.clear();
        options.fold(left.slice(start..end), &mut folded);
        if !folded.iter().all(|&unit| others.next() == Some(unit)) {
            break;
        }
        matched += folded.len();
        while right_folded < matched {
            let start = right_end;
            right_end = options.sequence_end(right, start);
            folded.clear();
            options.fold(right.slice(start..right_end), &mut folded);
            right_folded += folded.len();
        }
        if right_folded == matched {
            length = end;
        }
    }
    length
}
