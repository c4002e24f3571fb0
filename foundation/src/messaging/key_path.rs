//! Key paths, and what keys mean to collections.

use crate::collections::array::{NSArray, array, elements};
use crate::collections::dictionary::{self, NSDictionary};
use crate::collections::set::{NSSet, distinct, members, set};
use crate::plain::scalar::Scalar;
use crate::support::raise::{Site, check_depth};
use crate::support::*;
use crate::values::null::or_null;
use crate::values::number::{number, own_scalar};

methods! { pub const PATHS for NSObject {
    "valueForKeyPath:" => fn get(&self, path: Any) -> Result<Option<Owned>> {
        get(site(self, "valueForKeyPath:"), path)
    }

    "setValue:forKeyPath:" => fn set(&self, value: Any, path: Any) -> Result<()> {
        match split(site(self, "setValue:forKeyPath:"), path)? {
            (key, None) => send::set_value(self, value, &key),
            (key, Some(rest)) => send::value_for_key(self, &key)?
                .map_or(Ok(()), |next| send::set_value_for_path(&next, value, &rest)),
        }
    }
} }

/// The methods of a collection that passes keys on to what `$list` lists.
macro_rules! keys_of_elements {
    ($name:ident for $class:ident, $list:ident, |$values:ident| $collect:expr) => {
        methods! { pub const $name for $class {
            "valueForKey:" => fn get(&self, key: Any) -> Result<Option<Owned>> {
                let key = site(self, "valueForKey:").require(key, "the key")?;
                if let Some(own_key) = after_at_sign(key)? {
                    return self.inherited(Some(&own_key));
                }
                check_depth(self)?;
                let $values = $list(self)?.into_iter().map(|it| send::value_for_key(&it, key));
                $collect.map(Some)
            }

            "setValue:forKey:" => fn set(&self, value: Any, key: Any) -> Result<()> {
                let key = site(self, "setValue:forKey:").require(key, "the key")?;
                check_depth(self)?;
                $list(self)?.iter().try_for_each(|element| send::set_value(element, value, key))
            }

            "valueForKeyPath:" => fn get_path(&self, path: Any) -> Result<Option<Owned>> {
                let site = site(self, "valueForKeyPath:");
                let (key, rest) = split(site, path)?;
                match after_at_sign(&key)? {
                    Some(name) => operate(site, &chars(&name)?.to_utf8(), $list(self)?, rest),
                    None => get(site, path),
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

methods! { pub const DICTIONARY_KEYS for NSDictionary {
    "valueForKey:" => fn get(&self, key: Any) -> Result<Option<Owned>> {
        let Some(key) = key else { return Ok(None) };
        after_at_sign(key)?
            .map_or_else(|| dictionary::get(self, key), |own_key| self.inherited(Some(&own_key)))
    }
} }

fn get(site: Site, path: Any) -> Result<Option<Owned>> {
    let (key, rest) = split(site, path)?;
    match (send::value_for_key(site.receiver, &key)?, rest) {
        (Some(next), Some(rest)) => {
            check_depth(site.receiver).and_then(|()| send::value_for_path(&next, &rest))
        }
        (value, _) => Ok(value),
    }
}

/// The first key, and the rest of the path.
fn split(site: Site, path: Any) -> Result<(Owned, Option<Owned>)> {
    let path = site.require(path, "the key path")?;
    let units = chars(path)?;
    match units.iter().position(|&unit| unit == u16::from(b'.')) {
        Some(dot) => Ok((string(&units[..dot])?, Some(string(&units[dot + 1..])?))),
        None => Ok((path.retain(), None)),
    }
}

fn after_at_sign(key: &Object) -> Result<Option<Owned>> {
    chars(key)?.strip_prefix(&[u16::from(b'@')]).map(string).transpose()
}

/// Applies `@sum` or one of its kin to each element's value for the path. Nils are left out.
fn operate(
    site: Site,
    operator: &str,
    all: Vec<Owned>,
    path: Option<Owned>,
) -> Result<Option<Owned>> {
    if operator == "count" {
        return number(all.len()).map(Some);
    }
    let path = site.require(path, "the key path after an operator")?;
    let values = all.iter().filter_map(|element| send::value_for_path(element, &path).transpose());
    let values = values.collect::<Result<Vec<_>>>()?;
    match operator {
        "sum" => number(sum(&values)?).map(Some),
        "avg" if all.is_empty() => Ok(None),
        "avg" => number(sum(&values)?.double() / all.len() as f64).map(Some),
        "min" => extreme(values, -1),
        "max" => extreme(values, 1),
        "unionOfObjects" => array(values).map(Some),
        "distinctUnionOfObjects" if site.receiver.is_kind_of(NSSet::class()) => {
            set(values).map(Some)
        }
        "distinctUnionOfObjects" => array(distinct(&values)?.keys()).map(Some),
        _ => {
            Err(site
                .invalid(format_args!("this class does not implement the {operator} operation")))
        }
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
            || Ok((total.double() + send::double_value(value)?).into()),
            |total| Ok(total.into()),
        )
    })
}

fn extreme(values: Vec<Owned>, sign: isize) -> Result<Option<Owned>> {
    values.into_iter().try_fold(None, |best: Option<Owned>, value| match best {
        Some(best) if send::compare(&value, Some(&best))?.signum() != sign => Ok(Some(best)),
        _ => Ok(Some(value)),
    })
}
