//! The value of an `NSNumber`, and its forms as C types.

use core::cmp::Ordering;

use super::digits::Digits;
use super::float;
use super::text::Text;

#[derive(Clone, Copy, Debug)]
pub enum Scalar {
    Bool(bool),
    /// With the letter that encodes its type: `c`, `s`, `i` or `q`.
    Signed(i64, u8),
    /// Only a value too large for `Signed`.
    Unsigned(u64),
    Float(f32),
    Double(f64),
}

use Scalar::*;

/// As on a Mac, an unsigned value takes the next larger signed type.
macro_rules! from_integers {
    ($($type:ty => $letter:literal),*) => {$(
        impl From<$type> for Scalar {
            #[inline]
            fn from(value: $type) -> Self {
                i64::try_from(value).map_or(Unsigned(value as u64), |value| Signed(value, $letter))
            }
        }
    )*};
}

from_integers!(i8 => b'c', u8 => b's', i16 => b's', u16 => b'i', i32 => b'i', u32 => b'q');
from_integers!(i64 => b'q', u64 => b'q', usize => b'q');

impl From<bool> for Scalar {
    fn from(value: bool) -> Self {
        Bool(value)
    }
}

impl From<f32> for Scalar {
    fn from(value: f32) -> Self {
        Float(value)
    }
}

impl From<f64> for Scalar {
    fn from(value: f64) -> Self {
        Double(value)
    }
}

impl Scalar {
    /// The letter that encodes its type.
    pub fn letter(self) -> u8 {
        match self {
            Bool(_) => b'c',
            Signed(_, letter) => letter,
            Unsigned(_) => b'Q',
            Float(_) => b'f',
            Double(_) => b'd',
        }
    }

    /// The value without its fraction. Casting this narrows it as C would.
    #[inline]
    pub fn integer(self) -> i128 {
        match self {
            Bool(value) => value.into(),
            Signed(value, _) => value.into(),
            Unsigned(value) => value.into(),
            _ if self.double() < 0.0 => (self.double() as i64).into(),
            _ => (self.double() as u64).into(),
        }
    }

    /// As [`integer`](Self::integer), but a float beyond the range stops at its nearest end.
    #[inline]
    pub fn signed(self) -> i64 {
        if let Float(_) | Double(_) = self { self.double() as i64 } else { self.integer() as i64 }
    }

    /// As [`signed`](Self::signed), for C's `int`.
    #[inline]
    pub fn int(self) -> i32 {
        if let Float(_) | Double(_) = self { self.double() as i32 } else { self.integer() as i32 }
    }

    #[inline]
    pub fn double(self) -> f64 {
        match self {
            Bool(value) => value.into(),
            Signed(value, _) => value as f64,
            Unsigned(value) => value as f64,
            Float(value) => value.into(),
            Double(value) => value,
        }
    }

    /// Orders by exact value, whatever the types. NaN equals itself, and precedes all else.
    #[inline(always)]
    pub fn compare(self, other: Self) -> Ordering {
        match (self, other) {
            (Signed(left, _), Signed(right, _)) => left.cmp(&right),
            _ => self.compare_mixed(other),
        }
    }

    fn compare_mixed(self, other: Self) -> Ordering {
        // Two values that round to one `f64` differ only if they are large integers.
        let exact = |scalar: Self| match scalar {
            Float(_) | Double(_) => scalar.double() as i128,
            _ => scalar.integer(),
        };
        let (left, right) = (self.double(), other.double());
        let rounded = left.partial_cmp(&right).unwrap_or(right.is_nan().cmp(&left.is_nan()));
        rounded.then_with(|| exact(self).cmp(&exact(other)))
    }

    /// Equal values hash alike, whatever the types.
    #[inline(always)]
    pub fn hash(self) -> usize {
        if let Signed(value, _) = self { value as usize } else { self.hash_other() }
    }

    fn hash_other(self) -> usize {
        match self {
            _ if self.double().is_nan() => 0,
            _ if self.compare(Double(self.double())).is_ne()
                || self.integer() as f64 == self.double() =>
            {
                self.integer() as usize
            }
            _ => (self.double().to_bits() ^ self.double().to_bits() >> 32) as usize,
        }
    }

    /// Lends its description to `show`.
    #[inline]
    pub fn describe<R>(self, show: impl FnOnce(Text) -> R) -> R {
        let precision = if let Float(_) = self { 7 } else { 16 };
        let digits = match self {
            Float(_) | Double(_) => Digits::general(self.double(), precision),
            _ => Some(Digits::integer(self.integer().unsigned_abs() as u64)),
        };
        let Some(mut digits) = digits else {
            return show(Text::Ascii(float::signed_general(self.double(), precision).as_bytes()));
        };
        if self.double().is_sign_negative() {
            digits.prepend_byte(b'-');
        }
        show(Text::Ascii(digits.bytes()))
    }

    /// Reads the type that `letter` encodes from the low bytes of a word, if it is a number.
    pub fn from_bits(letter: u8, bits: u64) -> Option<Self> {
        Some(match letter {
            b'B' => Bool(bits as u8 != 0),
            b'c' => (bits as i8).into(),
            b'C' => (bits as u8).into(),
            b's' => (bits as i16).into(),
            b'S' => (bits as u16).into(),
            b'i' | b'l' => (bits as i32).into(),
            b'I' | b'L' => (bits as u32).into(),
            b'q' => (bits as i64).into(),
            b'Q' => bits.into(),
            b'f' => Float(f32::from_bits(bits as u32)),
            b'd' => Double(f64::from_bits(bits)),
            _ => return None,
        })
    }

    /// A word whose low bytes are the value as its own type.
    pub fn to_bits(self) -> u64 {
        match self {
            Float(value) => value.to_bits().into(),
            Double(value) => value.to_bits(),
            _ => self.integer() as u64,
        }
    }
}
