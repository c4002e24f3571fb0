//! Format strings: C's, with `%@`, `%C`, `%S` and numbered arguments.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::iter::repeat_n;

use super::{float, utf16};

/// Which kind of register an argument travels in.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Double,
}

/// Where a format's arguments come from, and what their pointers point to.
pub trait Arguments {
    type Error;

    /// The bits of the next argument.
    fn next(&mut self, kind: Kind) -> u64;

    fn push_description(&mut self, out: &mut Vec<u16>, object: usize) -> Result<(), Self::Error>;

    /// What lies at `address`, up to a zero or `limit` elements.
    fn terminated<T: Copy + Default + PartialEq>(&self, address: usize, limit: usize) -> &[T];
}

const PERCENT: u16 = b'%' as u16;
const SPACE: u16 = b' ' as u16;

/// Appends the formatted text.
pub fn format<A: Arguments>(
    out: &mut Vec<u16>,
    template: &[u16],
    arguments: &mut A,
) -> Result<(), A::Error> {
    let numbered = read_numbered(template, arguments);
    let mut rest = template;
    while let Some(start) = rest.iter().position(|&unit| unit == PERCENT) {
        out.extend_from_slice(&rest[..start]);
        rest = &rest[start + 1..];
        let mut spec = Spec::parse(&mut rest);
        let mut fetch = |number: Option<usize>, kind| match number {
            Some(number) => numbered.get(number).copied().unwrap_or(0),
            None => arguments.next(kind),
        };
        if let Some(number) = spec.width_argument {
            let width = fetch(number, Kind::Word) as i32;
            (spec.width, spec.left) = (width.unsigned_abs() as usize, spec.left || width < 0);
        }
        if let Some(number) = spec.precision_argument {
            spec.precision = usize::try_from(fetch(number, Kind::Word) as i32).ok();
        }
        match spec.kind() {
            Some(kind) => spec.write(out, fetch(spec.number, kind), arguments)?,
            // As on a Mac, what is no conversion loses only its percent sign.
            None => out.extend((spec.conversion != 0).then_some(spec.conversion)),
        }
    }
    out.extend_from_slice(rest);
    Ok(())
}

/// Reads every argument that has a number, as only the whole format says what kind each is.
fn read_numbered(template: &[u16], arguments: &mut impl Arguments) -> Vec<u64> {
    let mut kinds = Vec::new();
    let mut rest = if template.contains(&b'$'.into()) { template } else { &[] };
    while let Some(start) = rest.iter().position(|&unit| unit == PERCENT) {
        rest = &rest[start + 1..];
        let spec = Spec::parse(&mut rest);
        let sizes = [spec.width_argument, spec.precision_argument].into_iter().flatten().flatten();
        for (number, kind) in sizes.map(|at| (at, Kind::Word)).chain(spec.number.zip(spec.kind())) {
            // A number this large cannot be an argument's, and would read far past the last.
            if number < template.len() {
                kinds.resize(kinds.len().max(number + 1), Kind::Word);
                kinds[number] = kind;
            }
        }
    }
    kinds.into_iter().map(|kind| arguments.next(kind)).collect()
}

/// One conversion. Argument numbers count from zero.
#[derive(Default)]
struct Spec {
    number: Option<usize>,
    left: bool,
    zeros: bool,
    alternate: bool,
    positive_sign: &'static str,
    width: usize,
    width_argument: Option<Option<usize>>,
    precision: Option<usize>,
    precision_argument: Option<Option<usize>>,
    integer_bits: u32,
    conversion: u16,
}

impl Spec {
    /// Reads what follows a percent sign.
    fn parse(rest: &mut &[u16]) -> Self {
        let mut spec = Self { number: take_number(rest), integer_bits: 32, ..Self::default() };
        while let Some(flag) = take(rest, b"-0#+ '") {
            match flag {
                b'-' => spec.left = true,
                b'0' => spec.zeros = true,
                b'#' => spec.alternate = true,
                b'+' => spec.positive_sign = "+",
                b' ' if spec.positive_sign.is_empty() => spec.positive_sign = " ",
                _ => {}
            }
        }
        spec.width_argument = take(rest, b"*").map(|_| take_number(rest));
        spec.width = take_digits(rest);
        if take(rest, b".").is_some() {
            spec.precision_argument = take(rest, b"*").map(|_| take_number(rest));
            spec.precision = Some(take_digits(rest));
        }
        while let Some(length) = take(rest, b"hlqztjL") {
            spec.integer_bits = if length == b'h' { (spec.integer_bits / 2).max(8) } else { 64 };
        }
        spec.conversion = rest.split_off_first().copied().unwrap_or(0);
        spec
    }

    fn letter(&self) -> u8 {
        self.conversion.try_into().unwrap_or(0)
    }

    fn kind(&self) -> Option<Kind> {
        match self.letter().to_ascii_lowercase() {
            b'f' | b'e' | b'g' | b'a' => Some(Kind::Double),
            _ => b"@diuoxXDUOpcCsSn".contains(&self.letter()).then_some(Kind::Word),
        }
    }

    fn write<A: Arguments>(
        &self,
        out: &mut Vec<u16>,
        bits: u64,
        arguments: &mut A,
    ) -> Result<(), A::Error> {
        let (word, limit) = (bits as usize, self.precision.unwrap_or(usize::MAX));
        match self.letter() {
            b'@' | b's' | b'S' if word == 0 => self.pad(out, &utf16::from_str("(null)")),
            // As on a Mac, an object takes no notice of the width.
            b'@' => arguments.push_description(out, word)?,
            b's' => {
                let text = String::from_utf8_lossy(arguments.terminated(word, limit));
                self.pad(out, &utf16::from_str(&text));
            }
            b'S' => self.pad(out, arguments.terminated(word, limit)),
            b'c' => self.pad(out, &[(word as u8).into()]),
            b'C' => self.pad(out, &[word as u16]),
            b'n' => {}
            _ => match self.kind() {
                Some(Kind::Double) => self.write_float(out, f64::from_bits(bits)),
                _ => self.write_integer(out, bits),
            },
        }
        Ok(())
    }

    fn write_integer(&self, out: &mut Vec<u16>, word: u64) {
        let unused = if self.letter() == b'p' { 0 } else { 64 - self.integer_bits };
        let (signed, unsigned) = ((word << unused) as i64 >> unused, word << unused >> unused);
        let marked = self.alternate && unsigned != 0;
        let (prefix, mut rest, base) = match self.letter() {
            b'd' | b'i' | b'D' => (self.sign(signed < 0), signed.unsigned_abs(), 10),
            b'p' => ("0x", unsigned, 16),
            b'x' => (if marked { "0x" } else { "" }, unsigned, 16),
            b'X' => (if marked { "0X" } else { "" }, unsigned, 16),
            b'o' | b'O' => ("", unsigned, 8),
            _ => ("", unsigned, 10),
        };
        let alphabet =
            if self.letter() == b'X' { b"0123456789ABCDEF" } else { b"0123456789abcdef" };
        let mut buffer = [0; 22];
        let mut start = buffer.len();
        while rest != 0 {
            start -= 1;
            buffer[start] = alphabet[(rest % base) as usize];
            rest /= base;
        }
        let digits = &buffer[start..];
        let zeros = self.precision.unwrap_or(1).saturating_sub(digits.len());
        let zeros = zeros.max((self.alternate && base == 8).into());
        self.pad_number(out, prefix, zeros, digits, self.precision.is_none());
    }

    fn write_float(&self, out: &mut Vec<u16>, value: f64) {
        let mut prefix =
            String::from(if value.is_nan() { "" } else { self.sign(value.is_sign_negative()) });
        let precision = self.precision.unwrap_or(6);
        let mut digits = match self.letter().to_ascii_lowercase() {
            _ if value.is_nan() => "nan".into(),
            _ if value.is_infinite() => "inf".into(),
            b'f' => float::fixed(value, precision, self.alternate),
            b'e' => float::scientific(value, precision, self.alternate),
            b'g' => float::general(value, precision, self.alternate),
            _ => {
                prefix = format!("{prefix}0x");
                float::hexadecimal(value, self.precision, self.alternate)
            }
        };
        if self.letter().is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            digits.make_ascii_uppercase();
        }
        self.pad_number(out, &prefix, 0, digits.as_bytes(), value.is_finite());
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative { "-" } else { self.positive_sign }
    }

    fn pad_number(
        &self,
        out: &mut Vec<u16>,
        prefix: &str,
        zeros: usize,
        digits: &[u8],
        may_fill: bool,
    ) {
        let spare = self.width.saturating_sub(prefix.len() + zeros + digits.len());
        let (before, zeros, after) = match () {
            () if self.left => (0, zeros, spare),
            () if self.zeros && may_fill => (0, zeros + spare, 0),
            () => (spare, zeros, 0),
        };
        out.extend(repeat_n(SPACE, before));
        utf16::push_str(out, prefix);
        out.extend(repeat_n(u16::from(b'0'), zeros));
        out.extend(digits.iter().map(|&digit| u16::from(digit)));
        out.extend(repeat_n(SPACE, after));
    }

    fn pad(&self, out: &mut Vec<u16>, text: &[u16]) {
        let spare = self.width.saturating_sub(text.len());
        out.extend(repeat_n(SPACE, if self.left { 0 } else { spare }));
        out.extend_from_slice(text);
        out.extend(repeat_n(SPACE, if self.left { spare } else { 0 }));
    }
}

/// Takes the next character, if it is one of these.
#[inline(always)]
fn take(rest: &mut &[u16], choices: &[u8]) -> Option<u8> {
    // Not `contains`, which calls `memchr` where this is a few comparisons.
    let byte = u8::try_from(*rest.first()?)
        .ok()
        .filter(|byte| choices.iter().any(|choice| choice == byte))?;
    *rest = &rest[1..];
    Some(byte)
}

fn take_digits(rest: &mut &[u16]) -> usize {
    let digits = core::iter::from_fn(|| take(rest, b"0123456789"));
    digits.fold(0, |sum: i32, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
        as usize
}

/// Takes an argument's number, such as `2$`.
fn take_number(rest: &mut &[u16]) -> Option<usize> {
    let mut after = *rest;
    let number = take_digits(&mut after).checked_sub(1)?;
    take(&mut after, b"$")?;
    *rest = after;
    Some(number)
}
