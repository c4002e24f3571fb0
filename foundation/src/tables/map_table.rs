//! `NSMapTable`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use core::cell::OnceCell;

use super::entries::{Entries, enumerator};
use super::functions::{Functions, Item, lend};
use super::pointer_functions::{NSPointerFunctions, STRONG, WEAK, boxed, from_options, objects};
use crate::collections::array::array;
use crate::collections::dictionary::dictionary;
use crate::collections::enumerator::{EnumerationState, Loop};
use crate::define::*;
use crate::text::concrete::string_of;

class! {
    pub struct NSMapTable: NSObject {
        ivars: OnceCell<Entries> = OnceCell::new(),
        protocols: [NS_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, METHODS],
    }
}

methods! { const CONSTRUCTORS for NSMapTable {
    "initWithKeyOptions:valueOptions:capacity:" =>
    init with_options(&self, keys: usize, values: usize, _capacity: usize) -> Result<()> {
        self.start(from_options(keys)?, from_options(values)?)
    }

    "initWithKeyPointerFunctions:valuePointerFunctions:capacity:" =>
    init with_functions(
        &self,
        keys: &NSPointerFunctions,
        values: &NSPointerFunctions,
        _capacity: usize,
    ) -> Result<()> {
        self.start(keys.ivars().get(), values.ivars().get())
    }

    "mapTableWithKeyOptions:valueOptions:" =>
    fn with_options(class, keys: usize, values: usize) -> Result<Option<Owned>> {
        make(class, keys, values)
    }

    "strongToStrongObjectsMapTable" => fn strong(class) -> Result<Option<Owned>> {
        make(class, STRONG, STRONG)
    }

    "weakToStrongObjectsMapTable" => fn weak_keys(class) -> Result<Option<Owned>> {
        make(class, WEAK, STRONG)
    }

    "strongToWeakObjectsMapTable" => fn weak_values(class) -> Result<Option<Owned>> {
        make(class, STRONG, WEAK)
    }

    "weakToWeakObjectsMapTable" => fn weak(class) -> Result<Option<Owned>> {
        make(class, WEAK, WEAK)
    }
} }

methods! { const METHODS for NSMapTable {
    "keyPointerFunctions" => fn key_functions(&self) -> Result<Owned> {
        boxed(&self.entries().keys)
    }

    "valuePointerFunctions" => fn value_functions(&self) -> Result<Owned> {
        boxed(&self.entries().values)
    }

    "count" => fn count(&self) -> usize { self.entries().count() }
    "objectForKey:" => fn get(&self, key: Item) -> Result<Item> { self.entries().value(key) }

    "setObject:forKey:" => fn set(&self, value: Item, key: Item) -> Result<()> {
        self.put(key, value)
    }

    "removeObjectForKey:" => fn remove(&self, key: Item) -> Result<()> {
        self.entries().remove(key)
    }

    "removeAllObjects" => fn clear(&self) { self.entries().clear() }

    "keyEnumerator" => fn keys(&self) -> Result<Owned> {
        enumerator(self, Self::entries, |it| it.key)
    }

    "objectEnumerator" => fn values(&self) -> Result<Owned> {
        enumerator(self, Self::entries, |it| it.value)
    }

    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: &mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the arguments are a `for in` loop's.
        self.entries().fill(unsafe { Loop::new(state, buffer, capacity) })
    }

    "dictionaryRepresentation" => fn as_dictionary(&self) -> Result<Owned> {
        dictionary(self.pairs()?)
    }

    "hash" => fn hash(&self) -> usize { self.entries().count() }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> {
        check_depth(self)?;
        let other = other.and_then(Object::downcast::<NSMapTable>);
        other.map_or(Ok(false), |other| self.entries().equals(other.entries()))
    }

    "description" => fn description(&self) -> Result<Owned> {
        check_depth(self)?;
        let (entries, mut text) = (self.entries(), String::from("NSMapTable {\n"));
        for (index, entry) in entries.each().enumerate() {
            let (key, value) = (
                entries.keys.describe(entry.key.item)?,
                entries.values.describe(entry.value.item)?,
            );
            text += &format!("[{index}] {key} -> {value}\n");
        }
        string_of(text + "}\n")
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        NSMapTable::with_ivars(self.entries().copy()?.into()).map(Strong::into_object)
    }
} }

functions! { unsafe extern "C" {
    fn NSCountMapTable(table: &NSMapTable) -> usize {
        table.entries().count()
    }

    fn NSResetMapTable(table: &NSMapTable) {
        table.entries().clear()
    }

    fn NSMapGet(table: &NSMapTable, key: Item) -> Result<Item> {
        table.entries().value(key)
    }

    fn NSMapInsert(table: &NSMapTable, key: Item, value: Item) -> Result<()> {
        table.put(key, value)
    }

    fn NSMapRemove(table: &NSMapTable, key: Item) -> Result<()> {
        table.entries().remove(key)
    }

    fn NSMapInsertIfAbsent(table: &NSMapTable, key: Item, value: Item) -> Result<Item> {
        match table.entries().get(key)? {
            Some(entry) => Ok(lend(Some(entry.key))),
            None => table.put(key, value).map(|()| Item::NULL),
        }
    }

    fn NSMapInsertKnownAbsent(table: &NSMapTable, key: Item, value: Item) -> Result<()> {
        match table.entries().get(key)? {
            Some(_) => Err(invalid("NSMapInsertKnownAbsent(): the key is in the table")),
            None => table.put(key, value),
        }
    }

    fn NSAllMapTableKeys(table: &NSMapTable) -> Result<Owned> {
        array(table.entries().key_objects()?)
    }

    fn NSAllMapTableValues(table: &NSMapTable) -> Result<Owned> {
        let entries = table.entries();
        let values =
            entries.each().filter_map(|it| entries.values.object(it.value.item).transpose());
        array(values.collect::<Result<_>>()?)
    }
} }

impl NSMapTable {
    fn start(&self, keys: Functions, values: Functions) -> Result<()> {
        self.ivars()
            .set(Entries::new(keys, values))
            .map_err(|_| invalid("it is initialised already"))
    }

    fn entries(&self) -> &Entries {
        self.ivars().get_or_init(|| Entries::new(objects(), objects()))
    }

    /// As on a Mac, a nil key or object is ignored.
    fn put(&self, key: Item, value: Item) -> Result<()> {
        let entries = self.entries();
        let is_nil = |item, functions: &Functions| item == Item::NULL && functions.has_objects;
        if is_nil(key, &entries.keys) || is_nil(value, &entries.values) {
            Ok(())
        } else {
            entries.set(key, value)
        }
    }

    fn pairs(&self) -> Result<Vec<(Owned, Owned)>> {
        let (entries, mut pairs) = (self.entries(), Vec::new());
        for entry in entries.each() {
            pairs.extend(
                entries.keys.object(entry.key.item)?.zip(entries.values.object(entry.value.item)?),
            );
        }
        Ok(pairs)
    }
}

fn make(class: Class, keys: usize, values: usize) -> Result<Option<Owned>> {
    let allocated = class.as_object().alloc()?;
    // SAFETY: the initialiser is defined above with these arguments.
    unsafe {
        send!(
            allocated.as_deref(),
            "initWithKeyOptions:valueOptions:capacity:",
            keys,
            values,
            0usize
        )
    }
}
