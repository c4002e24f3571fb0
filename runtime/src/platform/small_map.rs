//! A map from addresses that holds its first few entries inline.
//!
//! Most objects have a few weak references or associations at most, and those need no call.

use alloc::boxed::Box;

use arrayvec::ArrayVec;

use super::table::Table;

/// The entries of a map that has not outgrown `N`.
pub struct Few<V, const N: usize>(ArrayVec<(usize, V), N>);

impl<V: Copy, const N: usize> Few<V, N> {
    #[inline]
    pub fn is_full(&self) -> bool {
        self.0.is_full()
    }

    #[inline]
    pub fn get(&mut self, key: usize) -> Option<&mut V> {
        self.0.iter_mut().find(|entry| entry.0 == key).map(|entry| &mut entry.1)
    }

    /// Adds a key that is not there, if there is room.
    #[inline]
    pub fn add(&mut self, key: usize, value: V) -> Option<()> {
        self.0.try_push((key, value)).ok()
    }

    /// The key's value, which is `new` if it had none and there is room.
    #[inline]
    pub fn entry(&mut self, key: usize, new: V) -> Option<&mut V> {
        let found = self.0.iter().position(|entry| entry.0 == key);
        let index = found.or_else(|| self.add(key, new).map(|()| self.0.len() - 1))?;
        self.0.get_mut(index).map(|entry| &mut entry.1)
    }

    #[inline]
    pub fn remove(&mut self, key: usize) -> Option<V> {
        let last = self.0.pop()?;
        if last.0 == key {
            return Some(last.1);
        }
        match self.0.iter_mut().find(|entry| entry.0 == key) {
            Some(entry) => Some(core::mem::replace(entry, last).1),
            None => self.0.try_push(last).ok().and(None),
        }
    }

    /// Removes entries, the newest first, for as long as `consume` says that it has used them up.
    #[inline]
    pub fn consume(&mut self, mut consume: impl FnMut(V) -> bool) {
        while self.0.last().is_some_and(|entry| consume(entry.1)) {
            self.0.pop();
        }
    }
}

/// The entries are all in `few` or all in `many`, which is never empty.
pub struct SmallMap<V, const N: usize> {
    few: Few<V, N>,
    many: Option<Box<Table<V>>>,
}

impl<V: Copy, const N: usize> SmallMap<V, N> {
    pub const fn new() -> Self {
        Self { few: Few(ArrayVec::new_const()), many: None }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.few.0.is_empty() && self.many.is_none()
    }

    /// All of the entries, if they are inline.
    #[inline]
    pub fn few(&mut self) -> Option<&mut Few<V, N>> {
        self.many.is_none().then_some(&mut self.few)
    }

    #[inline]
    pub fn get(&mut self, key: usize) -> Option<V> {
        match &self.many {
            Some(many) => many.get(key),
            None => self.few.get(key).copied(),
        }
    }

    /// Adds a key that is not there.
    #[inline]
    pub fn add(&mut self, key: usize, value: V) {
        if self.few().and_then(|few| few.add(key, value)).is_none() {
            self.many().add(key, value);
        }
    }

    /// The key's value, which is `new` if it had none.
    #[inline]
    pub fn entry(&mut self, key: usize, new: V) -> &mut V {
        if self.few().is_some_and(|few| !few.is_full() || few.get(key).is_some()) {
            self.few.entry(key, new).expect("it has the key, or room for it")
        } else {
            self.many().entry(key, new)
        }
    }

    #[inline]
    pub fn remove(&mut self, key: usize) -> Option<V> {
        let Some(many) = &mut self.many else { return self.few.remove(key) };
        let removed = many.remove(key);
        if many.is_empty() {
            self.many = None;
        }
        removed
    }

    /// Moves every entry to a new map, and leaves this one empty.
    pub fn take(&mut self) -> Self {
        core::mem::replace(self, Self::new())
    }

    /// Takes each entry out and hands it to `visit`.
    #[inline(always)]
    pub fn drain(&mut self, mut visit: impl FnMut(usize, V)) {
        #[inline(never)]
        fn drain_many<V: Copy>(many: Option<Box<Table<V>>>, mut visit: impl FnMut(usize, V)) {
            many.iter().flat_map(|many| many.iter()).for_each(|(key, value)| visit(key, value));
        }

        while let Some((key, value)) = self.few.0.pop() {
            visit(key, value);
        }
        if self.many.is_some() {
            drain_many(self.many.take(), visit);
        }
    }

    #[inline]
    fn many(&mut self) -> &mut Table<V> {
        #[cold]
        fn spill<V: Copy, const N: usize>(few: &mut Few<V, N>) -> Box<Table<V>> {
            let mut many = Box::new(Table::new());
            many.reserve(3 * N);
            few.0.drain(..).for_each(|(key, value)| _ = many.add(key, value));
            many
        }
        self.many.get_or_insert_with(|| spill(&mut self.few))
    }
}
