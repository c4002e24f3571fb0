//! Dictionaries. Unlike Foundation's, they keep their keys and do not copy them.

use super::callbacks::read;
use super::*;
use crate::collections::dictionary::{NSDictionary, pairs};
use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::tables::entries::{Entries, enumerator};
use crate::tables::functions::{Functions, Item};

class! {
    pub struct __NSCFDictionary: NSMutableDictionary {
        ivars: Entries = Entries::of_members(Functions::OPAQUE),
        include: [PRIMITIVES],
    }
}

methods! { const PRIMITIVES for __NSCFDictionary {
    "count" => fn count(&self) -> usize { self.ivars().count() }
    "objectForKey:" => fn get(&self, key: Item) -> Result<Item> { self.ivars().value(key) }

    "keyEnumerator" => fn keys(&self) -> Result<Owned> {
        enumerator(self, |it: &Self| it.ivars(), |it| it.key)
    }

    "removeObjectForKey:" => fn remove(&self, key: Item) -> Result<()> { self.ivars().remove(key) }
    "removeAllObjects" => fn clear(&self) { self.ivars().clear() }

    "setObject:forKey:" => fn set(&self, value: Item, key: Item) -> Result<()> {
        self.ivars().set(key, value)
    }
} }

fn own(dictionary: &Object) -> Option<&Entries> {
    dictionary.downcast::<__NSCFDictionary>().map(|it| it.ivars())
}

fn get(dictionary: &Object, key: Item) -> Result<Option<Id>> {
    match own(dictionary) {
        Some(entries) => Ok(entries.get(key)?.map(|entry| entry.value.item.id())),
        // SAFETY: any other dictionary's keys are objects, and it returns one.
        None => unsafe { send!(dictionary, "objectForKey:", key) }
            .map(|it: Id| (!it.is_null()).then_some(it)),
    }
}

fn set(dictionary: &Object, key: Item, value: Item) -> Result<()> {
    // SAFETY: the caller of each function passes a key and a value that suit the dictionary.
    unsafe { send!(dictionary, "setObject:forKey:", value, key) }
}

/// They are good until the dictionary next changes.
fn all(dictionary: &Object) -> Result<Vec<(Id, Id)>> {
    Ok(match own(dictionary) {
        Some(entries) => entries.each().map(|it| (it.key.item.id(), it.value.item.id())).collect(),
        None => {
            pairs(dictionary)?.iter().map(|(key, value)| (key.as_ptr(), value.as_ptr())).collect()
        }
    })
}

functions! { unsafe extern "C" {
    fn CFDictionaryCreateMutable(
        _allocator: Allocator,
        _limit: usize,
        keys: *const c_void,
        values: *const c_void,
    ) -> Result<Id> {
        // SAFETY: these are the callbacks of keys and of values.
        created(__NSCFDictionary::with_ivars(unsafe {
            Entries::new(read(keys, true), read(values, false))
        }))
    }

    fn CFDictionaryCreate(
        _allocator: Allocator,
        keys: *const Item,
        values: *const Item,
        count: usize,
        for_keys: *const c_void,
        for_values: *const c_void,
    ) -> Result<Id> {
        // SAFETY: the caller counted the items, and the last two are their callbacks.
        let (entries, keys, values) = unsafe {
            (
                Entries::new(read(for_keys, true), read(for_values, false)),
                c_array(keys, count),
                c_array(values, count),
            )
        };
        keys.iter().zip(values).try_for_each(|(&key, &value)| entries.set(key, value))?;
        created(__NSCFDictionary::with_ivars(entries))
    }

    fn CFDictionaryGetCount(dictionary: &NSDictionary) -> Result<usize> {
        dictionary.count()
    }

    fn CFDictionaryGetValue(dictionary: &Object, key: Item) -> Result<Id> {
        Ok(get(dictionary, key)?.unwrap_or(NIL))
    }

    fn CFDictionaryContainsKey(dictionary: &Object, key: Item) -> Result<bool> {
        Ok(get(dictionary, key)?.is_some())
    }

    fn CFDictionarySetValue(dictionary: &Object, key: Item, value: Item) -> Result<()> {
        set(dictionary, key, value)
    }

    fn CFDictionaryRemoveAllValues(dictionary: &NSMutableDictionary) -> Result<()> {
        dictionary.clear()
    }

    fn CFDictionaryGetValueIfPresent(
        dictionary: &Object,
        key: Item,
        place: *mut Id,
    ) -> Result<bool> {
        // SAFETY: it is null, or the place for one value.
        Ok(get(dictionary, key)?.map(|value| put(unsafe { place.as_mut() }, value)).is_some())
    }

    fn CFDictionaryAddValue(dictionary: &Object, key: Item, value: Item) -> Result<()> {
        get(dictionary, key)?.map_or_else(|| set(dictionary, key, value), |_| Ok(()))
    }

    fn CFDictionaryReplaceValue(dictionary: &Object, key: Item, value: Item) -> Result<()> {
        get(dictionary, key)?.map_or(Ok(()), |_| set(dictionary, key, value))
    }

    fn CFDictionaryRemoveValue(dictionary: &Object, key: Item) -> Result<()> {
        // SAFETY: the caller passes a key that suits the dictionary.
        unsafe { send!(dictionary, "removeObjectForKey:", key) }
    }

    fn CFDictionaryGetKeysAndValues(
        dictionary: &Object,
        keys: *mut Id,
        values: *mut Id,
    ) -> Result<()> {
        let found: (Vec<Id>, Vec<Id>) = all(dictionary)?.into_iter().unzip();
        for (items, buffer) in
            [(found.0, keys), (found.1, values)].iter().filter(|it| !it.1.is_null())
        {
            // SAFETY: a buffer that is passed has room for every item.
            unsafe { copy_out(items, *buffer) };
        }
        Ok(())
    }

    fn CFDictionaryApplyFunction(
        dictionary: &Object,
        function: Function,
        context: *mut c_void,
    ) -> Result<()> {
        // SAFETY: an applier takes a key, its value and the context.
        all(dictionary)?.into_iter().try_for_each(|(key, value)| unsafe {
            ffi::catching(function.0, (key, value, context))
        })
    }
} }
