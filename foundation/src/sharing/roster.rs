//! A list of listeners that may change while it is being called.

use alloc::collections::BTreeMap;
use alloc::sync::Arc;
use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

/// A number that is larger than any before it.
pub fn next_serial() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

/// Entries in the order of their serial numbers. A clone is a snapshot, and costs one count: the
/// entries are copied only if they change while it lasts.
#[derive(Clone)]
pub struct Roster<T>(Arc<BTreeMap<u64, T>>);

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T: Clone> Roster<T> {
    pub fn insert(&mut self, serial: u64, entry: T) -> Option<T> {
        Arc::make_mut(&mut self.0).insert(serial, entry)
    }

    pub fn remove(&mut self, serial: u64) -> Option<T> {
        Arc::make_mut(&mut self.0).remove(&serial)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + ExactSizeIterator {
        self.0.values()
    }
}
