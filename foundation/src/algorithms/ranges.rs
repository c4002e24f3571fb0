//! A set of indexes, as ranges that neither overlap nor touch.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::ops::Range;

#[derive(Clone, Default, PartialEq)]
pub struct Ranges {
    /// Each range's start, and its end.
    ends: BTreeMap<usize, usize>,
    count: usize,
}

impl From<Range<usize>> for Ranges {
    fn from(range: Range<usize>) -> Self {
        let mut ranges = Self::default();
        ranges.insert(range);
        ranges
    }
}

impl Ranges {
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = Range<usize>> + ExactSizeIterator {
        self.ends.iter().map(|(&start, &end)| start..end)
    }

    pub fn insert(&mut self, range: Range<usize>) {
        if range.is_empty() {
            return;
        }
        // Indexes mostly come in order.
        match self.ends.last_entry() {
            Some(mut last) if *last.get() == range.start => *last.get_mut() = range.end,
            Some(last) if *last.get() > range.start => return self.insert_anywhere(range),
            _ => drop(self.ends.insert(range.start, range.end)),
        }
        self.count += range.len();
    }

    fn insert_anywhere(&mut self, mut range: Range<usize>) {
        // Each run that it meets or touches becomes part of it.
        while let Some((&start, end)) = self.ends.range_mut(..=range.end).next_back()
            && *end >= range.start
        {
            range.end = range.end.max(*end);
            if start <= range.start {
                self.count += range.end - core::mem::replace(end, range.end);
                return;
            }
            self.count -= *end - start;
            self.ends.remove(&start);
        }
        self.count += range.len();
        self.ends.insert(range.start, range.end);
    }

    /// The parts of its runs that lie in the range.
    pub fn within(&self, range: Range<usize>) -> impl DoubleEndedIterator<Item = Range<usize>> {
        let Range { start: low, end: high } = range;
        let first = self.ends.range(..=low).next_back().map_or(low, |(&start, _)| start);
        let runs = self.ends.range(first..high.max(first));
        runs.map(move |(&start, &end)| start.max(low)..end.min(high)).filter(|run| !run.is_empty())
    }

    /// Moves each index from `start` on, which must not overflow. Moving down drops those that it
    /// passes over, and those that would be negative.
    pub fn shift(&mut self, start: usize, distance: isize) {
        let moved: Vec<_> = self.within(start..usize::MAX).collect();
        self.remove(start.min(start.saturating_add_signed(distance))..usize::MAX);
        for run in moved {
            let [start, end] = [run.start, run.end].map(|it| it.saturating_add_signed(distance));
            self.insert(start..end);
        }
    }

    pub fn remove(&mut self, range: Range<usize>) {
        while let Some((&start, &end)) = self.ends.range(..range.end).next_back()
            && end > range.start
            && !range.is_empty()
        {
            self.count -= end.min(range.end) - start.max(range.start);
            self.ends.remove(&start);
            let kept = [(start, range.start), (range.end, end)];
            self.ends.extend(kept.into_iter().filter(|(start, end)| start < end));
        }
    }

    pub fn contains(&self, index: usize) -> bool {
        self.at_most(index) == Some(index)
    }

    /// The greatest member that is at most `index`.
    pub fn at_most(&self, index: usize) -> Option<usize> {
        self.ends.range(..=index).next_back().map(|(_, &end)| index.min(end - 1))
    }

    /// The least member that is at least `index`.
    pub fn at_least(&self, index: usize) -> Option<usize> {
        let next = || self.ends.range(index..).next().map(|(&start, _)| start);
        self.contains(index).then_some(index).or_else(next)
    }
}
