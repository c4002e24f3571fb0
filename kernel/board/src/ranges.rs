//! Sets of physical pages.

use core::ops::Range;

use arrayvec::ArrayVec;

const PAGE_SIZE: u64 = 4096;
const CAPACITY: usize = 32;

/// Sorted, disjoint ranges of whole pages.
///
/// Every rounding, and a lack of room, errs towards holding less: memory may go unused, but none
/// is used that should not be.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Ranges(ArrayVec<Range<u64>, CAPACITY>);

impl Ranges {
    /// Adds the pages that lie wholly inside `range`.
    pub fn add(&mut self, range: Range<u64>) {
        let mut new = page_above(range.start)..page_below(range.end);
        if new.is_empty() {
            return;
        }
        self.0.retain(|old| {
            let apart = old.end < new.start || new.end < old.start;
            if !apart {
                new = old.start.min(new.start)..old.end.max(new.end);
            }
            apart
        });
        if self.0.is_full() {
            let smallest = (0..CAPACITY).min_by_key(|&i| self.0[i].end - self.0[i].start);
            self.0.remove(smallest.unwrap_or_default());
        }
        let position = self.0.partition_point(|old| old.start < new.start);
        self.0.insert(position, new);
    }

    /// Removes every page that `hole` touches.
    pub fn remove(&mut self, hole: Range<u64>) {
        if hole.is_empty() {
            return;
        }
        for old in core::mem::take(&mut self.0) {
            self.add(old.start..old.end.min(hole.start));
            self.add(old.start.max(hole.end)..old.end);
        }
    }

    /// The ranges, lowest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Range<u64>> + Clone {
        self.0.iter().cloned()
    }

    /// Whether any byte of `other` is in the set.
    pub fn overlaps(&self, other: Range<u64>) -> bool {
        self.iter().any(|range| range.start < other.end && other.start < range.end)
    }

    /// The bytes in all the ranges.
    pub fn total(&self) -> u64 {
        self.iter().map(|range| range.end - range.start).sum()
    }
}

fn page_below(address: u64) -> u64 {
    address & !(PAGE_SIZE - 1)
}

fn page_above(address: u64) -> u64 {
    page_below(address.saturating_add(PAGE_SIZE - 1))
}
