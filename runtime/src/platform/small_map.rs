//! A map from addresses that holds its first entry inline.
//!
//! Most objects have one weak reference or one association, and that case needs no call.

use alloc::boxed::Box;

use crate::platform::pace::Pace;
use crate::platform::table::Table;

/// All zeros is the empty map, if it is a valid `V`.
#[derive(Default)]
pub struct SmallMap<V> {
    /// The inline entry's key, complemented so that a null key is told from no entry.
    first_key: usize,
    first_value: V,
    rest: Option<Box<Table<V>>>,
}

impl<V: Copy> SmallMap<V> {
    /// `filler` is never seen.
    pub const fn empty(filler: V) -> Self {
        Self { first_key: 0, first_value: filler, rest: None }
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.first_key == 0 && self.rest.is_none()
    }

    #[inline(always)]
    fn is_first(&self, key: usize) -> bool {
        self.first_key == !key && self.first_key != 0
    }

    #[inline(always)]
    pub fn get<P: Pace>(&self, key: usize) -> Result<Option<V>, P::Stop> {
        if self.is_first(key) {
            return Ok(Some(self.first_value));
        }
        let Some(rest) = &self.rest else { return Ok(None) };
        P::detour()?;
        Ok(rest.get(key))
    }

    /// The key's value, which is `new` if it had none.
    #[inline(always)]
    pub fn entry<P: Pace>(&mut self, key: usize, new: V) -> Result<&mut V, P::Stop> {
        if self.is_empty() && key != usize::MAX {
            (self.first_key, self.first_value) = (!key, new);
        } else if !self.is_first(key) {
            return P::detour_for(|| self.entry_in_rest(key, new));
        }
        Ok(&mut self.first_value)
    }

    /// Removes the inline entry if `consume` says that it has used its value up.
    #[inline(always)]
    pub fn consume_first(&mut self, consume: impl FnOnce(V) -> bool) {
        if self.first_key != 0 && consume(self.first_value) {
            self.first_key = 0;
        }
    }

    #[inline(always)]
    pub fn remove<P: Pace>(&mut self, key: usize) -> Result<Option<V>, P::Stop> {
        if self.is_first(key) {
            self.first_key = 0;
            return Ok(Some(self.first_value));
        }
        P::detour()?;
        Ok(self.remove_from_rest(key))
    }

    #[inline(never)]
    fn entry_in_rest(&mut self, key: usize, new: V) -> &mut V {
        self.rest.get_or_insert_default().entry(key, new)
    }

    #[inline(never)]
    fn remove_from_rest(&mut self, key: usize) -> Option<V> {
        let rest = self.rest.as_mut()?;
        let removed = rest.remove(key, |_| true);
        if rest.is_empty() {
            self.rest = None;
        }
        removed
    }

    /// Takes each entry out and hands it to `visit`, until that stops.
    #[inline(always)]
    pub fn drain<P: Pace>(
        &mut self,
        mut visit: impl FnMut(usize, V) -> Result<(), P::Stop>,
    ) -> Result<(), P::Stop> {
        #[inline(never)]
        fn drain_rest<V: Copy, E>(
            rest: Option<Box<Table<V>>>,
            mut visit: impl FnMut(usize, V) -> Result<(), E>,
        ) -> Result<(), E> {
            rest.iter().flat_map(|rest| rest.iter()).try_for_each(|(key, value)| visit(key, value))
        }

        if self.first_key != 0 {
            visit(!core::mem::take(&mut self.first_key), self.first_value)?;
        }
        if self.rest.is_some() {
            P::detour()?;
            drain_rest(self.rest.take(), visit)?;
        }
        Ok(())
    }
}
