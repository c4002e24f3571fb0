//! Points, sizes, rectangles and ranges, to text and back.

use alloc::format;
use alloc::string::String;
use core::str::FromStr;

use crate::algorithms::float;
use crate::define::*;
use crate::text::concrete::{chars_or_empty, string_of};

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pair(f64, f64);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Size(Pair);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Rect(Pair, Pair);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Insets([f64; 4]);

plain_data! { unsafe Pair = "{CGPoint=dd}" }
plain_data! { unsafe Size = "{CGSize=dd}" }
plain_data! { unsafe Rect = "{CGRect={CGPoint=dd}{CGSize=dd}}" }
plain_data! { unsafe Insets = "{NSEdgeInsets=dddd}" }

functions! { unsafe extern "C" {
    fn NSStringFromRange(range: NSRange) -> Result<Owned> { string_of(range_text(range)) }
    fn NSStringFromPoint(point: Pair) -> Result<Owned> { string_of(pair_text(point)) }
    fn NSStringFromSize(size: Pair) -> Result<Owned> { string_of(pair_text(size)) }
    fn NSStringFromRect(rect: Rect) -> Result<Owned> { string_of(rect_text(rect)) }

    fn NSRangeFromString(text: Any) -> Result<NSRange> {
        numbers_in(text, "").map(|[location, length]| NSRange { location, length })
    }

    fn NSPointFromString(text: Any) -> Result<Pair> { pair_in(text) }
    fn NSSizeFromString(text: Any) -> Result<Pair> { pair_in(text) }

    fn NSRectFromString(text: Any) -> Result<Rect> {
        numbers_in(text, FLOAT).map(|[x, y, width, height]| Rect(Pair(x, y), Pair(width, height)))
    }
} }

pub fn range_text(range: NSRange) -> String {
    format!("{{{}, {}}}", range.location, range.length)
}

pub fn pair_text(Pair(first, second): Pair) -> String {
    format!("{{{}, {}}}", float::signed_general(first, 17), float::signed_general(second, 17))
}

pub fn rect_text(Rect(origin, size): Rect) -> String {
    format!("{{{}, {}}}", pair_text(origin), pair_text(size))
}

fn pair_in(text: Any) -> Result<Pair> {
    numbers_in(text, FLOAT).map(|[first, second]| Pair(first, second))
}

/// What a float may be spelt with, beside digits.
const FLOAT: &str = "+-.eE";

/// The first numbers in the text, whatever lies between them. Those that it lacks are zero.
fn numbers_in<T: FromStr + Default, const COUNT: usize>(
    text: Any,
    marks: &str,
) -> Result<[T; COUNT]> {
    let text = chars_or_empty(text.map(Object::treat_as))?;
    let text = text.to_utf8();
    let words = text.split(|it: char| !it.is_ascii_digit() && !marks.contains(it));
    let mut numbers = words.filter_map(|word| word.parse().ok());
    Ok(core::array::from_fn(|_| numbers.next().unwrap_or_default()))
}
