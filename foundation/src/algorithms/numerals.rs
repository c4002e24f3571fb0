//! The number at the very start of a text, as `NSScanner` reads it. One too large stops at a limit.

use super::parse;
use super::text::Text;

/// A value, and the units that it takes up.
pub type Scanned<T> = Option<(T, usize)>;

#[derive(Clone, Copy)]
struct Cursor<'a> {
    text: Text<'a>,
    at: usize,
}

impl Cursor<'_> {
    fn peek(self) -> Option<char> {
        char::from_u32(self.text.get(self.at)?.into())
    }

    fn skips(&mut self, any_of: &str) -> bool {
        let is_next = self.peek().is_some_and(|next| any_of.contains(next));
        self.at += usize::from(is_next);
        is_next
    }

    /// Says whether it is a minus.
    fn sign(&mut self) -> bool {
        !self.skips("+") && self.skips("-")
    }

    fn digit(&mut self, base: u32) -> Option<u32> {
        self.peek()?.to_digit(base).inspect(|_| self.at += 1)
    }

    fn digits(&mut self, base: u32) -> Option<u64> {
        let mut sum = u64::from(self.digit(base)?);
        while let Some(digit) = self.digit(base) {
            sum = sum.saturating_mul(base.into()).saturating_add(digit.into());
        }
        Some(sum)
    }

    fn signed(&mut self) -> Option<i128> {
        let sign = if self.sign() { -1 } else { 1 };
        Some(sign * i128::from(self.digits(10)?))
    }

    /// Moves on only if `read` succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        read(&mut ahead).inspect(|_| *self = ahead)
    }

    fn hex_prefix(&mut self) -> Option<()> {
        (self.skips("0") && self.skips("xX")).then_some(())
    }

    fn exponent(&mut self, letters: &str) -> Option<i128> {
        self.attempt(|it| it.skips(letters).then(|| it.signed())?)
    }
}

fn scan<T>(text: Text, read: impl FnOnce(&mut Cursor) -> Option<T>) -> Scanned<T> {
    let mut cursor = Cursor { text, at: 0 };
    Some((read(&mut cursor)?, cursor.at))
}

pub fn integer(text: Text) -> Scanned<i128> {
    scan(text, |it| it.signed())
}

pub fn unsigned(text: Text) -> Scanned<u64> {
    scan(text, |it| (!it.sign()).then(|| it.digits(10))?)
}

pub fn hexadecimal(text: Text) -> Scanned<u64> {
    scan(text, |it| {
        it.attempt(|it| it.hex_prefix().and_then(|()| it.digits(16))).or_else(|| it.digits(16))
    })
}

pub fn float(text: Text) -> Scanned<f64> {
    scan(text, |it| {
        it.sign();
        let whole = it.digits(10);
        whole.or(it.skips(".").then(|| it.digits(10)).flatten())?;
        it.exponent("eE");
        Some(parse::float(text.slice(0..it.at)))
    })
}

pub fn hexadecimal_float(text: Text) -> Scanned<f64> {
    scan(text, |it| {
        let sign = if it.sign() { -1.0 } else { 1.0 };
        it.hex_prefix()?;
        let (mut bits, mut power, mut count) = (0u64, 0, 0);
        for is_fraction in [false, true] {
            while let Some(digit) = it.digit(16) {
                // Digits past the sixteenth matter only to the rounding.
                let is_full = bits >> 60 != 0;
                bits = if is_full {
                    bits | u64::from(digit != 0)
                } else {
                    bits << 4 | u64::from(digit)
                };
                power += 4 * (i128::from(is_full) - i128::from(is_fraction));
                count += 1;
            }
            if is_fraction || !it.skips(".") {
                break;
            }
        }
        let power = (power + it.exponent("pP").unwrap_or(0)).clamp(-2000, 2000) as i64;
        let two_to = |power: i64| f64::from_bits(((1023 + power) as u64) << 52);
        (count > 0).then(|| sign * bits as f64 * two_to(power / 2) * two_to(power - power / 2))
    })
}
