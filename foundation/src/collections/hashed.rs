//! The contents of a dictionary or a set: values by object.
//!
//! Each function here borrows the table only while it runs none of the program's code. It retains
//! and releases nothing meanwhile, and what it removes, it returns.
#![allow(unsafe_code)]

use core::cell::Cell;

use super::equality::{equal_or_nil, key_hash};
use crate::algorithms::table::{Hash, Table};
use crate::define::*;
use crate::text::string::ascii_equal;

pub struct Hashed<V>(Unguarded<Table<(Owned, V)>>);

impl<V> Default for Hashed<V> {
    #[inline]
    fn default() -> Self {
        Self(Unguarded::default())
    }
}

/// Where a key is, or would go. It is good until the program's code next runs.
pub enum Place {
    Taken(usize),
    Free(Hash),
}

impl Place {
    #[inline(always)]
    pub fn position(self) -> Option<usize> {
        if let Self::Taken(position) = self { Some(position) } else { None }
    }
}

impl<V> Hashed<V> {
    #[inline]
    pub fn with_capacity(count: usize) -> Self {
        Self(Unguarded::new(Table::with_capacity(count)))
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        // SAFETY: the borrow ends here, and no function of this module calls another inside one.
        unsafe { self.0.get() }.len()
    }

    #[inline(always)]
    pub fn mutations(&self) -> &Cell<usize> {
        self.0.mutations()
    }

    /// The key at a position, or nil. It is good until the contents next change.
    #[inline(always)]
    pub fn peek_key(&self, position: usize) -> Id {
        // SAFETY: only the address outlives the borrow.
        unsafe { self.0.get() }.get(position).map_or(NIL, |(key, _)| key.as_ptr())
    }

    #[inline(always)]
    pub fn key_at(&self, position: usize) -> Option<Owned> {
        // SAFETY: the table has a count of it, and nothing has run since it was read.
        unsafe { keep(self.peek_key(position)) }
    }

    pub fn keys(&self) -> Vec<Owned> {
        let mut keys = Vec::with_capacity(self.count());
        keys.extend((0..self.count()).map_while(|position| self.key_at(position)));
        keys
    }

    #[inline(always)]
    pub fn position(&self, key: &Object) -> Result<Option<usize>> {
        self.place(key).map(Place::position)
    }

    #[inline(always)]
    pub fn place(&self, key: &Object) -> Result<Place> {
        let hash = Hash::of(key_hash(key)?);
        // SAFETY: the borrow ends before `ask_from` runs any of the program's code.
        let first = unsafe { self.0.get() }.first(hash).map(|(at, (other, _))| (at, &**other));
        Ok(match first {
            None => Place::Free(hash),
            Some((position, other)) if other == key || is_same_ascii(key, other) => {
                Place::Taken(position)
            }
            Some((position, _)) => {
                self.ask_from(key, position)?.map_or(Place::Free(hash), Place::Taken)
            }
        })
    }

    /// Compares the key with each that has the same hash.
    #[inline(never)]
    fn ask_from(&self, key: &Object, mut position: usize) -> Result<Option<usize>> {
        loop {
            let is_equal = || equal_or_nil(Some(key), self.key_at(position).as_deref());
            if self.unchanged_by(is_equal)? {
                return Ok(Some(position));
            }
            // SAFETY: only the position outlives the borrow.
            let Some((next, _)) = unsafe { self.0.get() }.next(position) else { return Ok(None) };
            position = next;
        }
    }

    /// Runs the program's code in the middle of a search, which any change would spoil.
    #[inline(always)]
    pub fn unchanged_by<R>(&self, callback: impl FnOnce() -> Result<R>) -> Result<R> {
        let expected = self.mutations().get();
        let result = callback()?;
        if self.mutations().get() == expected { Ok(result) } else { Err(spoilt()) }
    }

    /// Adds an entry whose place is free.
    #[inline(always)]
    pub fn push(&self, hash: Hash, key: Owned, value: V) {
        // SAFETY: moving them runs no code, nor does the allocator run the program's.
        unsafe { self.0.get_mut() }.push(hash, (key, value));
    }

    /// Puts this value at a position, and returns whichever of the two is left over.
    #[inline(always)]
    pub fn replace_value(&self, position: usize, mut value: V) -> V {
        // SAFETY: moving them runs no code.
        if let Some((_, old)) = unsafe { self.0.get_mut() }.get_mut(position) {
            core::mem::swap(old, &mut value);
        }
        value
    }

    /// As [`replace_value`](Self::replace_value), for a key that is equal to the one there.
    pub fn replace_key(&self, position: usize, mut key: Owned) -> Owned {
        // SAFETY: moving them runs no code.
        if let Some((old, _)) = unsafe { self.0.get_mut() }.get_mut(position) {
            core::mem::swap(old, &mut key);
        }
        key
    }

    #[inline]
    pub fn remove_at(&self, position: usize) {
        // SAFETY: the borrow ends before what was removed is released.
        let removed = unsafe { self.0.get_mut() }.remove(position);
        drop(removed);
    }

    pub fn clear(&self) {
        // SAFETY: the borrow ends before what was removed is released.
        let removed = core::mem::take(unsafe { self.0.get_mut() });
        drop(removed);
    }

    /// The same keys, which are neither hashed nor compared again.
    pub fn map<W>(&self, value_at: impl Fn(usize) -> Option<W>) -> Hashed<W> {
        let copy = Hashed::with_capacity(self.count());
        for position in 0..self.count() {
            // SAFETY: only the hash outlives the borrow.
            let hash = unsafe { self.0.get() }.hash_at(position);
            if let (Some(hash), Some(key), Some(value)) =
                (hash, self.key_at(position), value_at(position))
            {
                copy.push(hash, key, value);
            }
        }
        copy
    }

    /// Runs a step for each position, until one stops, and raises if one changes the contents.
    #[inline]
    pub fn visit(
        &self,
        owner: &Object,
        mut step: impl FnMut(usize, Stop) -> Result<()>,
    ) -> Result<()> {
        let (owner, expected) = (owner.retain(), self.mutations().get());
        for position in 0..self.count() {
            if stops(|stop| step(position, stop))? {
                break;
            } else if self.mutations().get() != expected {
                return Err(mutated(&owner));
            }
        }
        Ok(())
    }
}

impl Hashed<Owned> {
    /// The value at a position, or nil. It is good until the contents next change.
    #[inline(always)]
    pub fn peek_value(&self, position: usize) -> Id {
        // SAFETY: only the address outlives the borrow.
        unsafe { self.0.get() }.get(position).map_or(NIL, |(_, value)| value.as_ptr())
    }

    #[inline(always)]
    pub fn value_at(&self, position: usize) -> Option<Owned> {
        // SAFETY: the table has a count of it, and nothing has run since it was read.
        unsafe { keep(self.peek_value(position)) }
    }
}

impl Hashed<usize> {
    #[inline(always)]
    pub fn count_at(&self, position: usize) -> usize {
        // SAFETY: only the number outlives the borrow.
        unsafe { self.0.get() }.get(position).map_or(0, |&(_, count)| count)
    }
}

/// Nearly always, a key with the same hash is the same object or the same short text.
#[inline(never)]
fn is_same_ascii(key: &Object, other: &Object) -> bool {
    ascii_equal(key, other) == Some(true)
}

#[cold]
fn spoilt() -> Exception {
    raise!(
        NSGenericException,
        "*** Collection was mutated while a key was being compared or copied."
    )
}
