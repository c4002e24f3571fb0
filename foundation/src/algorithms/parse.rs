//! The number at the start of a string, as `-intValue` and its kin read it. None reads as zero.

use alloc::borrow::Cow;

use super::text::Text;

/// The ASCII that follows any leading white space, and as much of it as could be a number.
#[inline(always)]
fn significant(text: Text<'_>) -> Cow<'_, [u8]> {
    #[inline(never)]
    fn narrow(text: Text<'_>) -> Cow<'_, [u8]> {
        let is_space = |unit: &u16| char::from_u32((*unit).into()).is_some_and(char::is_whitespace);
        let bytes = text.units().skip_while(is_space).map_while(|unit| u8::try_from(unit).ok());
        bytes.take_while(u8::is_ascii_graphic).collect()
    }
    match text {
        Text::Ascii(mut bytes) => {
            while let [b' ' | b'\t'..=b'\r', rest @ ..] = bytes {
                bytes = rest;
            }
            bytes.into()
        }
        Text::Wide(_) => narrow(text),
    }
}

#[inline(always)]
fn unsigned(bytes: &[u8]) -> &[u8] {
    if let [b'+' | b'-', rest @ ..] = bytes { rest } else { bytes }
}

/// Stops at the nearest limit if the number is beyond it.
#[inline]
pub fn integer(text: Text) -> i64 {
    let bytes = significant(text);
    let digits = unsigned(&bytes).iter().map_while(|&byte| char::from(byte).to_digit(10));
    let size =
        digits.fold(0, |sum: u64, digit| sum.saturating_mul(10).saturating_add(digit.into()));
    match bytes.first() {
        Some(b'-') => 0i64.saturating_sub_unsigned(size),
        _ => 0i64.saturating_add_unsigned(size),
    }
}

pub fn float(text: Text) -> f64 {
    let bytes = significant(text);
    fn after_digits(bytes: &[u8]) -> &[u8] {
        &bytes[bytes.iter().take_while(|byte| byte.is_ascii_digit()).count()..]
    }
    let mut rest = after_digits(unsigned(&bytes));
    if let [b'.', fraction @ ..] = rest {
        rest = after_digits(fraction);
    }
    if let [b'e' | b'E', exponent @ ..] = rest
        && let digits @ [b'0'..=b'9', ..] = unsigned(exponent)
    {
        rest = after_digits(digits);
    }
    let number = str::from_utf8(&bytes[..bytes.len() - rest.len()]);
    number.ok().and_then(|number| number.parse().ok()).unwrap_or(0.0)
}

pub fn boolean(text: Text) -> bool {
    let first = unsigned(&significant(text)).iter().copied().find(|&byte| byte != b'0');
    matches!(first, Some(b'Y' | b'y' | b'T' | b't' | b'1'..=b'9'))
}
