//! The runtime's hash table: from an address to a value of up to two words.
//!
//! Every use is one and the same hashbrown type, so the image has one copy of its code, not ten.

use core::hash::BuildHasher;
use core::marker::PhantomData;
use core::mem::MaybeUninit;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

struct Entry {
    key: usize,
    value: MaybeUninit<[usize; 2]>,
}

#[inline(always)]
fn spread(key: usize) -> u64 {
    FxBuildHasher.hash_one(key)
}

fn rehash(entry: &Entry) -> u64 {
    spread(entry.key)
}

#[inline(never)]
fn reserve(entries: &mut HashTable<Entry>, more: usize) {
    entries.reserve(more, rehash);
}

#[inline(never)]
fn add(entries: &mut HashTable<Entry>, key: usize) -> &mut Entry {
    entries
        .insert_unique(spread(key), Entry { key, value: MaybeUninit::uninit() }, rehash)
        .into_mut()
}

#[inline(never)]
fn find_mut(entries: &mut HashTable<Entry>, key: usize) -> Option<&mut Entry> {
    entries.find_mut(spread(key), |entry| entry.key == key)
}

#[inline(never)]
fn remove(entries: &mut HashTable<Entry>, key: usize) -> Option<Entry> {
    entries.find_entry(spread(key), |entry| entry.key == key).ok().map(|entry| entry.remove().0)
}

pub struct Table<V> {
    entries: HashTable<Entry>,
    values: PhantomData<V>,
}

impl<V: Copy> Default for Table<V> {
    fn default() -> Self {
        Self::new()
    }
}

impl<V: Copy> Table<V> {
    pub const fn new() -> Self {
        const { assert!(size_of::<V>() <= 16 && align_of::<V>() <= 8) };
        Self { entries: HashTable::new(), values: PhantomData }
    }

    #[inline(always)]
    fn value(entry: &Entry) -> V {
        // SAFETY: `add` wrote a `V` there.
        unsafe { entry.value.as_ptr().cast::<V>().read() }
    }

    #[inline(always)]
    fn place(entry: &mut Entry) -> *mut V {
        entry.value.as_mut_ptr().cast()
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn reserve(&mut self, more: usize) {
        reserve(&mut self.entries, more);
    }

    #[inline(always)]
    pub fn get(&self, key: usize) -> Option<V> {
        self.entries.find(spread(key), |entry| entry.key == key).map(Self::value)
    }

    /// Adds a key that is not there.
    pub fn add(&mut self, key: usize, value: V) -> &mut V {
        let place = Self::place(add(&mut self.entries, key));
        // SAFETY: `new` checked that a `V` fits, and the entry is borrowed with the table.
        unsafe {
            place.write(value);
            &mut *place
        }
    }

    /// The key's value, which is `new` if it had none.
    pub fn entry(&mut self, key: usize, new: V) -> &mut V {
        match find_mut(&mut self.entries, key).map(Self::place) {
            // SAFETY: `add` wrote a `V` there, and the entry is borrowed with the table.
            Some(place) => unsafe { &mut *place },
            None => self.add(key, new),
        }
    }

    pub fn remove(&mut self, key: usize) -> Option<V> {
        remove(&mut self.entries, key).as_ref().map(Self::value)
    }

    pub fn iter(&self) -> impl Iterator<Item = (usize, V)> {
        self.entries.iter().map(|entry| (entry.key, Self::value(entry)))
    }
}
