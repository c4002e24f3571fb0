//! `NSMutableDictionary`.

use super::array::elements_or_none;
use super::dictionary::{NSDictionary, Pair, keys, own, pairs_or_none, put};
use super::hashed::Hashed;
use crate::support::*;

class! {
    pub unsafe struct NSMutableDictionary: NSDictionary {
        include: [CONSTRUCTORS, CHANGING],
    }
}

class! {
    pub unsafe struct __NSDictionaryM: NSMutableDictionary {
        ivars: Hashed<Owned> = Hashed::default(),
    }
}

constructors! { const CONSTRUCTORS for NSMutableDictionary {
    "dictionaryWithCapacity:" / "initWithCapacity:" =>
    fn with_capacity(this, _hint: usize) -> Result<Option<Owned>> { send::init(this) }
} }

methods! { const CHANGING for NSMutableDictionary {
    "setObject:forKey:" => fn set(&self, value: Any, key: Any) -> Result<()> {
        let site = site(self, "setObject:forKey:");
        let (key, value) = (site.require(key, "key")?, site.require(value, "object")?);
        put(own(self, site.selector)?, key, value.retain())
    }

    "removeObjectForKey:" => fn remove(&self, key: Any) -> Result<()> {
        let site = site(self, "removeObjectForKey:");
        let entries = own(self, site.selector)?;
        if let Some(position) = entries.position(site.require(key, "key")?)? {
            entries.remove_at(position);
        }
        Ok(())
    }

    "setObject:forKeyedSubscript:" => fn subscript(&self, value: Any, key: Any) -> Result<()> {
        set_or_remove(site(self, "setObject:forKeyedSubscript:"), value, key)
    }

    "setValue:forKey:" => fn set_value(&self, value: Any, key: Any) -> Result<()> {
        set_or_remove(site(self, "setValue:forKey:"), value, key)
    }

    "addEntriesFromDictionary:" => fn add_all(&self, other: Any) -> Result<()> {
        set_each(self, &pairs_or_none(other)?)
    }

    "setDictionary:" => fn set_all(&self, other: Any) -> Result<()> {
        let pairs = pairs_or_none(other)?;
        clear(self)?;
        set_each(self, &pairs)
    }

    "removeObjectsForKeys:" => fn remove_all(&self, keys: Any) -> Result<()> {
        remove_each(self, &elements_or_none(keys)?)
    }

    "removeAllObjects" => fn remove_everything(&self) -> Result<()> { clear(self) }
} }

#[inline]
fn set_or_remove(site: raise::Site, value: Any, key: Any) -> Result<()> {
    let key = site.require(key, "key")?;
    match value {
        Some(value) => send::set_object(site.receiver, value, key),
        None => send::remove_object_for_key(site.receiver, key),
    }
}

fn set_each(dictionary: &Object, pairs: &[Pair]) -> Result<()> {
    pairs.iter().try_for_each(|(key, value)| send::set_object(dictionary, value, key))
}

fn remove_each(dictionary: &Object, keys: &[Owned]) -> Result<()> {
    keys.iter().try_for_each(|key| send::remove_object_for_key(dictionary, key))
}

fn clear(dictionary: &Object) -> Result<()> {
    match dictionary.downcast::<__NSDictionaryM>() {
        Some(own) => own.ivars().clear(),
        None => remove_each(dictionary, &keys(dictionary)?)?,
    }
    Ok(())
}
