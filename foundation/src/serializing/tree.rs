//! What every format shares: making the objects that are read, and telling apart those written.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;

use crate::algorithms::scalar::Scalar;
use crate::algorithms::text::{Buffer, Text};
use crate::collections::array::{NSArray, array, mutable};
use crate::collections::dictionary::{Entries, NSDictionary, Pair, entries_of, of_kind, pairs};
use crate::define::cluster::Kind;
use crate::define::*;
use crate::failure::{Attempt, Failure, cocoa};
use crate::program::error::NSDebugDescriptionErrorKey;
use crate::text::concrete::{Chars, chars, own_chars, string, string_of};
use crate::text::heap::__NSCFString;
use crate::text::string::NSString;
use crate::values::data::{NSData, data};
use crate::values::date::NSDate;
use crate::values::null::null;
use crate::values::number::{NSNumber, own_scalar, scalar};

/// As on a Mac, for JSON.
const DEEPEST: usize = 512;

pub const TOO_DEEP: &str = "Too many nested arrays or dictionaries (the most is 512)";

/// Whether a collection may open inside `depth` others.
#[inline]
pub fn may_nest(depth: usize) -> bool {
    /// Enough to make the error.
    const RESERVE: usize = 8 << 10;
    depth < DEEPEST && (depth < 4 || HOST.stack_left() > RESERVE)
}

/// Which of the objects that are read can be changed.
#[derive(Clone, Copy, Default)]
pub struct Mutability {
    pub containers: bool,
    pub leaves: bool,
}

impl Mutability {
    #[inline]
    pub fn string(self, text: &str) -> Result<Owned> {
        if self.leaves { __NSCFString::mutable(Buffer::from(text)) } else { string_of(text) }
    }

    pub fn text(self, text: Text) -> Result<Owned> {
        if self.leaves { __NSCFString::mutable(text.into()) } else { string(text) }
    }

    pub fn data(self, bytes: Vec<u8>) -> Result<Owned> {
        let data = data(bytes)?;
        // SAFETY: data has this method, which never returns nil.
        if self.leaves { unsafe { send!(&*data, "mutableCopy") } } else { Ok(data) }
    }

    #[inline]
    pub fn array(self, elements: Vec<Owned>) -> Result<Owned> {
        if self.containers { mutable(elements) } else { array(elements) }
    }

    pub fn dictionary(self, pairs: Vec<Pair>) -> Result<Owned> {
        self.holding(entries_of(pairs)?)
    }

    #[inline]
    pub fn holding(self, entries: Entries) -> Result<Owned> {
        of_kind(if self.containers { Kind::Mutable } else { Kind::Fixed }, entries)
    }
}

pub fn date(seconds: f64) -> Result<Owned> {
    // SAFETY: the header declares it with these types, and it never returns nil.
    unsafe { send!(NSDate::class(), "dateWithTimeIntervalSinceReferenceDate:", seconds) }
}

/// What an object is, to a writer.
pub enum Node<'a> {
    String(Chars<'a>),
    Number(Scalar),
    Array,
    Dictionary,
    Data(&'a NSData),
    Date(f64),
    Null,
    Other,
}

impl<'a> Node<'a> {
    #[inline(always)]
    pub fn of(object: &'a Object) -> Result<Self> {
        if let Some(scalar) = own_scalar(object) {
            return Ok(Self::Number(scalar));
        }
        own_chars(object).map_or_else(|| Self::by_class(object), |chars| Ok(Self::String(chars)))
    }

    fn by_class(object: &'a Object) -> Result<Self> {
        Ok(match object {
            _ if object.is_kind_of(NSDictionary::class()) => Self::Dictionary,
            _ if object.is_kind_of(NSArray::class()) => Self::Array,
            _ if object == null() => Self::Null,
            _ if object.is_kind_of(NSString::class()) => Self::String(chars(object)?),
            _ if object.is_kind_of(NSNumber::class()) => Self::Number(scalar(object)?),
            _ if let Some(data) = object.downcast() => Self::Data(data),
            _ if let Some(date) = object.downcast::<NSDate>() => Self::Date(date.seconds()?),
            _ => Self::Other,
        })
    }
}

/// A dictionary's pairs in the order of their keys, or `None` if a key is not a string.
pub fn sorted_pairs(dictionary: &Object) -> Result<Option<Vec<Pair>>> {
    let mut keyed = Vec::new();
    for (key, value) in pairs(dictionary)? {
        if !key.is_kind_of(NSString::class()) {
            return Ok(None);
        }
        let units = chars(&key)?.text().to_wide().into_owned();
        keyed.push((units, (key, value)));
    }
    keyed.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
    Ok(Some(keyed.into_iter().map(|(_, pair)| pair).collect()))
}

/// `NSPropertyListWriteInvalidError`, which JSON uses too.
pub fn unwritable(problem: impl Into<String>) -> Failure {
    let problem = problem.into();
    let details = || Ok([(NSDebugDescriptionErrorKey, string_of(&problem)?)].into());
    cocoa(3851, format!("The data couldn’t be written. {problem}."), details)
}

/// The node, if a property list may have it there.
pub fn property(object: &Object, depth: usize) -> Attempt<Node<'_>> {
    match Node::of(object)? {
        Node::Null | Node::Other => Err(unwritable(format!(
            "A property list cannot hold an object of class {}",
            object.class()
        ))),
        Node::Array | Node::Dictionary if !may_nest(depth) => Err(unwritable(TOO_DEEP)),
        node => Ok(node),
    }
}

pub fn properties(dictionary: &Object) -> Attempt<Vec<Pair>> {
    sorted_pairs(dictionary)?.ok_or_else(|| unwritable("A property list’s keys must be strings"))
}
