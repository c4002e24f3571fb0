//! What keys mean to collections. A key that starts with `@` is about the collection itself.

use super::keys::{self, Keys};
use super::names::{after_at_sign, split};
use super::operators::operate;
use super::paths::follow;
use crate::collections::array::{NSArray, array, elements};
use crate::collections::dictionary::NSDictionary;
use crate::collections::set::{NSSet, members, set};
use crate::define::*;
use crate::text::string::NSString;
use crate::values::null::or_null;

/// A collection that passes keys on to its elements.
pub struct Elements {
    pub list: fn(&Object) -> Result<Vec<Owned>>,
    /// Makes a collection of this kind from each element's value.
    pub collect: fn(Vec<Option<Owned>>) -> Result<Owned>,
}

impl Elements {
    pub fn get(&self, collection: &Object, key: &NSString) -> Result<Option<Owned>> {
        if let Some(own_key) = after_at_sign(key)? {
            return keys::own_value(collection, own_key.treat_as());
        }
        check_depth(collection)?;
        let all = (self.list)(collection)?;
        let mut values = reserve(all.len())?;
        for element in &all {
            values.push(element.value_for_key(key)?);
        }
        (self.collect)(values).map(Some)
    }

    pub fn set(&self, collection: &Object, value: Any, key: &NSString) -> Result<()> {
        check_depth(collection)?;
        (self.list)(collection)?.iter().try_for_each(|element| element.set_value(value, key))
    }

    pub fn get_path(&self, collection: &Object, path: &NSString) -> Result<Option<Owned>> {
        let Some([key, rest]) = split(path)? else { return collection.value_for_key(path) };
        match after_at_sign(&key)? {
            Some(operator) => operate(collection, self.list, &operator, rest.treat_as()),
            None => follow(collection, &key, &rest),
        }
    }
}

/// Gives a class the methods of an [`Elements`].
macro_rules! keys_of_elements {
    ($list:ident for $class:ident: $elements:expr) => {
        category!($class (NSKeyValueCoding): $list);

        methods! { const $list for $class {
            "valueForKey:" => fn get(&self, key: &NSString) -> Result<Option<Owned>> {
                $elements.get(self, key)
            }

            "setValue:forKey:" => fn set(&self, value: Any, key: &NSString) -> Result<()> {
                $elements.set(self, value, key)
            }

            "valueForKeyPath:" => fn get_path(&self, path: &NSString) -> Result<Option<Owned>> {
                $elements.get_path(self, path)
            }
        } }
    };
}

const OF_ARRAY: Elements =
    Elements { list: elements, collect: |values| array(values.into_iter().map(or_null).collect()) };
const OF_SET: Elements =
    Elements { list: members, collect: |values| set(values.into_iter().flatten().collect()) };

keys_of_elements!(ARRAY_KEYS for NSArray: OF_ARRAY);
keys_of_elements!(SET_KEYS for NSSet: OF_SET);

category!(NSDictionary (NSKeyValueCoding): DICTIONARY_KEYS);

methods! { const DICTIONARY_KEYS for NSDictionary {
    "valueForKey:" => fn get(&self, key: Option<&NSString>) -> Result<Id> {
        let Some(key) = key else { return Ok(NIL) };
        match after_at_sign(key)? {
            Some(own_key) => {
                Ok(keys::own_value(self, own_key.treat_as())?.map_or(NIL, ffi::autorelease))
            }
            None => self.object_for_key(Some(key)),
        }
    }
} }
