//! Collections as Apple prints them: old-style property lists, with its odd indentation.

use core::iter::{repeat_n, successors};

use super::array::{NSArray, elements};
use super::dictionary::{NSDictionary, pairs};
use super::set::{NSSet, members};
use crate::algorithms::utf16::{push_quoted, push_str};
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
    let mut out = Vec::new();
    Level { collection, depth: 0, outer: None }.write(&mut out)?;
    string(out)
}

impl Level<'_> {
    fn write(&self, out: &mut Vec<u16>) -> Result<()> {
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
        out: &mut Vec<u16>,
        items: &[Owned],
        [open, close]: [&str; 2],
    ) -> Result<()> {
        push_str(out, open);
        for (index, item) in items.iter().enumerate() {
            push_str(out, if index == 0 { "\n" } else { ",\n" });
            indent(out, self.depth + 1);
            self.write_item(out, item)?;
        }
        self.close(out, close);
        Ok(())
    }

    /// In the order of the keys, if all are strings.
    fn write_pairs(&self, out: &mut Vec<u16>) -> Result<()> {
        let pairs = pairs(self.collection)?;
        let are_strings = pairs.iter().all(|(key, _)| key.is_kind_of(NSString::class()));
        let with_text =
            pairs.iter().map(|pair| Ok((are_strings.then(|| chars(&pair.0)).transpose()?, pair)));
        let mut in_order = with_text.collect::<Result<Vec<_>>>()?;
        in_order.sort_by(|(first, _), (second, _)| first.as_deref().cmp(&second.as_deref()));
        push_str(out, "{");
        for (_, (key, value)) in in_order {
            push_str(out, "\n");
            indent(out, self.depth + 1);
            self.write_item(out, key)?;
            push_str(out, " = ");
            self.write_item(out, value)?;
            push_str(out, ";");
        }
        self.close(out, "}");
        Ok(())
    }

    fn write_item(&self, out: &mut Vec<u16>, item: &Object) -> Result<()> {
        let is = |class| item.is_kind_of(class);
        if is(NSArray::class()) || is(NSDictionary::class()) || is(NSSet::class()) && self.is_set()
        {
            return Level { collection: item, depth: self.depth + 1, outer: Some(self) }.write(out);
        }
        if is(NSData::class()) || self.is_set() && !is(NSString::class()) {
            return push_description(out, Some(item));
        }
        let mut text = Vec::new();
        push_description(&mut text, Some(item))?;
        push_quoted(out, &text);
        Ok(())
    }

    fn close(&self, out: &mut Vec<u16>, bracket: &str) {
        push_str(out, "\n");
        indent(out, self.depth);
        push_str(out, bracket);
    }
}

fn indent(out: &mut Vec<u16>, depth: usize) {
    out.extend(repeat_n(u16::from(b' '), 4 * depth));
}
