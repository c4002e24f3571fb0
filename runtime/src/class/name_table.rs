//! A table of things by name, with linear probing.
//!
//! It is not hashbrown's, whose search of a group takes longer than the rest of a look-up here.

use alloc::vec::Vec;

use super::name::Name;

/// Each name is its value's own, and lives as long as that does.
pub struct NameTable<T> {
    /// Empty, or a power of two long and at most half full.
    slots: Vec<Option<(Name<'static>, T)>>,
    count: usize,
}

impl<T: Copy> NameTable<T> {
    pub const fn new() -> Self {
        Self { slots: Vec::new(), count: 0 }
    }

    /// Where the name is, or else the free slot that it would take.
    #[inline(always)]
    fn search(&self, name: Name) -> (usize, Option<T>) {
        let (mut index, mask) = (name.hash(), self.slots.len().wrapping_sub(1));
        loop {
            index &= mask;
            match self.slots.get(index) {
                Some(&Some((own, value))) if name.is(own) => return (index, Some(value)),
                Some(Some(_)) => index += 1,
                _ => return (index, None),
            }
        }
    }

    #[inline(always)]
    pub fn find(&self, name: Name) -> Option<T> {
        self.search(name).1
    }

    pub fn reserve(&mut self, more: usize) {
        let capacity = (2 * (self.count + more)).next_power_of_two();
        if capacity > self.slots.len() {
            let old = core::mem::replace(&mut self.slots, alloc::vec![None; capacity]);
            old.into_iter().flatten().for_each(|entry| self.place(entry));
        }
    }

    /// Adds a name that is not there.
    pub fn add(&mut self, name: Name<'static>, value: T) {
        self.reserve(1);
        self.place((name, value));
        self.count += 1;
    }

    fn place(&mut self, entry: (Name<'static>, T)) {
        let (mut index, mask) = (entry.0.hash(), self.slots.len() - 1);
        while self.slots[index & mask].is_some() {
            index += 1;
        }
        self.slots[index & mask] = Some(entry);
    }

    pub fn remove(&mut self, name: Name) {
        let (mut index, Some(_)) = self.search(name) else { return };
        self.slots[index] = None;
        self.count -= 1;
        // A search stops at a free slot, so those that follow must find their places again.
        loop {
            index = (index + 1) % self.slots.len();
            let Some(entry) = self.slots[index].take() else { return };
            self.place(entry);
        }
    }

    pub fn values(&self) -> impl Iterator<Item = T> {
        self.slots.iter().flatten().map(|entry| entry.1)
    }
}
