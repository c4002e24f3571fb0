//! Property lists in OpenStep's text, which strings files use too. As on a Mac, none is written.

use super::source::malformed;
use super::tree::{Mutability, TOO_DEEP, may_nest};
use crate::algorithms::text::{Buffer, Text};
use crate::define::*;
use crate::failure::{Attempt, Failure};
use crate::text::concrete::string;

pub fn read(text: &str, make: Mutability) -> Attempt<Owned> {
    let mut reader = Reader { text, rest: text, make };
    if reader.peek()?.is_some() {
        let root = reader.value(0)?;
        match reader.peek()? {
            None => return Ok(root),
            Some('=' | ';') => {}
            Some(_) => return Err(reader.fault("Junk after the property list")),
        }
    }
    // A strings file is a dictionary without its braces.
    Reader { text, rest: text, make }.pairs(None, 0)
}

struct Reader<'a> {
    text: &'a str,
    rest: &'a str,
    make: Mutability,
}

impl<'a> Reader<'a> {
    fn fault(&self, problem: &str) -> Failure {
        malformed(self.text.as_bytes(), self.text.len() - self.rest.len(), problem)
    }

    /// Skips space and comments.
    fn peek(&mut self) -> Attempt<Option<char>> {
        loop {
            self.rest = self.rest.trim_start();
            self.rest = if let Some(comment) = self.rest.strip_prefix("//") {
                comment.trim_start_matches(|it| it != '\n' && it != '\r')
            } else if let Some(comment) = self.rest.strip_prefix("/*") {
                comment.split_once("*/").ok_or_else(|| self.fault("Unterminated comment"))?.1
            } else {
                return Ok(self.rest.chars().next());
            };
        }
    }

    /// `None` is the end of the text.
    fn skips(&mut self, mark: Option<char>) -> Attempt<bool> {
        let is_next = self.peek()? == mark;
        if is_next {
            self.rest = &self.rest[mark.map_or(0, char::len_utf8)..];
        }
        Ok(is_next)
    }

    fn expect(&mut self, mark: char, problem: &str) -> Attempt<()> {
        if self.skips(Some(mark))? { Ok(()) } else { Err(self.fault(problem)) }
    }

    /// Up to `most` of the next characters that pass a test.
    fn take(&mut self, most: usize, test: impl Fn(&u8) -> bool) -> &'a str {
        let taken;
        (taken, self.rest) =
            self.rest.split_at(self.rest.bytes().take(most).take_while(test).count());
        taken
    }

    fn value(&mut self, depth: usize) -> Attempt<Owned> {
        if matches!(self.peek()?, Some('{' | '(')) && !may_nest(depth) {
            Err(self.fault(TOO_DEEP))
        } else if self.skips(Some('{'))? {
            self.pairs(Some('}'), depth)
        } else if self.skips(Some('('))? {
            self.elements(depth)
        } else if self.skips(Some('<'))? {
            self.data()
        } else {
            let text = self.string()?;
            Ok(self.make.text(text.text())?)
        }
    }

    fn pairs(&mut self, end: Option<char>, depth: usize) -> Attempt<Owned> {
        let mut pairs = Vec::new();
        while !self.skips(end)? {
            let key = string(self.string()?.text())?;
            let mut value = key.clone();
            if self.peek()? != Some(';') {
                self.expect('=', "Missing '=' after a key")?;
                value = self.value(depth + 1)?;
            }
            self.expect(';', "Missing ';' after a value")?;
            pairs.push((key, value));
        }
        Ok(self.make.dictionary(pairs)?)
    }

    fn elements(&mut self, depth: usize) -> Attempt<Owned> {
        let mut elements = Vec::new();
        while !self.skips(Some(')'))? {
            elements.push(self.value(depth + 1)?);
            if self.peek()? != Some(')') {
                self.expect(',', "Missing ',' or ')' in an array")?;
            }
        }
        Ok(self.make.array(elements)?)
    }

    fn data(&mut self) -> Attempt<Owned> {
        let mut bytes = Vec::new();
        while !self.skips(Some('>'))? {
            let digits = Some(self.take(2, u8::is_ascii_hexdigit)).filter(|it| it.len() == 2);
            let byte = digits.and_then(|digits| u8::from_str_radix(digits, 16).ok());
            bytes.push(byte.ok_or_else(|| self.fault("Data must be pairs of hexadecimal digits"))?);
        }
        Ok(self.make.data(bytes)?)
    }

    fn string(&mut self) -> Attempt<Buffer> {
        let Some(quote @ ('"' | '\'')) = self.peek()? else {
            return match self
                .take(usize::MAX, |it| it.is_ascii_alphanumeric() || b"_$+/:.-".contains(it))
            {
                "" if self.rest.is_empty() => Err(self.fault("Unexpected end of file")),
                "" => Err(self.fault("Unexpected character")),
                word => Ok(word.into()),
            };
        };
        let mut out = Buffer::default();
        self.rest = &self.rest[1..];
        loop {
            let end =
                self.rest.find([quote, '\\']).ok_or_else(|| self.fault("Unterminated string"))?;
            out.push_str(&self.rest[..end]);
            let is_last = self.rest[end..].starts_with(quote);
            self.rest = &self.rest[end + 1..];
            if is_last {
                return Ok(out);
            }
            if let Some(unit) = self.escape() {
                out.push(Text::Wide(&[unit]));
            }
        }
    }

    /// What follows a backslash. `None` leaves a character that stands for itself.
    fn escape(&mut self) -> Option<u16> {
        let first = *self.rest.as_bytes().first().filter(|it| it.is_ascii())?;
        if let b'0'..=b'7' = first {
            return u16::from_str_radix(self.take(3, |it| matches!(it, b'0'..=b'7')), 8).ok();
        }
        self.rest = &self.rest[1..];
        match first {
            b'U' => u16::from_str_radix(self.take(4, u8::is_ascii_hexdigit), 16).ok(),
            _ => Some(
                b"abtnvfr"
                    .iter()
                    .position(|&it| it == first)
                    .map_or(first.into(), |at| 7 + at as u16),
            ),
        }
    }
}
