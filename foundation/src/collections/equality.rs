//! `hash` and `isEqual:`, with no message where the object is one of our strings or numbers.

use crate::define::*;
use crate::text::concrete::{kept_hash, own_hash};
use crate::text::string::fixed_equal;
use crate::values::number::{own_scalar, small_integer};

#[inline(always)]
pub fn hash(object: &Object) -> Result<usize> {
    #[inline(never)]
    fn work_out(object: &Object) -> Result<usize> {
        let own = own_hash(object).map(|hash| hash as usize);
        own.or_else(|| Some(own_scalar(object)?.hash())).map_or_else(|| object.hash(), Ok)
    }
    hash_at_hand(object).map_or_else(|| work_out(object), Ok)
}

/// The hash of a small integer, or of a string that knows its own.
#[inline(always)]
pub fn hash_at_hand(object: &Object) -> Option<usize> {
    kept_hash(object)
        .map(|hash| hash as usize)
        .or_else(|| small_integer(object).map(|it| it as usize))
}

/// Whether two objects are equal, if that can be told without running the program's code.
#[inline(always)]
pub fn at_a_glance(left: &Object, right: &Object) -> Option<bool> {
    #[inline(never)]
    fn as_numbers(left: &Object, right: &Object) -> Option<bool> {
        Some(own_scalar(left)?.compare(own_scalar(right)?).is_eq())
    }
    if left == right {
        return Some(true);
    } else if let (Some(left), Some(right)) = (small_integer(left), small_integer(right)) {
        return Some(left == right);
    }
    fixed_equal(left, right).or_else(|| as_numbers(left, right))
}

pub fn equal(left: &Object, right: &Object) -> Result<bool> {
    at_a_glance(left, right).map_or_else(|| left.is_equal(Some(right)), Ok)
}

/// As [`equal`], and nil equals only nil.
pub fn equal_or_nil(left: Any, right: Any) -> Result<bool> {
    left.zip(right).map_or(Ok(left == right), |(left, right)| equal(left, right))
}
