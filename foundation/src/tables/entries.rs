//! The contents of a table: values by key, each held as its [`Functions`] say.
//!
//! An entry that has lost a weak key or value is never seen. Such entries are swept out whenever
//! the table has doubled, so that reading changes nothing.

use alloc::sync::Arc;
use core::cell::Cell;

use super::functions::{Functions, Held, Item, Loaded, lend};
use crate::algorithms::table::{Hash, Table};
use crate::collections::enumerator::{self, Loop};
use crate::define::*;

const FIRST_SWEEP: usize = 8;

pub struct Entry {
    pub key: Loaded,
    pub value: Loaded,
}

pub struct Entries {
    pub keys: Arc<Functions>,
    pub values: Arc<Functions>,
    table: Storage<Table<(Held, Held)>>,
    next_sweep: Cell<usize>,
}

impl Entries {
    pub fn new(keys: Functions, values: Functions) -> Self {
        let (keys, values) = (Arc::new(keys), Arc::new(values));
        Self { keys, values, table: Storage::default(), next_sweep: Cell::new(FIRST_SWEEP) }
    }

    /// Entries that are only keys.
    pub fn of_members(members: Functions) -> Self {
        Self::new(members, Functions::OPAQUE)
    }

    pub fn copy(&self) -> Result<Self> {
        let copy = Self::new(*self.keys, *self.values);
        self.each().try_for_each(|entry| copy.set(entry.key.item, entry.value.item))?;
        Ok(copy)
    }

    fn is_weak(&self) -> bool {
        self.keys.is_weak || self.values.is_weak
    }

    /// With the lost entries.
    fn length(&self) -> usize {
        self.table.read(Table::len)
    }

    pub fn count(&self) -> usize {
        if self.is_weak() { self.each().count() } else { self.length() }
    }

    #[inline]
    fn at(&self, position: usize) -> Option<Entry> {
        let load = |(key, value): &(Held, Held)| (key.load(), value.load());
        let (key, value) = self.table.read(|table| table.get(position).map(load))?;
        Some(Entry { key: key?, value: value? })
    }

    /// Each entry is read as it is reached, so the table may change meanwhile.
    pub fn each(&self) -> impl DoubleEndedIterator<Item = Entry> {
        (0..self.length()).filter_map(|position| self.at(position))
    }

    pub fn key_objects(&self) -> Result<Vec<Owned>> {
        self.each().filter_map(|entry| self.keys.object(entry.key.item).transpose()).collect()
    }

    #[inline]
    fn find(&self, key: Item) -> Result<(Hash, Option<(usize, Entry)>)> {
        let hash = Hash::of(self.keys.hash(key)?);
        let mut next = self.table.read(|table| table.first(hash).map(|(position, _)| position));
        while let Some(position) = next {
            if let Some(entry) = self.at(position)
                && self.unchanged_by(|| self.keys.equal(key, entry.key.item))?
            {
                return Ok((hash, Some((position, entry))));
            }
            next = self.table.read(|table| table.next(position).map(|(position, _)| position));
        }
        Ok((hash, None))
    }

    /// Runs the program's code in the middle of a search, which any change would spoil.
    fn unchanged_by<R>(&self, callback: impl FnOnce() -> Result<R>) -> Result<R> {
        let expected = self.mutation_count();
        let result = callback()?;
        if self.mutation_count() != expected {
            return Err(raise!(
                NSGenericException,
                "*** A table was mutated by its own functions."
            ));
        }
        Ok(result)
    }

    fn mutation_count(&self) -> usize {
        self.table.mutations().get()
    }

    /// Nil is the key of nothing.
    pub fn get(&self, key: Item) -> Result<Option<Entry>> {
        if key == Item::NULL && self.keys.has_objects {
            return Ok(None);
        }
        Ok(self.find(key)?.1.map(|(_, entry)| entry))
    }

    pub fn member(&self, key: Item) -> Result<Item> {
        Ok(lend(self.get(key)?.map(|entry| entry.key)))
    }

    pub fn value(&self, key: Item) -> Result<Item> {
        Ok(lend(self.get(key)?.map(|entry| entry.value)))
    }

    /// A key that is there already stays.
    pub fn set(&self, key: Item, value: Item) -> Result<()> {
        let value = self.values.hold(value)?;
        match self.find(key)? {
            (_, Some((position, _entry))) => drop(self.table.write(|table| {
                table.get_mut(position).map(|(_, old)| core::mem::replace(old, value))
            })),
            (hash, None) => {
                let key = self.unchanged_by(|| self.keys.hold(key))?;
                self.table.write(|table| table.push(hash, (key, value)));
                if self.is_weak() && self.length() >= self.next_sweep.get() {
                    self.sweep();
                }
            }
        }
        Ok(())
    }

    pub fn add(&self, key: Item) -> Result<()> {
        self.set(key, Item::NULL)
    }

    #[cold]
    fn sweep(&self) {
        let lost: Vec<usize> = (0..self.length()).filter(|&at| self.at(at).is_none()).collect();
        // From the last, since the last entry takes the place of one that is removed.
        let remove =
            |table: &mut Table<_>| Vec::from_iter(lost.iter().rev().map(|&at| table.remove(at)));
        let removed = self.table.write(remove);
        self.next_sweep.set(FIRST_SWEEP.max(2 * self.length()));
        drop(removed);
    }

    pub fn remove(&self, key: Item) -> Result<()> {
        if (key != Item::NULL || !self.keys.has_objects)
            && let (_, Some((position, _entry))) = self.find(key)?
        {
            drop(self.table.write(|table| table.remove(position)));
        }
        Ok(())
    }

    pub fn clear(&self) {
        drop(self.table.replace(Table::default()));
    }

    /// Whether `other` has each key, with an equal value.
    pub fn is_within(&self, other: &Self) -> Result<bool> {
        for entry in self.each() {
            let Some(found) = other.get(entry.key.item)? else { return Ok(false) };
            if !self.values.equal(entry.value.item, found.value.item)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn equals(&self, other: &Self) -> Result<bool> {
        Ok(self.count() == other.count() && self.is_within(other)?)
    }

    /// Serves a `for in` loop with the keys.
    pub fn fill(&self, batch: Loop) -> Result<usize> {
        if self.is_weak() && self.keys.has_objects {
            return batch.fill_with_keys::<()>(None, || self.key_objects());
        }
        let key = |at| Ok(lend(self.table.read(|table| table.get(at)?.0.load())).id());
        batch.fill(Some(self.table.mutations()), self.length(), key)
    }
}

/// An enumerator of one part of each entry of a `T`.
pub fn enumerator<T: ClassType + 'static>(
    owner: &Object,
    entries: fn(&T) -> &Entries,
    part: fn(Entry) -> Loaded,
) -> Result<Owned> {
    let next = Cell::new(0);
    enumerator::over(
        owner,
        move |owner| owner.downcast().map_or(0, |owner| entries(owner).mutation_count()),
        move |owner, _| {
            let Some(entries) = owner.downcast().map(entries) else { return Ok(NIL) };
            let found = (next.get()..entries.length()).find_map(|position| {
                next.set(position + 1);
                entries.at(position)
            });
            Ok(lend(found.map(part)).id())
        },
    )
}
