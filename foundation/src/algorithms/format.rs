//! Format strings: C's, with `%@`, `%C`, `%S` and numbered arguments.

use alloc::string::String;
use alloc::vec::Vec;

use super::digits::Digits;
use super::float;
use super::search::find_byte;
use super::text::{Buffer, Text};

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

    fn push_description(&mut self, out: &mut Buffer, object: usize) -> Result<(), Self::Error>;

    /// What lies at `address`, up to a zero or `limit` elements.
    fn terminated<T: Copy + Default + PartialEq>(&self, address: usize, limit: usize) -> &[T];
}

/// Appends the formatted text.
pub fn format<A: Arguments>(
    out: &mut Buffer,
    template: Text,
    arguments: &mut A,
) -> Result<(), A::Error> {
    // Conversions are all ASCII, so they are read from one byte for each unit.
    let narrowed: Vec<u8>;
    let bytes = match template {
        Text::Ascii(bytes) => bytes,
        Text::Wide(units) => {
            narrowed = units.iter().map(|&unit| unit.min(0xff) as u8).collect();
            &narrowed
        }
    };
    let mut numbered = Vec::new();
    let (mut rest, place) = (bytes, |rest: &[u8]| bytes.len() - rest.len());
    while let Some(length) = find_byte(rest, b'%') {
        if length > 0 {
            out.push(template.slice(place(rest)..place(rest) + length));
        }
        let conversion = &rest[length..];
        rest = &conversion[1..];
        // The commonest conversions need no parsing.
        match rest {
            [b'@', after @ ..] => {
                rest = after;
                let object = arguments.next(Kind::Word) as usize;
                if object == 0 {
                    out.push_str("(null)")
                } else {
                    arguments.push_description(out, object)?
                }
                continue;
            }
            [b'd', after @ ..] | [b'l', b'd', after @ ..] => {
                let word = arguments.next(Kind::Word);
                let value = if rest[0] == b'd' { (word as i32).into() } else { word as i64 };
                let mut digits = Digits::integer(value.unsigned_abs());
                if value < 0 {
                    digits.prepend_byte(b'-');
                }
                out.push(Text::Ascii(digits.bytes()));
                rest = after;
                continue;
            }
            _ => {}
        }
        let mut spec = Spec::parse(&mut rest);
        if spec.is_numbered() && numbered.is_empty() {
            numbered = read_numbered(conversion, arguments);
        }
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
            None if spec.letter == 0 => {}
            None => out.push(template.slice(place(rest) - 1..place(rest))),
        }
    }
    if !rest.is_empty() {
        out.push(template.after(place(rest)));
    }
    Ok(())
}

/// Reads every argument that has a number, as only the whole format says what kind each is.
#[cold]
fn read_numbered(template: &[u8], arguments: &mut impl Arguments) -> Vec<u64> {
    let mut kinds = Vec::new();
    let mut rest = template;
    while let Some(start) = find_byte(rest, b'%') {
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
    letter: u8,
}

impl Spec {
    /// Reads what follows a percent sign.
    #[inline(always)]
    fn parse(rest: &mut &[u8]) -> Self {
        let mut spec = Self { integer_bits: 32, ..Self::default() };
        // Flags, digits and the like all come before `@`.
        if rest.first().is_some_and(|&first| first < b'@') {
            spec.parse_layout(rest);
        }
        while let &[length @ (b'l' | b'h' | b'z' | b'q' | b't' | b'j' | b'L'), ref after @ ..] =
            *rest
        {
            *rest = after;
            spec.integer_bits = if length == b'h' { (spec.integer_bits / 2).max(8) } else { 64 };
        }
        spec.letter = rest.split_off_first().copied().unwrap_or(0);
        spec
    }

    #[inline(always)]
    fn parse_layout(&mut self, rest: &mut &[u8]) {
        self.number = take_number(rest);
        while let &[flag @ (b'-' | b'0' | b'#' | b'+' | b' ' | b'\''), ref after @ ..] = *rest {
            *rest = after;
            match flag {
                b'-' => self.left = true,
                b'0' => self.zeros = true,
                b'#' => self.alternate = true,
                b'+' => self.positive_sign = "+",
                b' ' if self.positive_sign.is_empty() => self.positive_sign = " ",
                _ => {}
            }
        }
        self.width_argument = take(rest, b'*').map(|_| take_number(rest));
        self.width = take_digits(rest);
        if take(rest, b'.').is_some() {
            self.precision_argument = take(rest, b'*').map(|_| take_number(rest));
            self.precision = Some(take_digits(rest));
        }
    }

    #[inline(always)]
    fn is_numbered(&self) -> bool {
        self.number
            .or(self.width_argument.flatten())
            .or(self.precision_argument.flatten())
            .is_some()
    }

    #[inline(always)]
    fn kind(&self) -> Option<Kind> {
        match self.letter {
            b'@' | b'd' | b'i' | b'u' | b'o' | b'x' | b'X' | b'D' | b'U' | b'O' | b'p' => {
                Some(Kind::Word)
            }
            b'c' | b'C' | b's' | b'S' | b'n' => Some(Kind::Word),
            b'f' | b'e' | b'g' | b'a' | b'F' | b'E' | b'G' | b'A' => Some(Kind::Double),
            _ => None,
        }
    }

    #[inline(always)]
    fn write<A: Arguments>(
        &self,
        out: &mut Buffer,
        bits: u64,
        arguments: &mut A,
    ) -> Result<(), A::Error> {
        let (word, limit) = (bits as usize, self.precision.unwrap_or(usize::MAX));
        match self.letter {
            b'@' | b's' | b'S' if word == 0 => self.pad(out, Text::Ascii(b"(null)")),
            // As on a Mac, an object takes no notice of the width.
            b'@' => arguments.push_description(out, word)?,
            b's' => {
                let bytes = arguments.terminated(word, limit);
                if super::bytes::is_ascii(bytes) {
                    self.pad(out, Text::Ascii(bytes));
                } else {
                    self.pad(out, Buffer::from(&*String::from_utf8_lossy(bytes)).text());
                }
            }
            b'S' => self.pad(out, Text::Wide(arguments.terminated(word, limit))),
            b'c' => self.pad(out, Text::Wide(&[(word as u8).into()])),
            b'C' => self.pad(out, Text::Wide(&[word as u16])),
            b'n' => {}
            _ => match self.kind() {
                Some(Kind::Double) => self.write_float(out, f64::from_bits(bits)),
                _ => self.write_integer(out, bits),
            },
        }
        Ok(())
    }

    fn write_integer(&self, out: &mut Buffer, word: u64) {
        let unused = if self.letter == b'p' { 0 } else { 64 - self.integer_bits };
        let (signed, unsigned) = ((word << unused) as i64 >> unused, word << unused >> unused);
        let marked = self.alternate && unsigned != 0;
        let (prefix, size, base) = match self.letter {
            b'd' | b'i' | b'D' => (self.sign(signed < 0), signed.unsigned_abs(), 10),
            b'p' => ("0x", unsigned, 16),
            b'x' => (if marked { "0x" } else { "" }, unsigned, 16),
            b'X' => (if marked { "0X" } else { "" }, unsigned, 16),
            b'o' | b'O' => ("", unsigned, 8),
            _ => ("", unsigned, 10),
        };
        let mut digits = Digits::default();
        match base {
            10 => digits.prepend::<10>(size, 0),
            16 => digits.prepend::<16>(size, 0),
            _ => digits.prepend::<8>(size, 0),
        }
        let digits = digits.bytes_mut();
        if self.letter == b'X' {
            digits.make_ascii_uppercase();
        }
        let zeros = self.precision.unwrap_or(1).saturating_sub(digits.len());
        let zeros = zeros.max((self.alternate && base == 8).into());
        self.pad_number(out, prefix, zeros, digits, self.precision.is_none());
    }

    fn write_float(&self, out: &mut Buffer, value: f64) {
        let sign = if value.is_nan() { "" } else { self.sign(value.is_sign_negative()) };
        let precision = self.precision.unwrap_or(6);
        let short = match self.letter {
            _ if self.alternate => None,
            b'f' => Digits::fixed(value, precision),
            b'g' => Digits::general(value, precision),
            _ => None,
        };
        match short {
            Some(digits) => self.pad_number(out, sign, 0, digits.bytes(), true),
            None => self.write_any_float(out, value, sign.into(), precision),
        }
    }

    #[cold]
    fn write_any_float(&self, out: &mut Buffer, value: f64, mut prefix: String, precision: usize) {
        let mut digits = match self.letter.to_ascii_lowercase() {
            _ if value.is_nan() => "nan".into(),
            _ if value.is_infinite() => "inf".into(),
            b'f' => float::fixed(value, precision, self.alternate),
            b'e' => float::scientific(value, precision, self.alternate),
            b'g' => float::general(value, precision, self.alternate),
            _ => {
                prefix += "0x";
                float::hexadecimal(value, self.precision, self.alternate)
            }
        };
        if self.letter.is_ascii_uppercase() {
            prefix.make_ascii_uppercase();
            digits.make_ascii_uppercase();
        }
        self.pad_number(out, &prefix, 0, digits.as_bytes(), value.is_finite());
    }

    fn sign(&self, is_negative: bool) -> &'static str {
        if is_negative { "-" } else { self.positive_sign }
    }

    #[inline(always)]
    fn pad_number(
        &self,
        out: &mut Buffer,
        prefix: &str,
        zeros: usize,
        digits: &[u8],
        may_fill: bool,
    ) {
        if self.width == 0 && zeros == 0 && prefix.is_empty() {
            return out.push(Text::Ascii(digits));
        }
        let spare = self.width.saturating_sub(prefix.len() + zeros + digits.len());
        let (before, zeros, after) = match () {
            () if self.left => (0, zeros, spare),
            () if self.zeros && may_fill => (0, zeros + spare, 0),
            () => (spare, zeros, 0),
        };
        out.repeat(b' ', before);
        out.push(Text::Ascii(prefix.as_bytes()));
        out.repeat(b'0', zeros);
        out.push(Text::Ascii(digits));
        out.repeat(b' ', after);
    }

    fn pad(&self, out: &mut Buffer, text: Text) {
        let spare = self.width.saturating_sub(text.len());
        out.repeat(b' ', if self.left { 0 } else { spare });
        out.push(text);
        out.repeat(b' ', if self.left { spare } else { 0 });
    }
}

/// Takes the next character, if it is this one.
#[inline(always)]
fn take(rest: &mut &[u8], wanted: u8) -> Option<()> {
    *rest = rest.strip_prefix(&[wanted])?;
    Some(())
}

#[inline(always)]
fn take_digits(rest: &mut &[u8]) -> usize {
    let digits = core::iter::from_fn(|| {
        let digit = rest.first().copied().filter(u8::is_ascii_digit)?;
        *rest = &rest[1..];
        Some(digit)
    });
    digits.fold(0, |sum: i32, digit| sum.saturating_mul(10).saturating_add((digit - b'0').into()))
        as usize
}

/// Takes an argument's number, such as `2$`.
#[inline(always)]
fn take_number(rest: &mut &[u8]) -> Option<usize> {
    let mut after = *rest;
    let number = take_digits(&mut after).checked_sub(1)?;
    take(&mut after, b'$')?;
    *rest = after;
    Some(number)
}
