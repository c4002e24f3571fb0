//! An item's side of being in run loops: which modes of which loops it is in, and at what rank.

use super::mode::Mode;
use super::schedule::{Key, Schedule, Shelf};
use crate::define::*;
use crate::sharing::*;

pub type Place = (Arc<Schedule>, Mode);

struct State {
    key: Key,
    is_valid: bool,
    places: Vec<Place>,
}

/// A loop may hold the item's only other count, so whoever removes an item first takes one.
pub struct Membership {
    shelf: Shelf,
    state: SpinLock<State>,
}

impl Membership {
    pub fn new(shelf: Shelf, rank: u64) -> Self {
        let key = Key { rank, serial: next_serial() };
        Self { shelf, state: SpinLock::new(State { key, is_valid: true, places: Vec::new() }) }
    }

    pub fn is_valid(&self) -> bool {
        self.state.with(|state| state.is_valid)
    }

    /// Says whether it was not there before, and now is. `item` is what this is part of.
    pub fn add(&self, item: &Object, schedule: &Arc<Schedule>, mode: Mode) -> bool {
        self.state.with(|state| {
            let is_added = state.is_valid
                && state.position(schedule, mode).is_none()
                && schedule.insert(mode, self.shelf, state.key, item);
            state.places.extend(is_added.then(|| (schedule.clone(), mode)));
            is_added
        })
    }

    /// Says whether it was there.
    pub fn remove(&self, schedule: &Arc<Schedule>, mode: Mode) -> bool {
        let (removed, is_hidden) = self.state.with(|state| {
            let position = state.position(schedule, mode);
            let place = position.map(|position| state.places.swap_remove(position));
            let removed = place.map(|place| self.leave(&place, state.key));
            let is_common = state.position(schedule, Mode::COMMON).is_some();
            (removed, is_common && schedule.hide(mode, self.shelf, state.key.serial))
        });
        removed.is_some() || is_hidden
    }

    fn leave(&self, (schedule, mode): &Place, key: Key) -> Option<SharedObject> {
        if *mode == Mode::COMMON {
            schedule.forget_hiding(key.serial);
        }
        schedule.remove(*mode, self.shelf, key)
    }

    pub fn is_in(&self, schedule: &Arc<Schedule>, mode: Mode) -> bool {
        self.state.with(|state| {
            let has = |mode| state.position(schedule, mode).is_some();
            has(mode) || has(Mode::COMMON) && schedule.shows_common(mode, state.key.serial)
        })
    }

    pub fn set_rank(&self, rank: u64) {
        self.state.with(|state| {
            let old = state.key;
            state.key.rank = rank;
            for (schedule, mode) in &state.places {
                if let Some(item) = schedule.remove(*mode, self.shelf, old) {
                    schedule.insert(*mode, self.shelf, state.key, &item);
                }
            }
        });
    }

    /// Takes it out of every loop for good, and says where it was. Only the first call gets `Some`.
    pub fn invalidate(&self) -> Option<Vec<Place>> {
        self.state.with(|state| {
            core::mem::take(&mut state.is_valid).then_some(())?;
            state.places.iter().for_each(|place| drop(self.leave(place, state.key)));
            Some(core::mem::take(&mut state.places))
        })
    }
}

impl State {
    fn position(&self, schedule: &Arc<Schedule>, mode: Mode) -> Option<usize> {
        self.places.iter().position(|place| Arc::ptr_eq(&place.0, schedule) && place.1 == mode)
    }
}
