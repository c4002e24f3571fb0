//! `NSHashTable`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::String;
use core::cell::OnceCell;

use super::entries::{Entries, enumerator};
use super::functions::{Functions, Item, lend};
use super::pointer_functions::{NSPointerFunctions, WEAK, boxed, from_options, objects};
use crate::collections::array::array;
use crate::collections::enumerator::{EnumerationState, Loop};
use crate::collections::set::set;
use crate::define::*;
use crate::text::concrete::string_of;

class! {
    pub struct NSHashTable: NSObject {
        ivars: OnceCell<Entries> = OnceCell::new(),
        protocols: [NS_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, METHODS, SET_OPERATIONS],
    }
}

methods! { const CONSTRUCTORS for NSHashTable {
    "initWithOptions:capacity:" =>
    init with_options(&self, options: usize, _capacity: usize) -> Result<()> {
        self.start(from_options(options)?)
    }

    "initWithPointerFunctions:capacity:" =>
    init with_functions(&self, functions: &NSPointerFunctions, _capacity: usize) -> Result<()> {
        self.start(functions.ivars().get())
    }

    "hashTableWithOptions:" => fn with_options(class, options: usize) -> Result<Option<Owned>> {
        make(class, options)
    }

    "weakObjectsHashTable" => fn weak(class) -> Result<Option<Owned>> { make(class, WEAK) }
} }

methods! { const METHODS for NSHashTable {
    "pointerFunctions" => fn functions(&self) -> Result<Owned> { boxed(&self.entries().keys) }
    "count" => fn count(&self) -> usize { self.entries().count() }
    "member:" => fn member(&self, item: Item) -> Result<Item> { self.entries().member(item) }
    "containsObject:" => fn contains(&self, item: Item) -> Result<bool> { self.has(item) }
    "addObject:" => fn add(&self, item: Item) -> Result<()> { self.put(item) }
    "removeObject:" => fn remove(&self, item: Item) -> Result<()> { self.entries().remove(item) }
    "removeAllObjects" => fn clear(&self) { self.entries().clear() }
    "anyObject" => fn any(&self) -> Item { lend(self.entries().each().next().map(|it| it.key)) }
    "allObjects" => fn all(&self) -> Result<Owned> { array(self.entries().key_objects()?) }
    "setRepresentation" => fn as_set(&self) -> Result<Owned> { set(self.entries().key_objects()?) }

    "objectEnumerator" => fn members(&self) -> Result<Owned> {
        enumerator(self, Self::entries, |it| it.key)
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

    "hash" => fn hash(&self) -> usize { self.entries().count() }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { self.equals(other) }

    "isEqualToHashTable:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        self.equals(other)
    }

    "description" => fn description(&self) -> Result<Owned> {
        check_depth(self)?;
        let (entries, mut text) = (self.entries(), String::from("NSHashTable {\n"));
        for (index, entry) in entries.each().enumerate() {
            text += &format!("[{index}] {}\n", entries.keys.describe(entry.key.item)?);
        }
        string_of(text + "}\n")
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        NSHashTable::with_ivars(self.entries().copy()?.into()).map(Strong::into_object)
    }
} }

methods! { const SET_OPERATIONS for NSHashTable {
    "isSubsetOfHashTable:" => fn is_subset(&self, other: &NSHashTable) -> Result<bool> {
        self.entries().is_within(other.entries())
    }

    "intersectsHashTable:" => fn intersects(&self, other: &NSHashTable) -> Result<bool> {
        let mut answers = self.entries().each().map(|entry| other.has(entry.key.item));
        answers.find(|answer| !matches!(answer, Ok(false))).unwrap_or(Ok(false))
    }

    "unionHashTable:" => fn union(&self, other: &NSHashTable) -> Result<()> {
        other.entries().each().try_for_each(|entry| self.put(entry.key.item))
    }

    "intersectHashTable:" => fn intersect(&self, other: &NSHashTable) -> Result<()> {
        self.remove_if(|item| Ok(!other.has(item)?))
    }

    "minusHashTable:" => fn minus(&self, other: &NSHashTable) -> Result<()> {
        self.remove_if(|item| other.has(item))
    }
} }

functions! { unsafe extern "C" {
    fn NSCountHashTable(table: &NSHashTable) -> usize {
        table.entries().count()
    }

    fn NSResetHashTable(table: &NSHashTable) {
        table.entries().clear()
    }

    fn NSHashGet(table: &NSHashTable, item: Item) -> Result<Item> {
        table.entries().member(item)
    }

    fn NSHashInsert(table: &NSHashTable, item: Item) -> Result<()> {
        table.put(item)
    }

    fn NSHashRemove(table: &NSHashTable, item: Item) -> Result<()> {
        table.entries().remove(item)
    }

    fn NSAllHashTableObjects(table: &NSHashTable) -> Result<Owned> {
        array(table.entries().key_objects()?)
    }

    fn NSHashInsertIfAbsent(table: &NSHashTable, item: Item) -> Result<Item> {
        let found = table.entries().member(item)?;
        table.put(item).map(|()| found)
    }

    fn NSHashInsertKnownAbsent(table: &NSHashTable, item: Item) -> Result<()> {
        if table.has(item)? {
            return Err(invalid("NSHashInsertKnownAbsent(): the item is in the table"));
        }
        table.put(item)
    }
} }

impl NSHashTable {
    fn start(&self, functions: Functions) -> Result<()> {
        self.ivars()
            .set(Entries::of_members(functions))
            .map_err(|_| invalid("it is initialised already"))
    }

    fn entries(&self) -> &Entries {
        self.ivars().get_or_init(|| Entries::of_members(objects()))
    }

    fn has(&self, item: Item) -> Result<bool> {
        Ok(self.entries().get(item)?.is_some())
    }

    /// As on a Mac, nil is ignored.
    fn put(&self, item: Item) -> Result<()> {
        if item == Item::NULL { Ok(()) } else { self.entries().add(item) }
    }

    fn equals(&self, other: Any) -> Result<bool> {
        check_depth(self)?;
        let other = other.and_then(Object::downcast::<Self>);
        other.map_or(Ok(false), |other| self.entries().equals(other.entries()))
    }

    /// From the last, since the last entry takes the place of one that is removed.
    fn remove_if(&self, test: impl Fn(Item) -> Result<bool>) -> Result<()> {
        for entry in self.entries().each().rev() {
            if test(entry.key.item)? {
                self.entries().remove(entry.key.item)?;
            }
        }
        Ok(())
    }
}

fn make(class: Class, options: usize) -> Result<Option<Owned>> {
    let allocated = class.as_object().alloc()?;
    // SAFETY: the initialiser is defined above with these arguments.
    unsafe { send!(allocated.as_deref(), "initWithOptions:capacity:", options, 0usize) }
}
