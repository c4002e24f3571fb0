//! The contents of a dictionary or a set: values by object.
#![allow(unsafe_code)]

use super::enumerator::{self, EnumerationState};
use super::equality::{at_a_glance, equal_or_nil, hash};
use crate::algorithms::table::Table;
use crate::define::*;

pub struct Hashed<V>(Storage<Table<(Owned, V)>>);

impl<V> Default for Hashed<V> {
    fn default() -> Self {
        Self(Storage::default())
    }
}

impl<V> Hashed<V> {
    pub fn with_capacity(count: usize) -> Self {
        Self(Storage::new(Table::with_capacity(count)))
    }

    pub fn count(&self) -> usize {
        self.0.read(|table| table.entries().len())
    }

    pub fn mutation_count(&self) -> usize {
        self.0.mutations().get()
    }

    /// The key at a position, or nil. It is good until the contents next change.
    #[inline]
    pub fn key_at(&self, position: usize) -> Id {
        self.0
            .read(|table| table.entries().get(position).map_or(NIL, |entry| entry.item.0.as_ptr()))
    }

    /// `look` runs none of the program's code.
    #[inline]
    pub fn value_at<R>(&self, position: usize, look: impl FnOnce(&V) -> R) -> Option<R> {
        self.0.read(|table| table.entries().get(position).map(|entry| look(&entry.item.1)))
    }

    /// `change` runs none of the program's code.
    pub fn update_at<R>(&self, position: usize, change: impl FnOnce(&mut V) -> R) -> R {
        self.0.write(|table| change(&mut table.item_mut(position).1))
    }

    pub fn keys(&self) -> Vec<Owned> {
        // SAFETY: nothing has run since the table gave it.
        (0..self.count()).map_while(|position| unsafe { keep(self.key_at(position)) }).collect()
    }

    /// Where the key is. The position is good until the program's code next runs.
    #[inline(always)]
    pub fn position(&self, key: &Object) -> Result<Option<usize>> {
        self.find(key, hash(key)?)
    }

    #[inline(always)]
    fn find(&self, key: &Object, hash: usize) -> Result<Option<usize>> {
        // Nearly always, the first entry with the whole hash settles it.
        let first = self.0.read(
            #[inline(always)]
            |table| {
                table.first(hash).map(|(position, (other, _))| (position, at_a_glance(key, other)))
            },
        );
        match first {
            None => Ok(None),
            Some((position, Some(true))) => Ok(Some(position)),
            Some(_) => self.ask_each(key, hash),
        }
    }

    #[inline(never)]
    fn ask_each(&self, key: &Object, hash: usize) -> Result<Option<usize>> {
        let positions: Vec<usize> = self.0.read(|table| table.positions(hash).collect());
        for position in positions {
            // SAFETY: the contents have not changed since the position was found.
            let other = unsafe { keep(self.key_at(position)) };
            if self.unchanged_by(|| equal_or_nil(Some(key), other.as_deref()))? {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Runs the program's code in the middle of a search, which any change would spoil.
    fn unchanged_by<R>(&self, callback: impl FnOnce() -> Result<R>) -> Result<R> {
        let expected = self.mutation_count();
        let result = callback()?;
        if self.mutation_count() != expected {
            return Err(raise!(
                NSGenericException,
                "*** Collection was mutated while a key was being compared or copied."
            ));
        }
        Ok(result)
    }

    /// Adds `own_key(key)` with the value, or has `merge` combine it with the value that is there.
    /// `merge` runs none of the program's code, and returns whatever should be released.
    #[inline]
    pub fn insert<R>(
        &self,
        key: &Object,
        value: V,
        own_key: impl FnOnce(&Object) -> Result<Owned>,
        merge: impl FnOnce(&mut V, V) -> R,
    ) -> Result<()> {
        let hash = hash(key)?;
        match self.find(key, hash)? {
            Some(position) => drop(self.update_at(position, |old| merge(old, value))),
            None => {
                let key = self.unchanged_by(|| own_key(key))?;
                self.0.write(|table| table.push(hash, (key, value)));
            }
        }
        Ok(())
    }

    pub fn remove_at(&self, position: usize) {
        drop(self.0.write(|table| table.remove(position)));
    }

    pub fn clear(&self) {
        drop(self.0.replace(Table::default()));
    }
}

/// Serves a `for in` loop with the keys of `contents`, or with `list` for a program's subclass.
///
/// # Safety
/// As for [`enumerator::fill`].
pub unsafe fn fill<V>(
    contents: Option<&Hashed<V>>,
    state: *mut EnumerationState,
    buffer: *mut Id,
    capacity: usize,
    list: impl FnOnce() -> Result<Vec<Owned>>,
) -> Result<usize> {
    let Some(contents) = contents else {
        // SAFETY: the first three arguments are a loop's, as this function demands.
        return unsafe { enumerator::fill_from_list(state, buffer, capacity, list) };
    };
    let mutations = Some(contents.0.mutations());
    let key_at = |position| Ok(contents.key_at(position));
    // SAFETY: the first three arguments are a loop's, as this function demands.
    unsafe { enumerator::fill(state, buffer, capacity, mutations, contents.count(), key_at) }
}

/// Runs a step for each item, until one stops, and raises if one changes the collection.
pub fn visit<T, V>(
    collection: &Object,
    contents: Option<&Hashed<V>>,
    items: Vec<T>,
    mut step: impl FnMut(T, Stop) -> Result<()>,
) -> Result<()> {
    let expected = contents.map(Hashed::mutation_count);
    for item in items {
        if stops(|stop| step(item, stop))? {
            break;
        }
        if contents.map(Hashed::mutation_count) != expected {
            return Err(mutated(collection));
        }
    }
    Ok(())
}
