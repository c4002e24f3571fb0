//! `NSMutableDictionary`.

use super::array::{NSArray, elements_or_none};
use super::dictionary::{Entries, NSDictionary, keys, of_kind, pairs_or_none, primitives};
use crate::define::cluster::{Kind, Maker};
use crate::define::*;
use crate::text::string::NSString;

class! {
    pub abstract struct NSMutableDictionary: NSDictionary {
        include: [METHODS],
    }
}

class! {
    pub struct __NSDictionaryM: NSMutableDictionary {
        ivars: Entries = Entries::default(),
        include: [PRIMITIVES, CHANGING],
    }
}

primitives!(__NSDictionaryM);

methods! { const CHANGING for __NSDictionaryM {
    "setObject:forKey:" => fn set(&self, object: &Object, key: &Object) -> Result<()> {
        self.ivars().set(key, object.retain())
    }

    "setObject:forKeyedSubscript:" => fn subscript(&self, object: Any, key: &Object) -> Result<()> {
        match object {
            Some(object)
                if self.class() == __NSDictionaryM::class()
                    && unchanged!(CHANGING["setObject:forKey:"] in __NSDictionaryM) =>
            {
                self.ivars().set(key, object.retain())
            }
            _ => self.set_or_remove(object, key),
        }
    }

    "removeObjectForKey:" => fn remove(&self, key: &Object) -> Result<()> {
        if let Some(position) = self.ivars().position(key)? {
            self.ivars().remove_at(position);
        }
        Ok(())
    }

    "removeAllObjects" => fn clear(&self) { self.ivars().clear() }
} }

methods! { const METHODS for NSMutableDictionary {
    "initWithCapacity:" =>
    pub init init_with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }

    "dictionaryWithCapacity:" => fn with_capacity(class, hint: usize) -> Result<Option<Owned>> {
        if class == NSMutableDictionary::class() {
            return of_kind(Kind::Mutable, Entries::with_capacity(hint.min(super::MOST_HINTED)))
                .map(Some);
        }
        Maker::from(class)
            .init(|allocated: &NSMutableDictionary| allocated.init_with_capacity(hint))
    }

    "setObject:forKey:" => pub fn set(&self, _object: &Object, _key: &Object) -> Result<()> {
        Err(is_abstract())
    }

    "removeObjectForKey:" => pub fn remove(&self, _key: &Object) -> Result<()> {
        Err(is_abstract())
    }

    "setObject:forKeyedSubscript:" => fn subscript(&self, object: Any, key: &Object) -> Result<()> {
        self.set_or_remove(object, key)
    }

    "setValue:forKey:" => fn set_value(&self, value: Any, key: &NSString) -> Result<()> {
        self.set_or_remove(value, key)
    }

    "addEntriesFromDictionary:" => fn add_all(&self, other: Option<&NSDictionary>) -> Result<()> {
        pairs_or_none(other)?.iter().try_for_each(|(key, value)| self.set(value, key))
    }

    "setDictionary:" => fn set_all(&self, other: Option<&NSDictionary>) -> Result<()> {
        let pairs = pairs_or_none(other)?;
        self.clear()?;
        pairs.iter().try_for_each(|(key, value)| self.set(value, key))
    }

    "removeObjectsForKeys:" => fn remove_all(&self, keys: Option<&NSArray>) -> Result<()> {
        elements_or_none(keys)?.iter().try_for_each(|key| self.remove(key))
    }

    "removeAllObjects" => pub fn clear(&self) -> Result<()> {
        keys(self)?.iter().try_for_each(|key| self.remove(key))
    }
} }

impl NSMutableDictionary {
    fn set_or_remove(&self, object: Any, key: &Object) -> Result<()> {
        object.map_or_else(|| self.remove(key), |object| self.set(object, key))
    }
}
