//! The number at the start of a string, as `-intValue` and its kin read it. None reads as zero.

use alloc::string::String;

/// The ASCII that follows any leading white space.
fn significant(units: &[u16]) -> impl Iterator<Item = u8> {
    let is_space = |&&unit: &&u16| char::from_u32(unit.into()).is_some_and(char::is_whitespace);
    let bytes = units.iter().skip_while(is_space);
    bytes.map_while(|&unit| u8::try_from(unit).ok().filter(u8::is_ascii))
}

fn is_sign(byte: &u8) -> bool {
    matches!(byte, b'+' | b'-')
}

/// Stops at the nearest limit if the number is beyond it.
pub fn integer(units: &[u16]) -> i64 {
    let mut bytes = significant(units).peekable();
    let sign = if bytes.next_if(is_sign) == Some(b'-') { -1 } else { 1 };
    let digits = bytes.take_while(u8::is_ascii_digit).map(|digit| i64::from(digit - b'0'));
    digits.fold(0, |sum: i64, digit| sum.saturating_mul(10).saturating_add(sign * digit))
}

pub fn float(units: &[u16]) -> f64 {
    let mut bytes = significant(units).peekable();
    let mut text = String::new();
    let mut take = |wanted: fn(&u8) -> bool, most: usize| {
        text.extend(core::iter::from_fn(|| bytes.next_if(wanted)).take(most).map(char::from));
        text.len()
    };
    take(is_sign, 1);
    take(u8::is_ascii_digit, usize::MAX);
    take(|&byte| byte == b'.', 1);
    let without_exponent = take(u8::is_ascii_digit, usize::MAX);
    if take(|byte| matches!(byte, b'e' | b'E'), 1) > without_exponent {
        take(is_sign, 1);
        take(u8::is_ascii_digit, usize::MAX);
    }
    text.parse().or_else(|_| text[..without_exponent].parse()).unwrap_or(0.0)
}

pub fn boolean(units: &[u16]) -> bool {
    let mut bytes = significant(units).peekable();
    bytes.next_if(is_sign);
    matches!(bytes.find(|&byte| byte != b'0'), Some(b'Y' | b'y' | b'T' | b't' | b'1'..=b'9'))
}
