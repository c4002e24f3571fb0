//! Collections as Apple prints them: old-style property lists, with its odd indentation.

use core::cmp::Ordering;
use core::iter::successors;

use super::array::{NSArray, elements};
use super::dictionary::{NSDictionary, pairs};
use super::set::{NSSet, members};
use crate::algorithms::compare::compare;
use crate::algorithms::fold::Options;
use crate::algorithms::text::{Buffer, Text};
use crate::define::*;
use crate::text::concrete::{chars, string};
use crate::text::formatting::push_description;
use crate::text::string::NSString;
use crate::values::data::NSData;

/// A collection that is being printed, and the one that it is in.
struct Level<'a> {
    collection: &'a Object,
    depth: usize,
    outer: Option<&'a Level<'a>>,
}

pub fn describe(collection: &Object) -> Result<Owned> {
    let mut out = Buffer::default();
    Level { collection, depth: 0, outer: None }.write(&mut out)?;
    string(out.text())
}

impl Level<'_> {
    fn write(&self, out: &mut Buffer) -> Result<()> {
        check_depth(self.collection)?;
        if successors(self.outer, |level| level.outer)
            .any(|level| level.collection == self.collection)
        {
            return Err(too_deep(self.collection));
        }
        indent(out, self.depth);
        if self.collection.is_kind_of(NSDictionary::class()) {
            self.write_pairs(out)
        } else if self.is_set() {
            self.write_list(out, &members(self.collection)?, ["{(", ")}"])
        } else {
            self.write_list(out, &elements(self.collection)?, ["(", ")"])
        }
    }

    fn is_set(&self) -> bool {
        self.collection.is_kind_of(NSSet::class())
    }

    fn write_list(
        &self,
        out: &mut Buffer,
        items: &[Owned],
        [open, close]: [&str; 2],
    ) -> Result<()> {
        out.push_str(open);
        for (index, item) in items.iter().enumerate() {
            out.push_str(if index == 0 { "\n" } else { ",\n" });
            indent(out, self.depth + 1);
            self.write_item(out, item)?;
        }
        self.close(out, close);
        Ok(())
    }

    /// In the order of the keys, if all are strings.
    fn write_pairs(&self, out: &mut Buffer) -> Result<()> {
        let pairs = pairs(self.collection)?;
        let are_strings = pairs.iter().all(|(key, _)| key.is_kind_of(NSString::class()));
        let with_text =
            pairs.iter().map(|pair| Ok((are_strings.then(|| chars(&pair.0)).transpose()?, pair)));
        let mut in_order = with_text.collect::<Result<Vec<_>>>()?;
        in_order.sort_by(|(first, _), (second, _)| match first.as_ref().zip(second.as_ref()) {
            Some((first, second)) => compare(first.text(), second.text(), Options::LITERAL),
            None => Ordering::Equal,
        });
        out.push_str("{");
        for (_, (key, value)) in in_order {
            out.push_str("\n");
            indent(out, self.depth + 1);
            self.write_item(out, key)?;
            out.push_str(" = ");
            self.write_item(out, value)?;
            out.push_str(";");
        }
        self.close(out, "}");
        Ok(())
    }

    fn write_item(&self, out: &mut Buffer, item: &Object) -> Result<()> {
        let is = |class| item.is_kind_of(class);
        if is(NSArray::class()) || is(NSDictionary::class()) || is(NSSet::class()) && self.is_set()
        {
            return Level { collection: item, depth: self.depth + 1, outer: Some(self) }.write(out);
        }
        if is(NSData::class()) || self.is_set() && !is(NSString::class()) {
            return push_description(out, Some(item));
        }
        let mut text = Buffer::default();
        push_description(&mut text, Some(item))?;
        push_quoted(out, text.text());
        Ok(())
    }

    fn close(&self, out: &mut Buffer, bracket: &str) {
        out.push_str("\n");
        indent(out, self.depth);
        out.push_str(bracket);
    }
}

fn indent(out: &mut Buffer, depth: usize) {
    out.repeat(b' ', 4 * depth);
}

/// Bare if it is a word, and otherwise quoted and escaped.
fn push_quoted(out: &mut Buffer, text: Text) {
    let is_plain = |unit: u16| u8::try_from(unit).is_ok_and(|byte| byte.is_ascii_alphanumeric());
    if !text.is_empty() && text.units().all(is_plain) {
        return out.push(text);
    }
    out.push_str("\"");
    for unit in text.units() {
        match u8::try_from(unit) {
            Ok(b'"') => out.push_str("\\\""),
            Ok(b'\\') => out.push_str("\\\\"),
            Ok(b'\n') => out.push_str("\\n"),
            Ok(b'\t') => out.push_str("\\t"),
            Ok(byte @ ..0x80) => out.repeat(byte, 1),
            _ => write!(out, "\\U{unit:04x}"),
        }
    }
    out.push_str("\"");
}
