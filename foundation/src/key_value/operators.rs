//! The collection operators of a key path: `@sum` and its kin.
#![allow(unsafe_code)]

use super::accessors::method_for;
use super::names::text_of;
use super::paths::KeyPaths;
use crate::algorithms::scalar::Scalar;
use crate::collections::array::{NSArray, array, elements};
use crate::collections::set::{NSSet, distinct, members, set};
use crate::define::*;
use crate::text::string::NSString;
use crate::values::null::null;
use crate::values::number::{NSNumber, number, own_scalar};

/// Applies an operator to each element's value for the path. Nils are left out.
pub fn operate(
    collection: &Object,
    list: fn(&Object) -> Result<Vec<Owned>>,
    operator: &Object,
    path: &NSString,
) -> Result<Option<Owned>> {
    check_depth(collection)?;
    let values = || values_for(&list(collection)?, path);
    let is_set = collection.is_kind_of(NSSet::class());
    let unique = |all: Vec<Owned>| if is_set { set(all) } else { array(distinct(&all)?.keys()) };
    let name = text_of(operator)?;
    match name.as_str() {
        "count" => number(collection.treat_as::<NSArray>().count()?),
        "sum" => number(sum(&values()?)?),
        "avg" => match collection.treat_as::<NSArray>().count()? {
            0 => return Ok(None),
            count => number(sum(&values()?)?.double() / count as f64),
        },
        "min" => return extreme(values()?, -1),
        "max" => return extreme(values()?, 1),
        "unionOfObjects" => array(values()?),
        "distinctUnionOfObjects" => unique(values()?),
        "unionOfArrays" | "unionOfSets" => array(flatten(values()?)?),
        "distinctUnionOfArrays" | "distinctUnionOfSets" => unique(flatten(values()?)?),
        _ => return programs_own(collection, &name, path),
    }
    .map(Some)
}

/// As on a Mac, a category adds the operator `@name` by defining `_nameForKeyPath:`.
fn programs_own(collection: &Object, name: &str, path: &Object) -> Result<Option<Owned>> {
    match method_for(collection.class(), "_", name, "ForKeyPath:")? {
        // SAFETY: a method of that name takes a key path and gives an object.
        Some(selector) => unsafe { ffi::send(collection, selector, (path,)) },
        None => Err(invalid(format_args!("this class does not implement the {name} operation"))),
    }
}

fn values_for(all: &[Owned], path: &NSString) -> Result<Vec<Owned>> {
    let mut values = reserve(all.len())?;
    for element in all {
        if let Some(value) = element.value_for_path(path)? {
            values.push(value);
        }
    }
    Ok(values)
}

fn flatten(collections: Vec<Owned>) -> Result<Vec<Owned>> {
    let mut all = Vec::new();
    for inner in collections.iter().filter(|&inner| **inner != *null()) {
        all.extend(if inner.is_kind_of(NSSet::class()) {
            members(inner)?
        } else {
            elements(inner)?
        });
    }
    Ok(all)
}

/// Integers are added exactly. The rest carry their rounding errors along, by Neumaier's method, so
/// that ten tenths make one as they do in a Mac's decimal sum.
fn sum(values: &[Owned]) -> Result<Scalar> {
    let (mut integers, mut others) = (0i128, None);
    for value in values {
        let more = match own_scalar(value) {
            Some(Scalar::Double(more)) => more,
            Some(Scalar::Float(more)) => more.into(),
            Some(integer) => {
                integers += integer.integer();
                continue;
            }
            None => value.treat_as::<NSNumber>().double_value()?,
        };
        let (total, lost): (f64, f64) = others.unwrap_or_default();
        let (large, small) = if total.abs() < more.abs() { (more, total) } else { (total, more) };
        others = Some((total + more, lost + (large - (total + more) + small)));
    }
    Ok(match (others, i64::try_from(integers), u64::try_from(integers)) {
        (Some((total, lost)), ..) if total.is_finite() => (total + lost + integers as f64).into(),
        (Some((total, _)), ..) => total.into(),
        (None, Ok(total), _) => total.into(),
        (None, _, Ok(total)) => total.into(),
        _ => (integers as f64).into(),
    })
}

fn extreme(values: Vec<Owned>, sign: isize) -> Result<Option<Owned>> {
    values.into_iter().try_fold(None, |best: Option<Owned>, value| match best {
        Some(best) if value.compare(Some(&best))?.signum() != sign => Ok(Some(best)),
        _ => Ok(Some(value)),
    })
}
