//! Key paths, and what keys mean to collections.

use super::keys::Keys;
use crate::algorithms::scalar::Scalar;
use crate::collections::array::{NSArray, array, elements};
use crate::collections::dictionary::{self, NSDictionary};
use crate::collections::set::{NSSet, distinct, members, set};
use crate::define::*;
use crate::text::concrete::{chars, string};
use crate::text::string::NSString;
use crate::values::null::or_null;
use crate::values::number::{NSNumber, number, own_scalar};

category!(NSObject (NSKeyPaths): PATHS);
category!(NSArray (NSKeyValueCoding): ARRAY_KEYS);
category!(NSSet (NSKeyValueCoding): SET_KEYS);
category!(NSDictionary (NSKeyValueCoding): DICTIONARY_KEYS);

methods! { const PATHS for NSObject as KeyPaths {
    "valueForKeyPath:" => pub fn value_for_path(&self, path: &NSString) -> Result<Option<Owned>> {
        get(self, path)
    }

    "setValue:forKeyPath:" =>
    pub fn set_value_for_path(&self, value: Any, path: &NSString) -> Result<()> {
        match split(path)? {
            (key, None) => self.set_value(value, key.treat_as()),
            (key, Some(rest)) => self
                .value_for_key(key.treat_as())?
                .map_or(Ok(()), |next| next.set_value_for_path(value, rest.treat_as())),
        }
    }
} }

/// The methods of a collection that passes keys on to what `$list` lists.
macro_rules! keys_of_elements {
    ($name:ident for $class:ident, $list:ident, |$values:ident| $collect:expr) => {
        methods! { const $name for $class {
            "valueForKey:" => fn get(&self, key: &NSString) -> Result<Option<Owned>> {
                if let Some(own_key) = after_at_sign(key)? {
                    return super::keys::get(self, own_key.treat_as());
                }
                check_depth(self)?;
                let $values = $list(self)?.into_iter().map(|it| it.value_for_key(key));
                $collect.map(Some)
            }

            "setValue:forKey:" => fn set(&self, value: Any, key: &NSString) -> Result<()> {
                check_depth(self)?;
                $list(self)?.iter().try_for_each(|element| element.set_value(value, key))
            }

            "valueForKeyPath:" => fn get_path(&self, path: &NSString) -> Result<Option<Owned>> {
                let (key, rest) = split(path)?;
                match after_at_sign(&key)? {
                    Some(name) => operate(self, &chars(&name)?.to_utf8(), $list(self)?, rest),
                    None => get(self, path),
                }
            }
        } }
    };
}

keys_of_elements!(ARRAY_KEYS for NSArray, elements, |values| {
    array(values.map(|value| value.map(or_null)).collect::<Result<_>>()?)
});
keys_of_elements!(SET_KEYS for NSSet, members, |values| {
    set(values.filter_map(Result::transpose).collect::<Result<_>>()?)
});

methods! { const DICTIONARY_KEYS for NSDictionary {
    "valueForKey:" => fn get(&self, key: Option<&NSString>) -> Result<Option<Owned>> {
        let Some(key) = key else { return Ok(None) };
        after_at_sign(key)?.map_or_else(
            || dictionary::get(self, key),
            |own_key| super::keys::get(self, own_key.treat_as()),
        )
    }
} }

fn get(object: &Object, path: &NSString) -> Result<Option<Owned>> {
    let (key, rest) = split(path)?;
    match (object.value_for_key(key.treat_as())?, rest) {
        (Some(next), Some(rest)) => {
            check_depth(object).and_then(|()| next.value_for_path(rest.treat_as()))
        }
        (value, _) => Ok(value),
    }
}

/// The first key, and the rest of the path.
fn split(path: &NSString) -> Result<(Owned, Option<Owned>)> {
    let units = chars(path)?;
    match units.iter().position(|&unit| unit == u16::from(b'.')) {
        Some(dot) => Ok((string(&units[..dot])?, Some(string(&units[dot + 1..])?))),
        None => Ok((path.owned(), None)),
    }
}

fn after_at_sign(key: &Object) -> Result<Option<Owned>> {
    chars(key)?.strip_prefix(&[u16::from(b'@')]).map(string).transpose()
}

/// Applies `@sum` or one of its kin to each element's value for the path. Nils are left out.
fn operate(
    object: &Object,
    operator: &str,
    all: Vec<Owned>,
    path: Option<Owned>,
) -> Result<Option<Owned>> {
    if operator == "count" {
        return number(all.len()).map(Some);
    }
    let path = require(path, "the key path after an operator")?;
    let values =
        all.iter().filter_map(|element| element.value_for_path(path.treat_as()).transpose());
    let values = values.collect::<Result<Vec<_>>>()?;
    match operator {
        "sum" => number(sum(&values)?).map(Some),
        "avg" if all.is_empty() => Ok(None),
        "avg" => number(sum(&values)?.double() / all.len() as f64).map(Some),
        "min" => extreme(values, -1),
        "max" => extreme(values, 1),
        "unionOfObjects" => array(values).map(Some),
        "distinctUnionOfObjects" if object.is_kind_of(NSSet::class()) => set(values).map(Some),
        "distinctUnionOfObjects" => array(distinct(&values)?.keys()).map(Some),
        _ => Err(invalid(format_args!("this class does not implement the {operator} operation"))),
    }
}

/// Exact while the values are integers and the total fits.
fn sum(values: &[Owned]) -> Result<Scalar> {
    values.iter().try_fold(Scalar::from(0i64), |total, value| {
        let exact = match (total, own_scalar(value)) {
            (Scalar::Signed(total, _), Some(Scalar::Signed(more, _))) => total.checked_add(more),
            _ => None,
        };
        exact.map_or_else(
            || Ok((total.double() + value.treat_as::<NSNumber>().double_value()?).into()),
            |total| Ok(total.into()),
        )
    })
}

fn extreme(values: Vec<Owned>, sign: isize) -> Result<Option<Owned>> {
    values.into_iter().try_fold(None, |best: Option<Owned>, value| match best {
        Some(best) if value.compare(Some(&best))?.signum() != sign => Ok(Some(best)),
        _ => Ok(Some(value)),
    })
}
