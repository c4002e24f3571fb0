//! Items in order, each held as its [`Functions`] say.

use alloc::collections::VecDeque;
use alloc::sync::Arc;

use super::functions::{Functions, Held, Item, Loaded, lend};
use crate::collections::enumerator::Loop;
use crate::define::*;

pub struct List {
    pub functions: Arc<Functions>,
    items: Storage<VecDeque<Held>>,
}

impl List {
    pub fn new(functions: Functions) -> Self {
        Self { functions: Arc::new(functions), items: Storage::default() }
    }

    pub fn copy(&self) -> Result<Self> {
        let copy = Self::new(*self.functions);
        self.each().try_for_each(|it| copy.push(it.as_ref().map_or(Item::NULL, |it| it.item)))?;
        Ok(copy)
    }

    pub fn count(&self) -> usize {
        self.items.read(VecDeque::len)
    }

    fn load(&self, index: usize) -> Option<Loaded> {
        self.items.read(|items| items.get(index)?.load())
    }

    /// `None` stands for an object that has been lost.
    pub fn each(&self) -> impl Iterator<Item = Option<Loaded>> {
        (0..self.count()).map(|index| self.load(index))
    }

    pub fn at(&self, index: usize) -> Result<Item> {
        let count = self.count();
        if index < count { Ok(lend(self.load(index))) } else { Err(no_element(index, count)) }
    }

    pub fn push(&self, item: Item) -> Result<()> {
        let held = self.functions.hold(item)?;
        self.items.write(|items| items.push_back(held));
        Ok(())
    }

    pub fn insert(&self, index: usize, item: Item) -> Result<()> {
        let held = self.functions.hold(item)?;
        if index > self.count() {
            return Err(no_element(index, self.count()));
        }
        self.items.write(|items| items.insert(index, held));
        Ok(())
    }

    pub fn replace(&self, index: usize, item: Item) -> Result<()> {
        let held = self.functions.hold(item)?;
        if index >= self.count() {
            return Err(no_element(index, self.count()));
        }
        drop(self.items.write(|items| core::mem::replace(&mut items[index], held)));
        Ok(())
    }

    pub fn remove(&self, index: usize) -> Result<()> {
        let removed = self.items.write(|items| items.remove(index));
        removed.map(drop).ok_or_else(|| no_element(index, self.count()))
    }

    pub fn swap(&self, first: usize, second: usize) -> Result<()> {
        if first.max(second) >= self.count() {
            return Err(no_element(first.max(second), self.count()));
        }
        self.items.write(|items| items.swap(first, second));
        Ok(())
    }

    /// Cuts it down, or fills it out with nulls.
    pub fn resize(&self, count: usize) -> Result<()> {
        let removed = self.items.write(|items| {
            items.try_reserve(count.saturating_sub(items.len())).ok()?;
            let removed = items.split_off(count.min(items.len()));
            items.resize_with(count, || Held::NULL);
            Some(removed)
        });
        removed.map(drop).ok_or_else(|| too_large(count))
    }

    /// Removes nulls, and references that have lost their objects.
    pub fn compact(&self) {
        let loaded: Vec<_> = self.each().collect();
        let mut stays = loaded.iter().map(|it| it.as_ref().is_some_and(|it| it.item != Item::NULL));
        self.items.write(|items| items.retain(|_| stays.next() == Some(true)));
    }

    /// Serves a `for in` loop.
    pub fn fill(&self, batch: Loop) -> Result<usize> {
        batch.fill(Some(self.items.mutations()), self.count(), |index| self.at(index).map(Item::id))
    }
}
