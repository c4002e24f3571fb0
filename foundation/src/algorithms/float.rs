//! C's four ways to print a floating-point number. Each prints the magnitude, in lower case.

use alloc::format;
use alloc::string::String;
use core::iter::repeat_n;

/// No `f64` has a digit other than zero further out than this.
const EXACT_DIGITS: usize = 1100;

/// `%f`. With `keep_point`, as with the `#` flag, there is always a decimal point.
pub fn fixed(value: f64, precision: usize, keep_point: bool) -> String {
    let text = format!("{:.*}", precision.min(EXACT_DIGITS), value.abs());
    finish_digits(text, precision, keep_point)
}

/// `%e`.
pub fn scientific(value: f64, precision: usize, keep_point: bool) -> String {
    let (digits, exponent) = split(value, precision);
    format!("{}e{exponent:+03}", finish_digits(digits, precision, keep_point))
}

/// `%g`. With `keep_zeros`, as with the `#` flag, trailing zeros stay.
pub fn general(value: f64, precision: usize, keep_zeros: bool) -> String {
    let decimals = precision.max(1) - 1;
    let (_, exponent) = split(value, decimals);
    let text = match decimals.checked_add_signed(-exponent) {
        Some(decimals) if exponent >= -4 => fixed(value, decimals, keep_zeros),
        _ => scientific(value, decimals, keep_zeros),
    };
    let (digits, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    if keep_zeros || !digits.contains('.') {
        return text;
    }
    format!("{}{exponent}", digits.trim_end_matches('0').trim_end_matches('.'))
}

/// `%a`, without its `0x`. With no precision it is exact.
pub fn hexadecimal(value: f64, precision: Option<usize>, keep_point: bool) -> String {
    const DIGITS: usize = 13;
    let bits = value.abs().to_bits();
    let (mut mantissa, exponent) = match bits >> 52 {
        _ if bits == 0 => (0, 0),
        0 => (bits << (bits.leading_zeros() - 11), -1011 - bits.leading_zeros() as i32),
        biased => (bits & !(!0 << 52) | 1 << 52, biased as i32 - 1023),
    };
    let needed = DIGITS.saturating_sub(mantissa.trailing_zeros() as usize / 4);
    let precision = precision.unwrap_or(needed);
    if precision < DIGITS {
        let dropped = 4 * (DIGITS - precision);
        // Rounds to nearest, and a tie to even.
        mantissa += (1 << (dropped - 1)) - 1 + (mantissa >> dropped & 1);
    }
    let digits = format!("{mantissa:014x}");
    let point = if precision > 0 || keep_point { "." } else { "" };
    let fraction: String =
        digits[1..].chars().chain(core::iter::repeat('0')).take(precision).collect();
    format!("{}{point}{fraction}p{exponent:+}", &digits[..1])
}

/// `%.*g`, with the sign, and the names of what is not finite.
pub fn signed_general(value: f64, precision: usize) -> String {
    let sign = if value.is_sign_negative() { "-" } else { "" };
    match value {
        _ if value.is_nan() => "nan".into(),
        _ if value.is_infinite() => format!("{sign}inf"),
        _ => format!("{sign}{}", general(value, precision, false)),
    }
}

fn split(value: f64, precision: usize) -> (String, isize) {
    let text = format!("{:.*e}", precision.min(EXACT_DIGITS), value.abs());
    let (digits, exponent) = text.split_once('e').expect("the value is finite");
    (digits.into(), exponent.parse().expect("an exponent is an integer"))
}

fn finish_digits(mut text: String, precision: usize, keep_point: bool) -> String {
    text.extend(repeat_n('0', precision.saturating_sub(EXACT_DIGITS)));
    text.extend((precision == 0 && keep_point).then_some('.'));
    text
}
