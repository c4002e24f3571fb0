//! A value for each index below some length, kept once for each run of indexes.

use alloc::vec::Vec;
use core::ops::Range;

/// Each run's end, and its value. No run is empty.
pub struct Runs<T>(Vec<(usize, T)>);

impl<T> Default for Runs<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Clone> Runs<T> {
    pub fn len(&self) -> usize {
        self.start_of(self.0.len())
    }

    pub fn at(&self, index: usize) -> Option<(Range<usize>, &T)> {
        let number = self.number_at(index);
        self.0.get(number).map(|(end, value)| (self.start_of(number)..*end, value))
    }

    /// Puts one run of `length` in the place of a range within its length. Returns what it removes.
    pub fn replace(&mut self, range: Range<usize>, length: usize, value: T) -> Vec<(usize, T)> {
        let (first, last) = (self.split_at(range.start), self.split_at(range.end));
        if length != range.len() {
            self.0[last..].iter_mut().for_each(|(end, _)| *end = *end - range.len() + length);
        }
        self.0.splice(first..last, (length > 0).then_some((range.start + length, value))).collect()
    }

    fn number_at(&self, index: usize) -> usize {
        self.0.partition_point(|&(end, _)| end <= index)
    }

    fn start_of(&self, number: usize) -> usize {
        number.checked_sub(1).map_or(0, |before| self.0[before].0)
    }

    /// Makes a run start at the index, and returns its number.
    fn split_at(&mut self, index: usize) -> usize {
        let number = self.number_at(index);
        if self.start_of(number) == index {
            return number;
        }
        self.0.insert(number, (index, self.0[number].1.clone()));
        number + 1
    }
}
