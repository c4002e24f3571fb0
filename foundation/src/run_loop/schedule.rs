//! All that has been added to one run loop, by mode and by kind, and the means to wake it.

use alloc::collections::BTreeMap;
use core::cmp::Reverse;
use core::ops::Bound::{Excluded, Unbounded};
use core::ops::RangeInclusive;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{AcqRel, Release};

use bare_objc_dispatch::main_thread;

use super::mode::Mode;
use crate::define::*;
use crate::sharing::*;

/// A kind of item.
#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    /// Ranked by deadline.
    Timers,
    Sources,
    Ports,
    /// Messages from other threads.
    Performs,
    Blocks,
    /// Messages for the start of the next turn.
    Ordered,
    Observers,
    /// Messages that timers will send, ranked by their targets' addresses, for cancelling.
    Delayed,
}

const SHELVES: usize = Shelf::Delayed as usize + 1;
/// A loop goes on while one of these has anything on it.
const INPUTS: [Shelf; 6] =
    [Shelf::Timers, Shelf::Sources, Shelf::Ports, Shelf::Performs, Shelf::Blocks, Shelf::Ordered];

/// An item's place on its shelf. The lowest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Key {
    pub rank: u64,
    pub serial: u64,
}

/// The rank for one of Core Foundation's signed orders.
pub fn rank_of(order: isize) -> u64 {
    order as u64 ^ 1 << 63
}

/// Highest first. A new key is usually the highest, and the tree searches from the front.
#[derive(Default)]
struct Items(BTreeMap<Reverse<Key>, SharedObject>);

impl Items {
    /// The lowest key is the usual answer here and in `remove`, and takes no search.
    fn first_after(&self, after: Key) -> Option<(Key, &SharedObject)> {
        let lowest = self.0.last_key_value()?;
        let found = if lowest.0.0 > after {
            Some(lowest)
        } else {
            self.0.range((Unbounded, Excluded(Reverse(after)))).next_back()
        };
        found.map(|(key, item)| (key.0, item))
    }

    fn remove(&mut self, key: Key) -> Option<SharedObject> {
        match self.0.last_entry()? {
            lowest if lowest.key().0 == key => Some(lowest.remove()),
            _ => self.0.remove(&Reverse(key)),
        }
    }
}

#[derive(Default)]
struct ModeItems {
    /// Whether the program has ever added to it.
    is_used: bool,
    is_common: bool,
    shelves: [Items; SHELVES],
    /// The common items that have been removed from this mode alone, by serial number.
    hidden: Vec<(Shelf, u64)>,
}

impl ModeItems {
    fn hides(&self, serial: u64) -> bool {
        self.hidden.iter().any(|it| it.1 == serial)
    }

    fn shows_common(&self, serial: u64) -> bool {
        self.is_common && !self.hides(serial)
    }

    fn stock(&self) -> u8 {
        let shelves = self.shelves.iter().enumerate();
        shelves.fold(0, |bits, (shelf, items)| bits | u8::from(!items.0.is_empty()) << shelf)
    }
}

/// By their numbers. There are none once the thread has ended.
struct Modes(Vec<ModeItems>);

impl Modes {
    fn open(&mut self, mode: Mode) -> Option<&mut ModeItems> {
        if (1..=mode.0).contains(&self.0.len()) {
            self.0.resize_with(mode.0 + 1, ModeItems::default);
        }
        let items = self.0.get_mut(mode.0)?;
        items.is_used = true;
        Some(items)
    }

    /// The mode's own items, and the common ones if it has those too.
    fn visible(&self, mode: Mode) -> impl Iterator<Item = &ModeItems> {
        let own = self.0.get(mode.0);
        own.into_iter().chain(own.filter(|own| own.is_common).map(|_| &self.0[Mode::COMMON.0]))
    }
}

pub struct Schedule {
    modes: SpinLock<Modes>,
    pub is_main: bool,
    /// The run loop, as a source's callbacks are told it.
    pub owner: Shared<Weak<Object>>,
    changed: Event,
    is_woken: AtomicBool,
}

impl Schedule {
    pub fn new(is_main: bool) -> Self {
        let default = ModeItems { is_used: true, is_common: true, ..ModeItems::default() };
        let modes = SpinLock::new(Modes([ModeItems::default(), default].into()));
        let owner = Shared(Weak::default());
        Self { modes, is_main, owner, changed: Event::new(), is_woken: AtomicBool::new(false) }
    }

    /// What its thread sleeps on. A signal alone only has it work out again how long to sleep.
    pub fn changed(&self) -> &Event {
        if self.is_main { &main_thread::WAKE } else { &self.changed }
    }

    /// Has the loop take another turn.
    pub fn wake(&self) {
        self.is_woken.store(true, Release);
        self.changed().signal();
    }

    pub fn take_waking(&self) -> bool {
        self.is_woken.swap(false, AcqRel)
    }

    /// Says whether it was added, which it is not once the thread has ended.
    pub fn insert(&self, mode: Mode, shelf: Shelf, key: Key, item: &Object) -> bool {
        let is_added = self.modes.with(|modes| {
            let items = modes.open(mode)?;
            items.hidden.retain(|&(_, serial)| serial != key.serial);
            Some(items.shelves[shelf as usize].0.insert(Reverse(key), share(item)))
        });
        self.changed().signal();
        is_added.is_some()
    }

    pub fn remove(&self, mode: Mode, shelf: Shelf, key: Key) -> Option<SharedObject> {
        let item =
            self.modes.with(|modes| modes.0.get_mut(mode.0)?.shelves[shelf as usize].remove(key));
        self.changed().signal();
        item
    }

    /// Takes an item of the common modes out of one of them. Says whether it was in that.
    pub fn hide(&self, mode: Mode, shelf: Shelf, serial: u64) -> bool {
        let is_hidden = self.modes.with(|modes| {
            let items = modes.0.get_mut(mode.0).filter(|items| items.shows_common(serial))?;
            items.hidden.push((shelf, serial));
            Some(())
        });
        self.changed().signal();
        is_hidden.is_some()
    }

    /// The item has left the common modes.
    pub fn forget_hiding(&self, serial: u64) {
        self.modes.with(|modes| {
            modes.0.iter_mut().for_each(|items| items.hidden.retain(|it| it.1 != serial));
        });
    }

    /// Whether this item is in the mode, if it is in the common modes.
    pub fn shows_common(&self, mode: Mode, serial: u64) -> bool {
        self.modes.with(|modes| modes.0.get(mode.0).is_some_and(|it| it.shows_common(serial)))
    }

    /// The items of these ranks, in order. The caller may add and remove as it goes: it sees none
    /// that has been removed, and none that is made after this call.
    pub fn items(
        &self,
        mode: Mode,
        shelf: Shelf,
        ranks: RangeInclusive<u64>,
    ) -> impl Iterator<Item = Owned> {
        let (mut cursor, mut newest) = (Key { rank: *ranks.start(), serial: 0 }, None);
        core::iter::from_fn(move || {
            loop {
                let (key, item, is_hidden) = self.modes.with(|modes| {
                    let shelves = modes.visible(mode).map(|items| &items.shelves[shelf as usize]);
                    let first = shelves.filter_map(|items| items.first_after(cursor));
                    let (key, item) = first.min_by_key(|(key, _)| *key)?;
                    let is_hidden = modes.0[mode.0].hides(key.serial);
                    ranks.contains(&key.rank).then(|| (key, item.0.clone(), is_hidden))
                })?;
                cursor = key;
                if key.serial < *newest.get_or_insert_with(next_serial) && !is_hidden {
                    return Some(item);
                }
            }
        })
    }

    pub fn all(&self, mode: Mode, shelf: Shelf) -> impl Iterator<Item = Owned> {
        self.items(mode, shelf, 0..=u64::MAX)
    }

    /// One bit for each shelf that has anything on it.
    pub fn stock(&self, mode: Mode) -> Stock {
        self.modes.with(|modes| {
            let Some(own) = modes.0.get(mode.0) else { return Stock(0) };
            let common = if own.is_common { modes.0[Mode::COMMON.0].stock() } else { 0 };
            let mut stock = own.stock() | common;
            for &(shelf, _) in &own.hidden {
                let hidden = own.hidden.iter().filter(|it| it.0 == shelf).count();
                let held = modes.visible(mode).map(|items| items.shelves[shelf as usize].0.len());
                stock &= !(u8::from(held.sum::<usize>() == hidden) << shelf as u8);
            }
            Stock(stock)
        })
    }

    pub fn is_common(&self, mode: Mode) -> bool {
        self.modes.with(|modes| modes.0.get(mode.0).is_some_and(|items| items.is_common))
    }

    pub fn make_common(&self, mode: Mode) {
        if mode != Mode::COMMON {
            self.modes.with(|modes| modes.open(mode).map(|items| items.is_common = true));
        }
    }

    pub fn used_modes(&self) -> Vec<Mode> {
        self.modes.with(|modes| {
            let used = modes.0.iter().enumerate().filter(|(_, items)| items.is_used);
            used.map(|(number, _)| Mode(number)).filter(|&mode| mode != Mode::COMMON).collect()
        })
    }

    /// Takes out every item, and refuses any more.
    pub fn close(&self) -> impl Iterator<Item = Owned> + use<> {
        let modes = self.modes.with(|modes| core::mem::take(&mut modes.0));
        let shelves = modes.into_iter().flat_map(|items| items.shelves);
        shelves.flat_map(|items| items.0.into_values()).map(|item| item.0)
    }
}

#[derive(Clone, Copy)]
pub struct Stock(u8);

impl Stock {
    pub fn has(self, shelf: Shelf) -> bool {
        self.0 >> shelf as u8 & 1 != 0
    }

    pub fn has_input(self) -> bool {
        INPUTS.into_iter().any(|shelf| self.has(shelf))
    }
}
