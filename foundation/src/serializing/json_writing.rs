//! Objects as JSON, laid out as a Mac does it.

use alloc::format;
use core::fmt::Display;

use super::tree::{Node, TOO_DEEP, may_nest, sorted_pairs, unwritable};
use crate::algorithms::digits::Digits;
use crate::algorithms::float::signed_general;
use crate::algorithms::scalar::Scalar;
use crate::algorithms::text::Text;
use crate::collections::array;
use crate::collections::dictionary::{entries_of, pairs, storage};
use crate::define::*;
use crate::failure::{Attempt, Failure};

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub struct Options: usize {
        const PRETTY = 1;
        const SORTED_KEYS = 2;
        const FRAGMENTS_ALLOWED = 4;
        const PLAIN_SLASHES = 8;
    }
}

/// Enough to give every `double` back.
const DIGITS: usize = 17;

/// The letter that follows a backslash in each byte's escape, or zero.
static ESCAPES: [u8; 256] = {
    let mut escapes = [0; 256];
    let (mut byte, controls) = (0, b"uuuuuuuubtnufruuuuuuuuuuuuuuuuuu");
    while byte < 0x80 {
        escapes[byte] = match byte as u8 {
            ..b' ' => controls[byte],
            b'"' | b'\\' | b'/' => byte as u8,
            _ => 0,
        };
        byte += 1;
    }
    escapes
};

pub fn write(root: &Object, options: Options) -> Attempt<Vec<u8>> {
    if !options.contains(Options::FRAGMENTS_ALLOWED)
        && !matches!(Node::of(root)?, Node::Array | Node::Dictionary)
    {
        return Err(refuse("Invalid top-level type in JSON write"));
    }
    let mut writer = Writer { out: Vec::with_capacity(256), options };
    writer.value(root, 0).map(|()| writer.out)
}

#[cold]
fn refuse(problem: impl Display) -> Failure {
    invalid(problem).into()
}

struct Writer {
    out: Vec<u8>,
    options: Options,
}

impl Writer {
    fn value(&mut self, object: &Object, depth: usize) -> Attempt<()> {
        match Node::of(object)? {
            Node::String(chars) => self.string(chars.text()),
            Node::Number(number) => self.number(number),
            Node::Array | Node::Dictionary if !may_nest(depth) => Err(unwritable(TOO_DEEP)),
            Node::Array => self.array(object, depth),
            Node::Dictionary => self.dictionary(object, depth),
            Node::Null => {
                self.out.extend_from_slice(b"null");
                Ok(())
            }
            _ => Err(refuse(format_args!("Invalid type in JSON write ({})", object.class()))),
        }
    }

    #[inline(never)]
    fn array(&mut self, array: &Object, depth: usize) -> Attempt<()> {
        self.out.push(b'[');
        let count = array::count(array)?;
        for index in 0..count {
            self.start_item(index, depth);
            self.value(&*array::at(array, index)?, depth + 1)?;
        }
        self.close(b']', count, depth);
        Ok(())
    }

    #[inline(never)]
    fn dictionary(&mut self, dictionary: &Object, depth: usize) -> Attempt<()> {
        let bad_key = || refuse("Invalid (non-string) key in JSON dictionary");
        let listed;
        let entries = match (self.options.contains(Options::SORTED_KEYS), storage(dictionary)) {
            (false, Some(entries)) => entries,
            (sorts, _) => {
                let pairs = if sorts {
                    sorted_pairs(dictionary)?.ok_or_else(bad_key)?
                } else {
                    pairs(dictionary)?
                };
                listed = entries_of(pairs)?;
                &listed
            }
        };
        self.out.push(b'{');
        let mut index = 0;
        while let (Some(key), Some(value)) = (entries.key_at(index), entries.value_at(index)) {
            self.start_item(index, depth);
            index += 1;
            let Node::String(key) = Node::of(&key)? else { return Err(bad_key()) };
            self.string(key.text())?;
            match self.is_pretty() {
                true => self.out.extend_from_slice(b" : "),
                false => self.out.push(b':'),
            }
            self.value(&value, depth + 1)?;
        }
        self.close(b'}', index, depth);
        Ok(())
    }

    fn is_pretty(&self) -> bool {
        self.options.contains(Options::PRETTY)
    }

    #[inline(always)]
    fn start_item(&mut self, index: usize, depth: usize) {
        if index > 0 {
            self.out.push(b',');
        }
        if self.is_pretty() {
            self.start_line(depth + 1);
        }
    }

    #[inline(always)]
    fn close(&mut self, bracket: u8, count: usize, depth: usize) {
        if self.is_pretty() {
            self.out.extend((count == 0).then_some(b'\n'));
            self.start_line(depth);
        }
        self.out.push(bracket);
    }

    fn start_line(&mut self, depth: usize) {
        self.out.push(b'\n');
        self.out.resize(self.out.len() + 2 * depth, b' ');
    }

    fn number(&mut self, number: Scalar) -> Attempt<()> {
        let (is_negative, digits) = match number {
            Scalar::Bool(value) => {
                self.out.extend_from_slice(if value { b"true" } else { b"false" });
                return Ok(());
            }
            Scalar::Signed(value, _) => (value < 0, Some(Digits::integer(value.unsigned_abs()))),
            Scalar::Unsigned(value) => (false, Some(Digits::integer(value))),
            _ if !number.double().is_finite() => {
                let kind = if number.double().is_nan() { "NaN" } else { "infinite" };
                return Err(refuse(format_args!("Invalid number value ({kind}) in JSON write")));
            }
            _ => (number.double().is_sign_negative(), Digits::general(number.double(), DIGITS)),
        };
        match digits {
            Some(mut digits) => {
                if is_negative {
                    digits.prepend_byte(b'-');
                }
                self.out.extend_from_slice(digits.bytes());
            }
            None => self.out.extend(signed_general(number.double(), DIGITS).bytes()),
        }
        Ok(())
    }

    #[inline(always)]
    fn string(&mut self, text: Text) -> Attempt<()> {
        match text {
            Text::Ascii(bytes) => self.quote(bytes),
            Text::Wide(units) => {
                let utf8 = alloc::string::String::from_utf16(units);
                self.quote(
                    utf8.map_err(|_| unwritable("A string has half of a surrogate pair"))?
                        .as_bytes(),
                );
            }
        }
        Ok(())
    }

    fn quote(&mut self, mut utf8: &[u8]) {
        self.out.push(b'"');
        while let Some(at) = utf8.iter().position(|&byte| ESCAPES[usize::from(byte)] != 0) {
            self.out.extend_from_slice(&utf8[..at]);
            self.escape(utf8[at]);
            utf8 = &utf8[at + 1..];
        }
        self.out.extend_from_slice(utf8);
        self.out.push(b'"');
    }

    #[inline(never)]
    fn escape(&mut self, byte: u8) {
        match ESCAPES[usize::from(byte)] {
            b'/' if self.options.contains(Options::PLAIN_SLASHES) => self.out.push(byte),
            b'u' => self.out.extend(format!("\\u{byte:04x}").bytes()),
            letter => self.out.extend([b'\\', letter]),
        }
    }
}
