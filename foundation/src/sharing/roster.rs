//! A list of listeners that may change while it is being called.

use alloc::sync::Arc;
use alloc::vec::Vec;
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
pub struct Roster<T>(Arc<Entries<T>>);

/// A removal leaves a gap, and the gaps are closed once they are half of the list.
#[derive(Clone)]
struct Entries<T> {
    list: Vec<(u64, Option<T>)>,
    count: usize,
}

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self(Arc::new(Entries { list: Vec::new(), count: 0 }))
    }
}

impl<T: Clone> Roster<T> {
    pub fn insert(&mut self, serial: u64, entry: T) -> Option<T> {
        let Entries { list, count } = Arc::make_mut(&mut self.0);
        let at = list.binary_search_by_key(&serial, |place| place.0).unwrap_or_else(|at| {
            list.insert(at, (serial, None));
            at
        });
        let old = list[at].1.replace(entry);
        *count += usize::from(old.is_none());
        old
    }

    pub fn remove(&mut self, serial: u64) -> Option<T> {
        let Entries { list, count } = Arc::make_mut(&mut self.0);
        let at = list.binary_search_by_key(&serial, |place| place.0).ok()?;
        let old = list[at].1.take()?;
        *count -= 1;
        if list.len() > 2 * *count {
            list.retain(|place| place.1.is_some());
        }
        Some(old)
    }

    pub fn len(&self) -> usize {
        self.0.count
    }

    pub fn is_empty(&self) -> bool {
        self.0.count == 0
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.0.list.iter().filter_map(|place| place.1.as_ref())
    }
}
