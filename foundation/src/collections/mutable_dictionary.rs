//! `NSMutableDictionary`.

use super::array::{NSArray, elements_or_none};
use super::dictionary::{NSDictionary, Pair, keys, own, pairs_or_none, put};
use super::hashed::Hashed;
use crate::define::*;
use crate::text::string::NSString;

class! {
    pub abstract struct NSMutableDictionary: NSDictionary {
        include: [CONSTRUCTORS, CHANGING],
    }
}

class! {
    pub struct __NSDictionaryM: NSMutableDictionary {
        ivars: Hashed<Owned> = Hashed::default(),
    }
}

methods! { const CONSTRUCTORS for NSMutableDictionary {
    "initWithCapacity:" / "dictionaryWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }
} }

methods! { const CHANGING for NSMutableDictionary {
    "setObject:forKey:" => pub fn set(&self, object: &Object, key: &Object) -> Result<()> {
        put(own(self)?, key, object.retain())
    }

    "removeObjectForKey:" => pub fn remove(&self, key: &Object) -> Result<()> {
        let entries = own(self)?;
        if let Some(position) = entries.position(key)? {
            entries.remove_at(position);
        }
        Ok(())
    }

    "setObject:forKeyedSubscript:" => fn subscript(&self, value: Any, key: &Object) -> Result<()> {
        set_or_remove(self, value, key)
    }

    "setValue:forKey:" => fn set_value(&self, value: Any, key: &NSString) -> Result<()> {
        set_or_remove(self, value, key)
    }

    "addEntriesFromDictionary:" => fn add_all(&self, other: Option<&NSDictionary>) -> Result<()> {
        set_each(self, &pairs_or_none(other)?)
    }

    "setDictionary:" => fn set_all(&self, other: Option<&NSDictionary>) -> Result<()> {
        let pairs = pairs_or_none(other)?;
        clear(self)?;
        set_each(self, &pairs)
    }

    "removeObjectsForKeys:" => fn remove_all(&self, keys: Option<&NSArray>) -> Result<()> {
        remove_each(self, &elements_or_none(keys)?)
    }

    "removeAllObjects" => fn remove_everything(&self) -> Result<()> { clear(self) }
} }

#[inline]
fn set_or_remove(this: &NSMutableDictionary, value: Any, key: &Object) -> Result<()> {
    match value {
        Some(value) => this.set(value, key),
        None => this.remove(key),
    }
}

fn set_each(dictionary: &Object, pairs: &[Pair]) -> Result<()> {
    pairs
        .iter()
        .try_for_each(|(key, value)| dictionary.treat_as::<NSMutableDictionary>().set(value, key))
}

fn remove_each(dictionary: &Object, keys: &[Owned]) -> Result<()> {
    keys.iter().try_for_each(|key| dictionary.treat_as::<NSMutableDictionary>().remove(key))
}

fn clear(dictionary: &Object) -> Result<()> {
    match dictionary.downcast::<__NSDictionaryM>() {
        Some(own) => own.ivars().clear(),
        None => remove_each(dictionary, &keys(dictionary)?)?,
    }
    Ok(())
}
