//! Property lists as XML.

use alloc::format;
use alloc::string::String;
use core::fmt::Display;

use xmlparser::{ElementEnd, Token, Tokenizer};

use super::base64;
use super::source::{corrupt, malformed};
use super::tree::{Mutability, Node, TOO_DEEP, date, may_nest, properties, property, unwritable};
use crate::algorithms::float::signed_general;
use crate::algorithms::scalar::Scalar;
use crate::algorithms::text::Text;
use crate::collections::array::elements;
use crate::define::*;
use crate::failure::{Attempt, Failure};
use crate::text::concrete::{chars, string_of};
use crate::values::date::FROM_1970;
use crate::values::number::number;

const PROLOGUE: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
"#;

pub fn read(text: &str, make: Mutability) -> Attempt<Owned> {
    // XML forbids space before its declaration, and a Mac does not.
    let start = text.len() - text.trim_ascii_start().len();
    let mut reader =
        Reader { text, start, tokens: Tokenizer::from(&text[start..]), offset: 0, make };
    let mut tag = reader.child("")?;
    let is_wrapped = tag == Some("plist");
    if is_wrapped {
        tag = reader.child("plist")?;
    }
    let root =
        reader.value(tag.ok_or_else(|| reader.fault("Nothing is in the property list"))?, 0)?;
    if is_wrapped && reader.child("plist")?.is_some() {
        return Err(reader.fault("More than one object is in <plist>"));
    }
    Ok(root)
}

enum Event<'a> {
    Open(&'a str),
    /// `None` ends an empty element.
    Close(Option<&'a str>),
    Text(&'a str),
    Verbatim(&'a str),
}

struct Reader<'a> {
    text: &'a str,
    /// Where the tokens start in the text, and where the last one is among them.
    start: usize,
    offset: usize,
    tokens: Tokenizer<'a>,
    make: Mutability,
}

impl<'a> Reader<'a> {
    fn fault(&self, problem: impl Display) -> Failure {
        malformed(self.text.as_bytes(), self.start + self.offset, problem)
    }

    /// The next thing inside the element `parent`, or `None` at its end.
    fn next(&mut self, parent: &str) -> Attempt<Option<Event<'a>>> {
        loop {
            let token = match self.tokens.next() {
                Some(Ok(token)) => token,
                Some(Err(error)) => {
                    let line =
                        self.text[..self.start].matches('\n').count() + error.pos().row as usize;
                    return Err(corrupt(
                        format_args!("Malformed XML around line {line}: {error}"),
                        self.offset,
                    ));
                }
                None => {
                    return Err(malformed(
                        self.text.as_bytes(),
                        self.text.len(),
                        "Unexpected end of file",
                    ));
                }
            };
            self.offset = token.span().start();
            let event = match token {
                Token::ElementStart { local, .. } => Event::Open(local.as_str()),
                Token::ElementEnd { end: ElementEnd::Close(_, name), .. } => {
                    Event::Close(Some(name.as_str()))
                }
                Token::ElementEnd { end: ElementEnd::Empty, .. } => Event::Close(None),
                Token::Text { text } => Event::Text(text.as_str()),
                Token::Cdata { text, .. } => Event::Verbatim(text.as_str()),
                _ => continue,
            };
            return match event {
                Event::Close(Some(name)) if name != parent => {
                    Err(self.fault(format_args!("</{name}> does not close <{parent}>")))
                }
                Event::Close(_) => Ok(None),
                event => Ok(Some(event)),
            };
        }
    }

    /// The name of the next element inside `parent`.
    fn child(&mut self, parent: &str) -> Attempt<Option<&'a str>> {
        loop {
            match self.next(parent)? {
                None => return Ok(None),
                Some(Event::Open(name)) => return Ok(Some(name)),
                Some(Event::Text(text)) if text.trim_ascii().is_empty() => {}
                Some(_) => return Err(self.fault(format_args!("Unexpected text in <{parent}>"))),
            }
        }
    }

    fn content(&mut self, tag: &str) -> Attempt<String> {
        let mut content = String::new();
        while let Some(event) = self.next(tag)? {
            match event {
                Event::Verbatim(text) => content += text,
                Event::Text(text) => {
                    unescape(text, &mut content).ok_or_else(|| self.fault("Unknown entity"))?
                }
                _ => return Err(self.fault(format_args!("Unexpected element in <{tag}>"))),
            }
        }
        Ok(content)
    }

    fn value(&mut self, tag: &str, depth: usize) -> Attempt<Owned> {
        match tag {
            "array" | "dict" if !may_nest(depth) => Err(self.fault(TOO_DEEP)),
            "array" => {
                let mut elements = Vec::new();
                while let Some(child) = self.child(tag)? {
                    elements.push(self.value(child, depth + 1)?);
                }
                Ok(self.make.array(elements)?)
            }
            "dict" => {
                let mut pairs = Vec::new();
                while let Some(child) = self.child(tag)? {
                    if child != "key" {
                        return Err(self.fault(format_args!("<{child}> has no <key>")));
                    }
                    let key = string_of(self.content(child)?)?;
                    let child = self.child(tag)?.filter(|&child| child != "key");
                    let child = child.ok_or_else(|| self.fault("A <key> has no value"))?;
                    pairs.push((key, self.value(child, depth + 1)?));
                }
                Ok(self.make.dictionary(pairs)?)
            }
            _ => self.leaf(tag),
        }
    }

    #[inline(never)]
    fn leaf(&mut self, tag: &str) -> Attempt<Owned> {
        if !["string", "true", "false", "integer", "real", "date", "data"].contains(&tag) {
            return Err(self.fault(format_args!("Unknown tag <{tag}>")));
        }
        let content = self.content(tag)?;
        // A Mac takes `<data></data>`, and not this.
        if tag == "data" && self.text[self.start + self.offset..].starts_with("/>") {
            return Err(self.fault("<data/> is empty"));
        }
        let trimmed = content.trim_ascii();
        let made = match tag {
            "string" => Some(self.make.string(&content)),
            "integer" => integer(trimmed).map(number),
            "real" => trimmed.parse::<f64>().ok().map(number),
            "date" => seconds(trimmed).map(date),
            "data" => {
                let digits: Vec<u8> =
                    content.bytes().filter(|it| !it.is_ascii_whitespace()).collect();
                base64::decode(&digits).map(|bytes| self.make.data(bytes))
            }
            _ => trimmed.is_empty().then(|| number(tag == "true")),
        };
        Ok(made.ok_or_else(|| self.fault(format_args!("Invalid <{tag}>")))??)
    }
}

fn unescape(text: &str, out: &mut String) -> Option<()> {
    let mut pieces = text.split('&');
    *out += pieces.next()?;
    for piece in pieces {
        let (name, rest) = piece.split_once(';')?;
        out.push(match name {
            "lt" => '<',
            "gt" => '>',
            "amp" => '&',
            "quot" => '"',
            "apos" => '\'',
            _ if let Some(hex) = name.strip_prefix("#x") => {
                char::from_u32(u32::from_str_radix(hex, 16).ok()?)?
            }
            _ => char::from_u32(name.strip_prefix('#')?.parse().ok()?)?,
        });
        *out += rest;
    }
    Some(())
}

fn integer(text: &str) -> Option<Scalar> {
    let value = match text.split_once(['x', 'X']) {
        Some(("0" | "+0", digits)) => u64::from_str_radix(digits, 16).ok()?.into(),
        Some(("-0", digits)) => -i128::from(u64::from_str_radix(digits, 16).ok()?),
        _ => text.parse().ok()?,
    };
    i64::try_from(value).map(Scalar::from).or_else(|_| u64::try_from(value).map(Scalar::from)).ok()
}

/// Of `2001-01-01T00:00:00Z`, from then.
fn seconds(text: &str) -> Option<f64> {
    let (year, rest) = text.strip_suffix('Z')?.split_once('-')?;
    let fields: Option<Vec<u8>> = rest.split(['-', 'T', ':']).map(|it| it.parse().ok()).collect();
    let (year, &[month @ 1..=12, day, hour @ ..24, minute @ ..60, second @ ..60]) =
        (year.parse::<u16>().ok()?.into(), &fields?[..])
    else {
        return None;
    };
    let is_a_day = (1..=datealgo::days_in_month(year, month)).contains(&day);
    is_a_day.then(|| {
        datealgo::datetime_to_secs((year, month, day, hour, minute, second)) as f64 - FROM_1970
    })
}

pub fn write(root: &Object) -> Attempt<Vec<u8>> {
    let mut out = String::from(PROLOGUE);
    write_value(&mut out, root, 0)?;
    Ok((out + "</plist>\n").into())
}

fn line(out: &mut String, depth: usize, text: impl AsRef<str>) {
    out.extend(core::iter::repeat_n('\t', depth));
    out.extend([text.as_ref(), "\n"]);
}

fn write_value(out: &mut String, object: &Object, depth: usize) -> Attempt<()> {
    let (tag, items) = match property(object, depth)? {
        Node::Array => ("array", elements(object)?),
        Node::Dictionary => {
            ("dict", properties(object)?.into_iter().flat_map(<[_; 2]>::from).collect())
        }
        leaf => return write_leaf(out, leaf, depth),
    };
    if items.is_empty() {
        line(out, depth, format!("<{tag}/>"));
        return Ok(());
    }
    line(out, depth, format!("<{tag}>"));
    for (index, item) in items.iter().enumerate() {
        match tag == "dict" && index % 2 == 0 {
            true => line(out, depth + 1, format!("<key>{}</key>", escaped(chars(item)?.text())?)),
            false => write_value(out, item, depth + 1)?,
        }
    }
    line(out, depth, format!("</{tag}>"));
    Ok(())
}

#[inline(never)]
fn write_leaf(out: &mut String, leaf: Node, depth: usize) -> Attempt<()> {
    let text = match leaf {
        Node::String(chars) => format!("<string>{}</string>", escaped(chars.text())?),
        Node::Number(Scalar::Bool(value)) => format!("<{value}/>"),
        Node::Number(real @ (Scalar::Float(_) | Scalar::Double(_))) => match real.double() {
            f64::INFINITY => "<real>+infinity</real>".into(),
            f64::NEG_INFINITY => "<real>-infinity</real>".into(),
            value => format!("<real>{}</real>", signed_general(value, 17)),
        },
        Node::Number(whole) => format!("<integer>{}</integer>", whole.integer()),
        Node::Date(seconds) => {
            let since_1970 = seconds + FROM_1970;
            let whole = since_1970 as i64 - i64::from(since_1970 < since_1970 as i64 as f64);
            let whole = whole.clamp(datealgo::RD_SECONDS_MIN, datealgo::RD_SECONDS_MAX);
            let (year, month, day, hour, minute, second) = datealgo::secs_to_datetime(whole);
            format!("<date>{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}Z</date>")
        }
        Node::Data(data) => {
            line(out, depth, "<data>");
            // A Mac fills 76 columns, with a tab taking 8.
            let width = 76 - 8 * depth.min(8);
            data.with_bytes(|bytes| {
                base64::lines(bytes, width).for_each(|it| line(out, depth, it))
            })?;
            "</data>".into()
        }
        _ => unreachable!("`property` lets no other leaf through"),
    };
    line(out, depth, text);
    Ok(())
}

fn escaped(text: Text) -> Attempt<String> {
    let mut out = String::with_capacity(text.len());
    for (_, point) in text.points() {
        match char::from_u32(point)
            .ok_or_else(|| unwritable("A string has half of a surrogate pair"))?
        {
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '&' => out += "&amp;",
            plain @ ('\t' | '\n' | ' '..'\u{fffe}' | '\u{10000}'..) => out.push(plain),
            _ => out += &format!("&#{point};"),
        }
    }
    Ok(out)
}
