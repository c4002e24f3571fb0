//! Numbers of everyday size as digits, with no allocation. `float` prints the rest.

/// A short text that is written from its end.
pub struct Digits {
    bytes: [u8; 32],
    start: usize,
}

impl Default for Digits {
    #[inline(always)]
    fn default() -> Self {
        Self { bytes: [0; _], start: 32 }
    }
}

const POWERS: [u64; 20] = {
    let (mut powers, mut at) = ([1; 20], 1);
    while at < powers.len() {
        powers[at] = 10 * powers[at - 1];
        at += 1;
    }
    powers
};

impl Digits {
    #[inline(always)]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    #[inline(always)]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.bytes[self.start..]
    }

    #[inline(always)]
    pub fn prepend_byte(&mut self, byte: u8) {
        self.start -= 1;
        self.bytes[self.start] = byte;
    }

    /// With at least `least` digits, so that zero may have none.
    #[inline(always)]
    pub fn prepend<const BASE: u64>(&mut self, mut number: u64, least: usize) {
        let end = self.start - least;
        while number != 0 || self.start > end {
            let digit = (number % BASE) as u8;
            self.prepend_byte(if digit < 10 { b'0' + digit } else { b'a' - 10 + digit });
            number /= BASE;
        }
    }

    #[inline]
    pub fn integer(number: u64) -> Self {
        let mut digits = Self::default();
        digits.prepend::<10>(number, 1);
        digits
    }

    /// `%f` of the magnitude, if its digits fit a word.
    #[inline]
    pub fn fixed(value: f64, decimals: usize) -> Option<Self> {
        Some(Self::with_point(scaled(value, decimals)?, decimals))
    }

    /// `%g` of the magnitude, if that has no exponent and its digits fit a word.
    pub fn general(value: f64, precision: usize) -> Option<Self> {
        let (size, most) = (value.abs(), *POWERS.get(precision)?);
        if size < most as f64 && size == size as u64 as f64 {
            return Some(Self::integer(size as u64));
        }
        // A guess from the exponent, which the count of digits then confirms.
        let before_point = ((size * 1e4) as u64).checked_ilog10()? as usize + 1;
        let mut decimals = (precision + 4).checked_sub(before_point)?;
        let mut number = scaled(value, decimals).filter(|it| (most / 10 + 1..most).contains(it))?;
        for zeros in [8, 8, 4, 2, 1] {
            if decimals >= zeros && number.is_multiple_of(POWERS[zeros]) {
                (number, decimals) = (number / POWERS[zeros], decimals - zeros);
            }
        }
        Some(Self::with_point(number, decimals))
    }

    #[inline(always)]
    fn with_point(number: u64, decimals: usize) -> Self {
        let mut digits = Self::default();
        if decimals > 0 {
            digits.prepend::<10>(number % POWERS[decimals], decimals);
            digits.prepend_byte(b'.');
        }
        digits.prepend::<10>(number / POWERS[decimals], 1);
        digits
    }
}

/// The magnitude times ten to a power, rounded exactly: to nearest, and a tie to even.
#[inline(always)]
fn scaled(value: f64, power: usize) -> Option<u64> {
    let (bits, factor) = (value.abs().to_bits(), *POWERS.get(power)?);
    if bits == 0 {
        return Some(0);
    }
    let shift = 1075u64.checked_sub(bits >> 52).filter(|shift| (1..120).contains(shift))?;
    let product = u128::from(bits & !(!0 << 52) | 1 << 52) * u128::from(factor);
    let rounded = product + (1 << (shift - 1)) - 1 + (product >> shift & 1);
    (rounded >> shift).try_into().ok()
}
