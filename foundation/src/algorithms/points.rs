//! A set of code points: listed ranges, or a test that is run only for the points asked about.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::ranges::Ranges;

/// Past so many, a set's tests are run for every code point, and the set is listed.
const MOST_TESTS: usize = 32;

#[derive(Clone, Default)]
enum Rule {
    #[default]
    Nothing,
    Passing(fn(u32) -> bool),
    Not(Arc<Points>),
    Either(Arc<[Points; 2]>),
}

/// The members are those that are `added`, and those that the rule has and are not `removed`.
#[derive(Clone, Default)]
pub struct Points {
    added: Ranges,
    removed: Ranges,
    rule: Rule,
    /// How many steps the rule may take.
    tests: usize,
    ascii: [u64; 2],
}

impl Points {
    pub const END: u32 = 0x110000;

    pub fn passing(test: fn(u32) -> bool) -> Self {
        let mut ascii = [0; 2];
        (0..128).for_each(|it| ascii[it as usize / 64] |= u64::from(test(it)) << (it % 64));
        Self { rule: Rule::Passing(test), tests: 1, ascii, ..Self::default() }
    }

    pub fn range(range: Range<u32>) -> Self {
        let mut points = Self::default();
        points.insert(range.start as usize..range.end as usize);
        points
    }

    fn insert(&mut self, range: Range<usize>) {
        (range.start..range.end.min(128)).for_each(|it| self.ascii[it / 64] |= 1 << (it % 64));
        self.added.insert(range);
    }

    /// A bit for each of the first 128 code points.
    pub fn ascii(&self) -> [u64; 2] {
        self.ascii
    }

    pub fn contains(&self, point: u32) -> bool {
        let by_rule = || match &self.rule {
            Rule::Nothing => false,
            Rule::Passing(test) => test(point),
            Rule::Not(other) => point < Self::END && !other.contains(point),
            Rule::Either(both) => both.iter().any(|it| it.contains(point)),
        };
        self.added.contains(point as usize) || !self.removed.contains(point as usize) && by_rule()
    }

    pub fn covers(&self, other: &Self) -> bool {
        let has = |point: usize| self.contains(point as u32);
        match other.rule {
            _ if (0..2).any(|at| other.ascii[at] & !self.ascii[at] != 0) => false,
            Rule::Nothing => other.added.iter().flatten().all(has),
            _ => (0..Self::END).all(|point| !other.contains(point) || self.contains(point)),
        }
    }

    pub fn add(&mut self, other: &Self) {
        if let Rule::Nothing = other.rule {
            return other.added.iter().for_each(|range| self.insert(range));
        }
        let ascii = [0, 1].map(|at| self.ascii[at] | other.ascii[at]);
        let tests = self.tests + other.tests + 1;
        let rule = Rule::Either([core::mem::take(self), other.clone()].into());
        *self = Self { rule, tests, ascii, ..Self::default() }.simplified();
    }

    /// `other` is listed, and has no rule.
    pub fn remove(&mut self, other: &Self) {
        self.ascii = [0, 1].map(|at| self.ascii[at] & !other.ascii[at]);
        for range in other.added.iter() {
            self.added.remove(range.clone());
            self.removed.insert(range);
        }
    }

    /// Keeps only what is in `other` too.
    pub fn keep(&mut self, other: &Self) {
        let mut unwanted = other.clone();
        unwanted.invert();
        self.invert();
        self.add(&unwanted);
        self.invert();
    }

    pub fn invert(&mut self) {
        let old = core::mem::take(self);
        if let Rule::Nothing = old.rule {
            *self = Self::range(0..Self::END);
            self.remove(&old);
            self.removed = Ranges::default();
            return;
        }
        let (ascii, tests) = (old.ascii.map(|bits| !bits), old.tests + 1);
        *self = Self { rule: Rule::Not(old.into()), tests, ascii, ..Self::default() }.simplified();
    }

    fn simplified(self) -> Self {
        if self.tests <= MOST_TESTS {
            return self;
        }
        (0..Self::END).filter(|&point| self.contains(point)).collect()
    }
}

impl FromIterator<u32> for Points {
    fn from_iter<I: IntoIterator<Item = u32>>(points: I) -> Self {
        let (mut points, mut set) = (Vec::from_iter(points), Self::default());
        points.sort_unstable();
        for run in points.chunk_by(|one, next| next - one <= 1) {
            set.insert(run[0] as usize..run[run.len() - 1] as usize + 1);
        }
        set
    }
}
