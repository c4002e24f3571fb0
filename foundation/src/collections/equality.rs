//! `hash` and `isEqual:`, with no message where the object is one of our strings or numbers.

use super::array::{NSArray, at, count};
use crate::algorithms::bytes::mix;
use crate::define::*;
use crate::text::concrete::{fixed_text, kept_hash};
use crate::text::heap::__NSCFString;
use crate::text::string::{NSString, ascii_equal};
use crate::text::tagged::Short;
use crate::values::number::{NSNumber, own_scalar, small_integer};

#[inline(always)]
pub fn hash(object: &Object) -> Result<usize> {
    #[inline(never)]
    fn work_out(object: &Object) -> Result<usize> {
        hash_without_message(object).map_or_else(|| object.hash(), Ok)
    }
    hash_at_hand(object).map_or_else(|| work_out(object), Ok)
}

/// What a table files an object under. An array's `hash` is only its count, as on a Mac, and that
/// would put every pair of coordinates in one chain. So its first numbers and strings count too.
#[inline(always)]
pub fn key_hash(object: &Object) -> Result<usize> {
    #[inline(never)]
    fn work_out(object: &Object) -> Result<usize> {
        if let Some(hash) = hash_without_message(object) {
            return Ok(hash);
        }
        let mut sum = object.hash()?;
        if object.is_kind_of(NSArray::class()) && sum == count(object)? {
            for index in 0..sum.min(8) {
                let element = at(object, index)?;
                if element.is_kind_of(NSNumber::class()) || element.is_kind_of(NSString::class()) {
                    sum = (mix(sum as u64) as usize).wrapping_add(hash(&element)?);
                }
            }
        }
        Ok(sum)
    }
    hash_at_hand(object).map_or_else(|| work_out(object), Ok)
}

/// The hash of one of our strings or numbers that does not have it at hand.
#[inline(always)]
fn hash_without_message(object: &Object) -> Option<usize> {
    let text = exactly::<__NSCFString>(object).map(|string| string.text_hash() as usize);
    text.or_else(|| Some(own_scalar(object)?.hash()))
}

/// The hash of a small integer, or of a string that knows its own.
#[inline(always)]
fn hash_at_hand(object: &Object) -> Option<usize> {
    kept_hash(object)
        .map(|hash| hash as usize)
        .or_else(|| small_integer(object).map(|it| it as usize))
}

/// Whether two objects are equal, if that can be told without running the program's code.
#[inline(always)]
pub fn at_a_glance(left: &Object, right: &Object) -> Option<bool> {
    #[inline(never)]
    fn by_value(left: &Object, right: &Object) -> Option<bool> {
        match fixed_text(left, &mut Short::default()) {
            Some(text) => Some(text == fixed_text(right, &mut Short::default())?),
            None => Some(own_scalar(left)?.compare(own_scalar(right)?).is_eq()),
        }
    }
    if left == right {
        return Some(true);
    } else if let (Some(left), Some(right)) = (small_integer(left), small_integer(right)) {
        return Some(left == right);
    }
    ascii_equal(left, right).or_else(|| by_value(left, right))
}

pub fn equal(left: &Object, right: &Object) -> Result<bool> {
    at_a_glance(left, right).map_or_else(|| left.is_equal(Some(right)), Ok)
}

/// As [`equal`], and nil equals only nil.
pub fn equal_or_nil(left: Any, right: Any) -> Result<bool> {
    left.zip(right).map_or(Ok(left == right), |(left, right)| equal(left, right))
}
