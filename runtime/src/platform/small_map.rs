//! A map from addresses that is a list, inline at first, until a search finds it long.
//!
//! Most objects have a few weak references or associations at most. One that has many weak
//! references often loses them all at once, when it dies, and never needs to search for one.
//!
//! Each `try_` method makes no call, and gives `None` where it would have to.

use alloc::boxed::Box;
use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::table::Table;

/// The longest list that is searched.
const SCANNED: usize = 16;

/// The entries are all in `inline`, or all in `spilled`.
pub struct SmallMap<V, const N: usize> {
    inline: ArrayVec<(usize, V), N>,
    spilled: Option<Box<Spilled<V>>>,
}

enum Spilled<V> {
    List(Vec<(usize, V)>),
    /// Never empty.
    Table(Table<V>),
}

impl<V: Copy, const N: usize> SmallMap<V, N> {
    pub const fn new() -> Self {
        Self { inline: ArrayVec::new_const(), spilled: None }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        match self.spilled.as_deref() {
            None => self.inline.is_empty(),
            Some(spilled) => matches!(spilled, Spilled::List(list) if list.is_empty()),
        }
    }

    /// The entries, if they are few enough to search one by one.
    #[inline(always)]
    fn short_list(&mut self) -> Option<&mut [(usize, V)]> {
        match self.spilled.as_deref_mut() {
            None => Some(&mut self.inline),
            Some(Spilled::List(list)) if list.len() <= SCANNED => Some(list),
            Some(_) => None,
        }
    }

    #[inline(always)]
    pub fn try_find(&mut self, key: usize) -> Option<Option<&mut V>> {
        Some(self.short_list()?.iter_mut().find(|entry| entry.0 == key).map(|entry| &mut entry.1))
    }

    /// Whether [`try_add`](Self::try_add) would succeed.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        match self.spilled.as_deref() {
            None => !self.inline.is_full(),
            Some(spilled) => matches!(spilled, Spilled::List(list) if list.len() < list.capacity()),
        }
    }

    /// Adds a key that is not there.
    #[inline(always)]
    pub fn try_add(&mut self, key: usize, value: V) -> Option<()> {
        match self.spilled.as_deref_mut() {
            None => self.inline.try_push((key, value)).ok(),
            Some(Spilled::List(list)) => {
                list.spare_capacity_mut().first_mut()?.write((key, value));
                // SAFETY: the entry after the last has just been written.
                unsafe { list.set_len(list.len() + 1) };
                Some(())
            }
            Some(Spilled::Table(_)) => None,
        }
    }

    #[inline(always)]
    pub fn try_remove(&mut self, key: usize) -> Option<Option<V>> {
        let Some((last, others)) = self.short_list()?.split_last_mut() else { return Some(None) };
        if last.0 != key {
            let Some(entry) = others.iter_mut().find(|it| it.0 == key) else { return Some(None) };
            (*entry, *last) = (*last, *entry);
        }
        Some(match self.spilled.as_deref_mut() {
            Some(Spilled::List(list)) => list.pop().map(|entry| entry.1),
            _ => self.inline.pop().map(|entry| entry.1),
        })
    }

    /// Removes inline entries for as long as `consume` says that it has used them up.
    #[inline(always)]
    pub fn consume_inline(&mut self, mut consume: impl FnMut(V) -> bool) {
        while self.inline.last().is_some_and(|entry| consume(entry.1)) {
            self.inline.pop();
        }
    }

    /// Adds a key that is not there.
    #[inline(never)]
    pub fn add(&mut self, key: usize, value: V) {
        if self.try_add(key, value).is_none() {
            match self.spill() {
                Spilled::List(list) => list.push((key, value)),
                Spilled::Table(table) => _ = table.add(key, value),
            }
        }
    }

    pub fn get(&mut self, key: usize) -> Option<V> {
        self.try_find(key).map(|found| found.copied()).unwrap_or_else(|| self.table().get(key))
    }

    /// The key's value, which is `new` if it had none.
    #[inline(never)]
    pub fn entry(&mut self, key: usize, new: V) -> &mut V {
        if let Some(None) = self.try_find(key) {
            self.add(key, new);
        }
        if self.short_list().is_none() {
            return self.table().entry(key, new);
        }
        self.try_find(key).flatten().expect("the list is short, and has the key")
    }

    #[inline(never)]
    pub fn remove(&mut self, key: usize) -> Option<V> {
        self.try_remove(key).unwrap_or_else(|| {
            let removed = self.table().remove(key);
            if self.table().is_empty() {
                self.spilled = None;
            }
            removed
        })
    }

    /// Moves every entry to a new map, and leaves this one empty.
    pub fn take(&mut self) -> Self {
        core::mem::replace(self, Self::new())
    }

    /// Takes each entry out and hands it to `visit`. The map then owns no memory.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(usize, V)) {
        #[inline(never)]
        fn drain_spilled<V: Copy>(
            spilled: Option<Box<Spilled<V>>>,
            mut visit: impl FnMut(usize, V),
        ) {
            match spilled.as_deref() {
                Some(Spilled::List(list)) => {
                    list.iter().for_each(|&(key, value)| visit(key, value))
                }
                Some(Spilled::Table(table)) => table.iter().for_each(|(key, it)| visit(key, it)),
                None => {}
            }
        }

        while let Some((key, value)) = self.inline.pop() {
            visit(key, value);
        }
        if self.spilled.is_some() {
            drain_spilled(self.spilled.take(), visit);
        }
    }

    fn spill(&mut self) -> &mut Spilled<V> {
        self.spilled.get_or_insert_with(|| {
            let mut list = Vec::with_capacity(4 * N);
            list.extend_from_slice(&self.inline);
            self.inline.clear();
            Box::new(Spilled::List(list))
        })
    }

    #[inline(never)]
    fn table(&mut self) -> &mut Table<V> {
        let spilled = self.spill();
        if let Spilled::List(list) = spilled {
            let mut table = Table::new();
            table.reserve(list.len());
            list.iter().for_each(|&(key, value)| _ = table.add(key, value));
            *spilled = Spilled::Table(table);
        }
        let Spilled::Table(table) = spilled else { unreachable!("it has just been made one") };
        table
    }
}
