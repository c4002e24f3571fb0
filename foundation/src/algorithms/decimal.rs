//! `NSDecimal`: up to 128 bits of digits, times a power of ten. `bigdecimal` does the arithmetic.

use alloc::format;
use alloc::string::String;
use core::cmp::Ordering;
use core::num::NonZeroU64;

use bigdecimal::num_bigint::BigInt;
use bigdecimal::{BigDecimal, RoundingMode, Signed, ToPrimitive, Zero};

use super::scalar::Scalar;

/// The digits of `u128::MAX`.
const MOST_DIGITS: u64 = 39;
/// Past ten to this power, either way, nothing is near the range.
const FAR: i64 = 200;
const NEGATIVE: u32 = 1 << 12;
const COMPACT: u32 = 1 << 13;

/// From its lowest bit, `head` has 8 for the exponent, 4 for the mantissa's length, and two flags.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Decimal {
    head: u32,
    mantissa: [u16; 8],
}

/// `NSCalculationError`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Problem {
    None,
    LossOfPrecision,
    Underflow,
    Overflow,
    DivideByZero,
}

pub type Outcome = (Decimal, Problem);

/// An `NSRoundingMode`.
pub fn rounding(mode: usize) -> RoundingMode {
    match mode {
        1 => RoundingMode::Floor,
        2 => RoundingMode::Ceiling,
        3 => RoundingMode::HalfEven,
        _ => RoundingMode::HalfUp,
    }
}

impl Decimal {
    /// A negative with no digits.
    pub const NAN: Self = Self { head: NEGATIVE, mantissa: [0; 8] };

    pub fn new(mantissa: u128, exponent: i8, is_negative: bool) -> Self {
        if mantissa == 0 {
            return Self::default();
        }
        let length = (mantissa.ilog2() / 16 + 1) << 8;
        let sign = if is_negative { NEGATIVE } else { 0 };
        let head = u32::from(exponent as u8) | length | sign | COMPACT;
        Self { head, mantissa: bytemuck::cast(mantissa) }
    }

    /// `None` if it is not a number.
    fn exact(self) -> Option<BigDecimal> {
        let (length, is_negative) = (self.head as usize >> 8 & 0xf, self.head & NEGATIVE != 0);
        let words = self.mantissa.iter().take(length).rev();
        let digits = BigInt::from(words.fold(0, |high: u128, &low| high << 16 | u128::from(low)));
        let scale = -i64::from(self.head as i8);
        (length > 0 || !is_negative)
            .then(|| BigDecimal::new(if is_negative { -digits } else { digits }, scale))
    }

    /// The nearest that can be held, in the direction of `mode`.
    fn nearest(exact: &BigDecimal, mode: RoundingMode) -> Outcome {
        let magnitude = (exact.digits() as i64).saturating_sub(exact.fractional_digit_count());
        match magnitude {
            _ if exact.is_zero() => return (Self::default(), Problem::None),
            _ if magnitude <= -FAR => return (Self::NAN, Problem::Underflow),
            FAR.. => return (Self::NAN, Problem::Overflow),
            _ => {}
        }
        let held = |digits: u64| {
            let scale = (digits as i64 - magnitude).min(-i64::from(i8::MIN));
            let rounded = exact.with_scale_round(scale, mode).normalized();
            let scale = rounded.fractional_digit_count().max(-i64::from(i8::MAX));
            let (digits, _) = rounded.with_scale(scale).into_bigint_and_scale();
            let held = Self::new(digits.abs().to_u128()?, -scale as i8, digits.is_negative());
            Some((held, rounded))
        };
        match held(MOST_DIGITS).or_else(|| held(MOST_DIGITS - 1)) {
            None => (Self::NAN, Problem::Overflow),
            Some((_, rounded)) if rounded.is_zero() => (Self::NAN, Problem::Underflow),
            Some((held, rounded)) if rounded == *exact => (held, Problem::None),
            Some((held, _)) => (held, Problem::LossOfPrecision),
        }
    }

    fn computed(mode: RoundingMode, exact: impl FnOnce() -> Option<BigDecimal>) -> Outcome {
        // As on a Mac, whatever is done with a NaN overflows.
        exact().map_or((Self::NAN, Problem::Overflow), |exact| Self::nearest(&exact, mode))
    }

    /// Reads the number at the start of a text, or gives NaN.
    pub fn parse(text: &str) -> Self {
        fn split_digits(text: &str) -> (&str, &str) {
            text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
        }
        fn split_sign(text: &str) -> (&str, &str) {
            text.split_at(text.starts_with(['+', '-']).into())
        }
        let (sign, rest) = split_sign(text.trim_start());
        let (whole, rest) = split_digits(rest);
        let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (power_sign, rest) = split_sign(rest.strip_prefix(['e', 'E']).unwrap_or(""));
        let tens = |sum: i32, digit| sum.saturating_mul(10).saturating_add(i32::from(digit - b'0'));
        let power = i64::from(split_digits(rest).0.bytes().fold(0, tens));
        let power = if power_sign == "-" { -power } else { power };
        if whole.is_empty() && fraction.is_empty() {
            return Self::NAN;
        }
        // Digits that cannot be held are not read, so that a long text takes no longer.
        let all = [whole, fraction].concat();
        let all = all.trim_start_matches('0');
        let (kept, dropped) = all.split_at(all.len().min(MOST_DIGITS as usize));
        let scale = fraction.len() as i64 - dropped.len() as i64 - power;
        let digits = || format!("{sign}0{kept}").parse().ok();
        Self::computed(RoundingMode::Down, || Some(BigDecimal::new(digits()?, scale))).0
    }

    pub fn add(self, other: Self, mode: RoundingMode) -> Outcome {
        Self::computed(mode, || Some(self.exact()? + other.exact()?))
    }

    pub fn subtract(self, other: Self, mode: RoundingMode) -> Outcome {
        Self::computed(mode, || Some(self.exact()? - other.exact()?))
    }

    pub fn multiply(self, other: Self, mode: RoundingMode) -> Outcome {
        Self::computed(mode, || Some(self.exact()? * other.exact()?))
    }

    /// As on a Mac, a quotient that does not end is cut short.
    pub fn divide(self, other: Self, _: RoundingMode) -> Outcome {
        if other.exact().is_some_and(|divisor| divisor.is_zero()) {
            return (Self::NAN, Problem::DivideByZero);
        }
        Self::computed(RoundingMode::Down, || Some(self.exact()? / other.exact()?))
    }

    pub fn power(self, power: usize, mode: RoundingMode) -> Outcome {
        /// Enough that the last digit which is held is right.
        const WORKING_DIGITS: NonZeroU64 = NonZeroU64::new(2 * MOST_DIGITS).unwrap();
        Self::computed(mode, || {
            let (base, mut product) = (self.exact()?, BigDecimal::from(1));
            for bit in (0..usize::BITS - power.leading_zeros()).rev() {
                product =
                    if power >> bit & 1 == 0 { product.square() } else { product.square() * &base };
                product = product.with_precision_round(WORKING_DIGITS, mode);
                if product.fractional_digit_count().abs() > 2 * FAR {
                    break;
                }
            }
            Some(product)
        })
    }

    pub fn times_power_of_ten(self, power: i16, mode: RoundingMode) -> Outcome {
        Self::computed(mode, || Some(self.exact()? * BigDecimal::new(1.into(), -i64::from(power))))
    }

    /// To this many digits after the point.
    pub fn rounded(self, scale: i16, mode: RoundingMode) -> Self {
        let scale = i64::from(scale).clamp(-FAR, FAR);
        Self::computed(mode, || Some(self.exact()?.with_scale_round(scale, mode))).0
    }

    /// NaN precedes all else.
    pub fn compare(self, other: Self) -> Ordering {
        self.exact().cmp(&other.exact())
    }

    pub fn text(self) -> String {
        self.exact().map_or("NaN".into(), |exact| exact.normalized().to_plain_string())
    }

    /// It is exact for an integer of up to 64 bits.
    pub fn scalar(self) -> Scalar {
        let text = self.text();
        let integer = text.parse().map(i64::into).or_else(|_| text.parse().map(u64::into));
        integer.unwrap_or_else(|_| Scalar::Double(text.parse().unwrap_or(f64::NAN)))
    }
}

impl From<Scalar> for Decimal {
    /// A float becomes the shortest decimal that reads back as it.
    fn from(scalar: Scalar) -> Self {
        Self::parse(&match scalar {
            Scalar::Float(value) => format!("{value:e}"),
            Scalar::Double(value) => format!("{value:e}"),
            _ => format!("{}", scalar.integer()),
        })
    }
}
