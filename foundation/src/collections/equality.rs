//! `hash` and `isEqual:`, with no message where the object is one of our strings or numbers.

use super::*;
use crate::text::concrete::{hash_units, own_chars};
use crate::values::number::own_scalar;

#[inline(always)]
pub fn hash(object: &Object) -> Result<usize> {
    if let Some(scalar) = own_scalar(object) {
        return Ok(scalar.hash());
    }
    own_chars(object).map_or_else(|| object.hash(), |units| Ok(hash_units(&units)))
}

/// Whether two objects are equal, if that can be told without running the program's code.
#[inline(always)]
pub fn at_a_glance(left: &Object, right: &Object) -> Option<bool> {
    if left == right { Some(true) } else { by_value(left, right) }
}

fn by_value(left: &Object, right: &Object) -> Option<bool> {
    match own_scalar(left) {
        Some(scalar) => Some(scalar.compare(own_scalar(right)?).is_eq()),
        None => Some(*own_chars(left)? == *own_chars(right)?),
    }
}

#[inline]
pub fn equal(left: &Object, right: &Object) -> Result<bool> {
    at_a_glance(left, right).map_or_else(|| left.is_equal(Some(right)), Ok)
}

/// As [`equal`], and nil equals only nil.
pub fn equal_or_nil(left: Any, right: Any) -> Result<bool> {
    left.zip(right).map_or(Ok(left == right), |(left, right)| equal(left, right))
}
