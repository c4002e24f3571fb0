//! A hash table that never hashes or compares a key itself, as either may run the program's code.
//!
//! Entries keep the order they came in, except that the last takes the place of one removed.

use alloc::vec::Vec;
use core::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

/// So many entries are quicker to search one by one.
const FEW: usize = 8;

#[derive(Clone)]
pub struct Entry<T> {
    pub hash: usize,
    pub item: T,
}

#[derive(Clone)]
pub struct Table<T> {
    entries: Vec<Entry<T>>,
    /// Of all the entries, or of none if they are few. The heap has no room for 2^32 entries.
    positions: HashTable<u32>,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), positions: HashTable::new() }
    }
}

/// Programs' hashes are often addresses or small numbers, and the table wants all bits to vary.
#[inline]
fn spread(hash: usize) -> u64 {
    FxBuildHasher.hash_one(hash)
}

impl<T> Table<T> {
    pub fn with_capacity(count: usize) -> Self {
        Self { entries: Vec::with_capacity(count), positions: HashTable::new() }
    }

    pub fn entries(&self) -> &[Entry<T>] {
        &self.entries
    }

    pub fn item_mut(&mut self, position: usize) -> &mut T {
        &mut self.entries[position].item
    }

    /// The position and item of one entry with this hash.
    #[inline(always)]
    pub fn first(&self, hash: usize) -> Option<(usize, &T)> {
        let position = if self.positions.is_empty() {
            self.entries.iter().position(|entry| entry.hash == hash)?
        } else {
            let has_hash = |&at: &u32| self.entries[at as usize].hash == hash;
            *self.positions.find(spread(hash), has_hash)? as usize
        };
        Some((position, &self.entries[position].item))
    }

    /// The position of each entry with this hash.
    pub fn positions(&self, hash: usize) -> impl Iterator<Item = usize> {
        let near = self.positions.iter_hash(spread(hash)).map(|&at| at as usize);
        let unlisted = self.positions.len()..self.entries.len();
        near.chain(unlisted).filter(move |&position| self.entries[position].hash == hash)
    }

    #[inline]
    pub fn push(&mut self, hash: usize, item: T) {
        let count = self.entries.len();
        self.entries.push(Entry { hash, item });
        if count < FEW && self.positions.is_empty() {
            return;
        }
        if count >= self.positions.capacity() || self.positions.is_empty() {
            self.list_afresh(count);
        }
        let rehash = |&at: &u32| spread(self.entries[at as usize].hash);
        self.positions.insert_unique(spread(hash), count as u32, rehash);
    }

    /// Lists the first `count` entries, with much room: a position is small, and slow to move.
    #[cold]
    fn list_afresh(&mut self, count: usize) {
        self.positions = HashTable::with_capacity(self.entries.capacity().max(3 * count));
        let rehash = |&at: &u32| spread(self.entries[at as usize].hash);
        for (position, entry) in self.entries[..count].iter().enumerate() {
            self.positions.insert_unique(spread(entry.hash), position as u32, rehash);
        }
    }

    pub fn remove(&mut self, position: usize) -> T {
        let removed = self.entries.swap_remove(position);
        if self.positions.is_empty() {
            return removed.item;
        }
        if let Ok(slot) =
            self.positions.find_entry(spread(removed.hash), |&at| at as usize == position)
        {
            slot.remove();
        }
        if let Some(moved) = self.entries.get(position) {
            let was_last = |&at: &u32| at as usize == self.entries.len();
            *self.positions.find_mut(spread(moved.hash), was_last).expect("each entry is listed") =
                position as u32;
        }
        removed.item
    }
}
