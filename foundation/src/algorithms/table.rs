//! A hash table that never hashes or compares a key itself, as either may run the program's code.
//!
//! Entries lie in one vector, in the order they came in, except that the last takes the place of
//! one removed. Those of one bucket are chained by their positions.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use super::bytes::mix;

/// So many entries share one chain, and need no buckets.
const FEW: usize = 8;

/// The position that ends a chain. The heap has no room for so many entries.
const END: u32 = u32::MAX;

/// A program's hash, mixed: those are often addresses, or numbers with a pattern.
#[derive(Clone, Copy, PartialEq)]
pub struct Hash(u32);

impl Hash {
    #[inline(always)]
    pub fn of(hash: usize) -> Self {
        Self(mix(hash as u64) as u32)
    }
}

#[derive(Clone)]
struct Entry<T> {
    hash: Hash,
    next: u32,
    item: T,
}

#[derive(Clone)]
pub struct Table<T> {
    entries: Vec<Entry<T>>,
    /// The first position in each chain. There are none, or a power of two.
    buckets: Box<[u32]>,
    /// The one chain, while there are no buckets.
    first: u32,
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { entries: Vec::new(), buckets: Box::default(), first: END }
    }
}

impl<T> Table<T> {
    #[inline]
    pub fn with_capacity(count: usize) -> Self {
        let mut table = Self { entries: Vec::with_capacity(count), ..Self::default() };
        if count > FEW {
            table.rechain();
        }
        table
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline(always)]
    pub fn get(&self, position: usize) -> Option<&T> {
        self.entries.get(position).map(|entry| &entry.item)
    }

    #[inline(always)]
    pub fn get_mut(&mut self, position: usize) -> Option<&mut T> {
        self.entries.get_mut(position).map(|entry| &mut entry.item)
    }

    pub fn hash_at(&self, position: usize) -> Option<Hash> {
        self.entries.get(position).map(|entry| entry.hash)
    }

    #[inline(always)]
    fn bucket(&self, hash: Hash) -> usize {
        hash.0 as usize & self.buckets.len().wrapping_sub(1)
    }

    #[inline(always)]
    fn head(&mut self, hash: Hash) -> &mut u32 {
        self.buckets.get_mut(self.bucket(hash)).unwrap_or(&mut self.first)
    }

    /// The position and item of one entry with this hash.
    #[inline(always)]
    pub fn first(&self, hash: Hash) -> Option<(usize, &T)> {
        self.search(*self.buckets.get(self.bucket(hash)).unwrap_or(&self.first), hash)
    }

    /// Another entry with the hash of the one at `position`. From `first` on, each is met once.
    pub fn next(&self, position: usize) -> Option<(usize, &T)> {
        self.entries.get(position).and_then(|entry| self.search(entry.next, entry.hash))
    }

    #[inline(always)]
    fn search(&self, mut position: u32, hash: Hash) -> Option<(usize, &T)> {
        loop {
            let entry = self.entries.get(position as usize)?;
            if entry.hash == hash {
                return Some((position as usize, &entry.item));
            }
            position = entry.next;
        }
    }

    #[inline(always)]
    pub fn push(&mut self, hash: Hash, item: T) {
        let position = self.entries.len();
        if position == self.entries.capacity() {
            self.grow();
        }
        let next = core::mem::replace(self.head(hash), position as u32);
        self.entries.push(Entry { hash, next, item });
    }

    /// A small table grows fourfold, as chaining afresh costs more than the room does.
    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        let count = self.entries.len();
        let wanted = if count < FEW {
            FEW
        } else if count < 1 << 12 {
            4 * count
        } else {
            2 * count
        };
        self.entries.reserve_exact(wanted - count);
        if wanted > FEW {
            self.rechain();
        }
    }

    fn rechain(&mut self) {
        let mut buckets = vec![END; (2 * self.entries.capacity()).next_power_of_two()];
        let mask = buckets.len() - 1;
        for (position, entry) in (0..).zip(&mut self.entries) {
            entry.next = core::mem::replace(&mut buckets[entry.hash.0 as usize & mask], position);
        }
        self.buckets = buckets.into();
    }

    #[inline]
    pub fn remove(&mut self, position: usize) -> T {
        let (Entry { hash, next, .. }, last) = (&self.entries[position], self.entries.len() - 1);
        self.redirect(*hash, position as u32, *next);
        if position != last {
            self.redirect(self.entries[last].hash, last as u32, position as u32);
        }
        self.entries.swap_remove(position).item
    }

    /// Makes whatever leads to the position `from`, in this hash's chain, lead to `to`.
    #[inline(always)]
    fn redirect(&mut self, hash: Hash, from: u32, to: u32) {
        let mut link = self.head(hash);
        while *link != from {
            let next = *link as usize;
            link = &mut self.entries[next].next;
        }
        *link = to;
    }
}
