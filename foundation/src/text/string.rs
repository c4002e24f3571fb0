//! `NSString`: its primitives, equality and copying. The rest is in the files beside this.

use super::concrete::{
    __NSCFString, Text, chars, hash_units, is_fixed, mutable_string, own_chars, string,
};
use super::converting::CONVERTING;
use super::creating::{CONSTRUCTORS, INITIALIZERS};
use super::deriving::DERIVING;
use super::formatting::FORMATTING;
use super::paths::PATHS;
use super::searching::SEARCHING;
use crate::define::constant::Literal;
use crate::define::*;

class! {
    pub abstract struct NSString: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [
            BASICS, CONSTRUCTORS, INITIALIZERS, CONVERTING, DERIVING, FORMATTING, PATHS,
            SEARCHING,
        ],
    }
}

methods! { const BASICS for NSString {
    "length" => pub fn length(&self) -> Result<usize> {
        glance(self, <[u16]>::len).ok_or_else(is_abstract)
    }

    "characterAtIndex:" => pub fn character_at(&self, index: usize) -> Result<u16> {
        let found = glance(self, |units| units.get(index).copied().ok_or(units.len()));
        found.ok_or_else(is_abstract)?.map_err(|length| bad_index(index, length))
    }

    "hash" => fn hash(&self) -> Result<usize> { Ok(hash_units(&chars(self)?)) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { is_same_text(self, other) }

    "isEqualToString:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        is_same_text(self, other)
    }

    "description" => fn description(&self) -> Id { self.as_ptr() }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if is_fixed(self) { Ok(self.owned()) } else { string(&*chars(self)?) }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        mutable_string(chars(self)?.to_vec())
    }
} }

/// Looks at one of our own strings, and spares a mutable one the cost of sharing its units.
#[inline(always)]
fn glance<R>(object: &Object, look: impl FnOnce(&[u16]) -> R) -> Option<R> {
    if let Some(literal) = Literal::of(object) {
        return Some(look(literal.units()));
    }
    match object.downcast::<__NSCFString>().map(|string| string.ivars()) {
        Some(Text::Fixed(units)) => Some(look(units)),
        Some(Text::Mutable(units)) => Some(units.read(|units| look(units))),
        None => own_chars(object).map(|units| look(&units)),
    }
}

fn is_same_text(this: &Object, other: Any) -> Result<bool> {
    match other.filter(|other| other.is_kind_of(NSString::class())) {
        Some(other) => Ok(*chars(this)? == *chars(other)?),
        None => Ok(false),
    }
}
