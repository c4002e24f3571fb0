//! A set of indexes, as ranges that neither overlap nor touch.

use alloc::collections::BTreeMap;
use core::ops::Range;

#[derive(Clone, Default, PartialEq)]
pub struct Ranges {
    /// Each range's start, and its end.
    ends: BTreeMap<usize, usize>,
    count: usize,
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
        self.remove(range.clone());
        self.count += range.len();
        let end = self.ends.remove(&range.end).unwrap_or(range.end);
        match self.ends.range_mut(..range.start).next_back() {
            Some((_, before)) if *before == range.start => *before = end,
            _ => drop(self.ends.insert(range.start, end)),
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
