//! JSON as objects. `serde_json` parses, and each value becomes an object as it is met.

use alloc::string::{String, ToString};
use core::fmt;

use serde_core::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};

use super::source::{decode, malformed};
use super::tree::{Mutability, TOO_DEEP, may_nest};
use crate::algorithms::bytes;
use crate::collections::dictionary::Entries;
use crate::collections::hashed::Place;
use crate::define::*;
use crate::failure::{Attempt, Failure};
use crate::text::concrete::string_of;
use crate::values::null::null;
use crate::values::number::number;

const MUTABLE_CONTAINERS: usize = 1;
const MUTABLE_LEAVES: usize = 2;
const FRAGMENTS_ALLOWED: usize = 4;

type Parsed<T, E> = core::result::Result<T, E>;

pub fn read(bytes: &[u8], options: usize) -> Attempt<Owned> {
    let text = decode(bytes)?;
    let start = text.len() - text.trim_ascii_start().len();
    if options & FRAGMENTS_ALLOWED == 0
        && !matches!(text.as_bytes().get(start), None | Some(b'[' | b'{'))
    {
        let problem =
            "JSON text did not start with array or object and option to allow fragments not set";
        return Err(malformed(text.as_bytes(), start, problem));
    }
    let (containers, leaves) = (options & MUTABLE_CONTAINERS != 0, options & MUTABLE_LEAVES != 0);
    let mut reader = Reader { make: Mutability { containers, leaves }, ..Reader::default() };
    let mut parser = serde_json::Deserializer::from_str(&text);
    parser.disable_recursion_limit();
    let parsed = reader.deserialize(&mut parser).and_then(|root| parser.end().map(|()| root));
    parsed.map_err(|error| reader.raised.map_or_else(|| located(&text, &error), Failure::Raised))
}

#[cold]
fn located(text: &str, error: &serde_json::Error) -> Failure {
    let lines = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines.map(str::len).sum::<usize>() + error.column();
    let whole = error.to_string();
    let mut problem = String::from(whole.rsplit_once(" at line ").map_or(&*whole, |(it, _)| it))
        .replace("EOF", "Unexpected end of file");
    problem.get_mut(..1).map(str::make_ascii_uppercase);
    // The column is that of the byte at fault, counted from 1.
    malformed(text.as_bytes(), offset.saturating_sub(usize::from(!error.is_eof())), problem)
}

#[derive(Default)]
struct Reader<'text> {
    make: Mutability,
    depth: usize,
    raised: Option<Exception>,
    /// The count of the last dictionary at each depth.
    sizes: [usize; 8],
    /// Records repeat their keys, so each is made once, and shared.
    keys: [Option<(&'text str, Owned)>; 32],
}

impl Reader<'_> {
    #[inline(always)]
    fn made<T, E: Error>(&mut self, object: Result<T>) -> Parsed<T, E> {
        object.map_err(|raised| {
            self.raised = Some(raised);
            E::custom("an exception")
        })
    }

    #[inline(always)]
    fn descend<E: Error>(&mut self) -> Parsed<(), E> {
        self.depth += 1;
        if may_nest(self.depth - 1) { Ok(()) } else { Err(E::custom(TOO_DEEP)) }
    }
}

impl<'text> DeserializeSeed<'text> for &mut Reader<'text> {
    type Value = Owned;

    #[inline]
    fn deserialize<D: Deserializer<'text>>(self, parser: D) -> Parsed<Owned, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'text> Visitor<'text> for &mut Reader<'text> {
    type Value = Owned;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a value")
    }

    fn visit_unit<E: Error>(self) -> Parsed<Owned, E> {
        Ok(null().retain())
    }

    fn visit_bool<E: Error>(self, value: bool) -> Parsed<Owned, E> {
        self.made(number(value))
    }

    fn visit_i64<E: Error>(self, value: i64) -> Parsed<Owned, E> {
        self.made(number(value))
    }

    fn visit_u64<E: Error>(self, value: u64) -> Parsed<Owned, E> {
        self.made(number(value))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Parsed<Owned, E> {
        self.made(number(value))
    }

    #[inline]
    fn visit_str<E: Error>(self, text: &str) -> Parsed<Owned, E> {
        self.made(self.make.string(text))
    }

    fn visit_seq<A: SeqAccess<'text>>(self, mut access: A) -> Parsed<Owned, A::Error> {
        self.descend()?;
        let mut elements = Vec::new();
        while let Some(element) = access.next_element_seed(&mut *self)? {
            elements.push(element);
        }
        self.depth -= 1;
        self.made(self.make.array(elements))
    }

    fn visit_map<A: MapAccess<'text>>(self, mut access: A) -> Parsed<Owned, A::Error> {
        self.descend()?;
        // Objects at one depth are mostly records of one kind.
        let level = self.depth % self.sizes.len();
        let entries = Entries::with_capacity(self.sizes[level]);
        while let Some(key) = access.next_key_seed(Key(self))? {
            let value = access.next_value_seed(&mut *self)?;
            match self.made(entries.place(&key))? {
                Place::Free(hash) => entries.push(hash, key, value),
                Place::Taken(position) => drop(entries.replace_value(position, value)),
            }
        }
        (self.depth, self.sizes[level]) = (self.depth - 1, entries.count().min(16));
        self.made(self.make.holding(entries))
    }
}

struct Key<'a, 'text>(&'a mut Reader<'text>);

impl<'text> DeserializeSeed<'text> for Key<'_, 'text> {
    type Value = Owned;

    #[inline]
    fn deserialize<D: Deserializer<'text>>(self, parser: D) -> Parsed<Owned, D::Error> {
        parser.deserialize_str(self)
    }
}

impl<'text> Visitor<'text> for Key<'_, 'text> {
    type Value = Owned;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: Error>(self, text: &str) -> Parsed<Owned, E> {
        self.0.made(string_of(text))
    }

    #[inline]
    fn visit_borrowed_str<E: Error>(self, text: &'text str) -> Parsed<Owned, E> {
        if text.len() < size_of::<Id>() {
            // It fits in a tagged pointer.
            return self.visit_str(text);
        }
        let slot = bytes::hash(text.as_bytes()) as usize % self.0.keys.len();
        if let Some((known, key)) = &self.0.keys[slot]
            && bytes::equal(known.as_bytes(), text.as_bytes())
        {
            return Ok(key.clone());
        }
        let key = self.0.made(string_of(text))?;
        self.0.keys[slot] = Some((text, key.clone()));
        Ok(key)
    }
}
