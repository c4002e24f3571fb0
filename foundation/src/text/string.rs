//! `NSString`: its primitives, equality and copying. The rest is in the files beside this.

use super::concrete::{chars, is_fixed, known_ascii, own_chars, own_hash, string};
use super::converting::{CONVERTING, GET_BYTES};
use super::creating::CREATING;
use super::deriving::DERIVING;
use super::enumerating::ENUMERATING;
use super::formatting::FORMATTING;
use super::heap::__NSCFString;
use super::paths::PATHS;
use super::searching::{COMPARING, SEARCHING};
use super::tagged::Short;
use crate::algorithms::bytes;
use crate::define::*;

class! {
    pub abstract struct NSString: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [
            BASICS, CREATING, CONVERTING, DERIVING, ENUMERATING, FORMATTING, PATHS, COMPARING,
            SEARCHING, GET_BYTES,
        ],
    }
}

methods! { pub const BASICS for NSString {
    "length" => pub fn length(&self) -> Result<usize> { Err(is_abstract()) }

    "characterAtIndex:" => pub fn character_at(&self, _index: usize) -> Result<u16> {
        Err(is_abstract())
    }

    "hash" => fn hash(&self) -> Result<usize> {
        Ok(own_hash(self).map_or_else(|| chars(self).map(|it| it.text().hash()), Ok)? as usize)
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { is_same_text(self, other) }

    "isEqualToString:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        is_same_text(self, other)
    }

    "description" => fn description(&self) -> &NSString { self }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if is_fixed(self) { Ok(self.owned()) } else { string(chars(self)?.text()) }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        __NSCFString::mutable(chars(self)?.text().into())
    }
} }

/// Whether two strings are equal, if both are known to be ASCII.
#[inline(always)]
pub fn ascii_equal(left: &Object, right: &Object) -> Option<bool> {
    if Short::of(left).and(Short::of(right)).is_some() {
        return Some(left == right);
    }
    let (one, other) = (&mut Short::default(), &mut Short::default());
    Some(bytes::equal(known_ascii(left, one)?, known_ascii(right, other)?))
}

#[inline(always)]
fn is_same_text(this: &Object, other: Any) -> Result<bool> {
    #[inline(never)]
    fn slowly(this: &Object, other: &Object) -> Result<bool> {
        let others = match own_chars(other) {
            Some(others) => others,
            None if other.passes_for::<NSString>()? => chars(other)?,
            None => return Ok(false),
        };
        Ok(chars(this)?.text() == others.text())
    }
    other
        .map_or(Ok(false), |other| ascii_equal(this, other).map_or_else(|| slowly(this, other), Ok))
}
