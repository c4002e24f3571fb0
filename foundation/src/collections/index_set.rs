//! `NSIndexSet` and `NSMutableIndexSet`.
#![allow(unsafe_code)]

use alloc::format;
use alloc::string::{String, ToString};

use crate::algorithms::ranges::Ranges;
use crate::algorithms::scalar::Scalar;
use crate::define::*;
use crate::text::concrete::string_of;

const REVERSE: usize = 2;
const EVERYWHERE: NSRange = NSRange { location: 0, length: NOT_FOUND };

type Visitor<R = ()> = Block<(usize, Stop), R>;
type RunVisitor = Block<(NSRange, Stop)>;

class! {
    pub struct NSIndexSet: NSObject {
        ivars: Storage<Ranges> = Storage::default(),
        protocols: [NS_COPYING, NS_MUTABLE_COPYING],
        include: [CONSTRUCTORS, READING, ENUMERATING],
    }
}

class! {
    pub struct NSMutableIndexSet: NSIndexSet {
        include: [CHANGING],
    }
}

methods! { const CONSTRUCTORS for NSIndexSet {
    "init" / "indexSet" => init empty(&self) -> Result<()> { Ok(()) }

    "initWithIndex:" / "indexSetWithIndex:" => init with_index(&self, index: usize) -> Result<()> {
        self.add(one(index))
    }

    "initWithIndexesInRange:" / "indexSetWithIndexesInRange:" =>
    init with_range(&self, range: NSRange) -> Result<()> {
        self.add(range)
    }
} }

methods! { const READING for NSIndexSet {
    "initWithIndexSet:" => init with_set(&self, other: Option<&NSIndexSet>) -> Result<()> {
        self.apply(other, Ranges::insert)
    }

    "count" => fn count(&self) -> usize { self.ivars().read(Ranges::count) }

    "containsIndex:" => fn contains(&self, index: usize) -> bool {
        self.ivars().read(|all| all.contains(index))
    }

    "firstIndex" => fn first(&self) -> usize { self.find(|all| all.at_least(0)) }
    "lastIndex" => fn last(&self) -> usize { self.find(|all| all.at_most(usize::MAX)) }

    "indexGreaterThanIndex:" => fn above(&self, index: usize) -> usize {
        self.find(|all| all.at_least(index.checked_add(1)?))
    }

    "indexGreaterThanOrEqualToIndex:" => fn at_least(&self, index: usize) -> usize {
        self.find(|all| all.at_least(index))
    }

    "indexLessThanIndex:" => fn below(&self, index: usize) -> usize {
        self.find(|all| all.at_most(index.checked_sub(1)?))
    }

    "indexLessThanOrEqualToIndex:" => fn at_most(&self, index: usize) -> usize {
        self.find(|all| all.at_most(index))
    }

    "countOfIndexesInRange:" => fn count_in(&self, range: NSRange) -> usize {
        self.ivars().read(|all| all.within(clamped(range)).map(|run| run.len()).sum())
    }

    "containsIndexesInRange:" => fn contains_range(&self, range: NSRange) -> bool {
        self.first_run(clamped(range)).is_some_and(|run| run.len() == range.length)
    }

    "intersectsIndexesInRange:" => fn intersects(&self, range: NSRange) -> bool {
        self.first_run(clamped(range)).is_some()
    }

    "containsIndexes:" => fn contains_all(&self, other: Option<&NSIndexSet>) -> Result<bool> {
        let has = |run: Range<usize>| self.first_run(run.clone()) == Some(run);
        Ok(other.is_none_or(|other| other.ivars().read(|others| others.iter().all(has))))
    }

    "getIndexes:maxCount:inIndexRange:" =>
    fn get(&self, buffer: *mut usize, capacity: usize, rest: Option<&mut NSRange>) -> usize {
        let range = clamped(rest.as_deref().copied().unwrap_or(EVERYWHERE));
        let found: Vec<usize> =
            self.ivars().read(|all| all.within(range.clone()).flatten().take(capacity).collect());
        // SAFETY: the sender made room for `capacity` of them.
        unsafe { copy_out(&found, buffer) };
        if let (Some(rest), Some(last)) = (rest, found.last()) {
            *rest = (last + 1..range.end).into();
        }
        found.len()
    }

    "hash" => fn hash(&self) -> usize {
        let stir = |hash: usize, edge: usize| Scalar::from(hash.rotate_left(29) ^ edge).hash();
        self.ivars().read(|all| all.iter().flat_map(|run| [run.start, run.end]).fold(1, stir))
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> bool { self.equals(other) }
    "isEqualToIndexSet:" => fn is_equal_to(&self, other: Any) -> bool { self.equals(other) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if exactly::<Self>(self).is_some() { Ok(self.owned()) } else { index_set(self.ranges()) }
    }

    "mutableCopyWithZone:" =>
    fn mutable_copy(&self, _zone: Zone) -> Result<Strong<NSMutableIndexSet>> {
        let copy = NSMutableIndexSet::new()?;
        copy.apply(Some(self), Ranges::insert).map(|()| copy)
    }

    "description" => fn description(&self) -> Result<Owned> {
        let all = self.ivars().read(Ranges::clone);
        let text = |range: Range<usize>| match range.len() {
            1 => range.start.to_string(),
            _ => format!("{}-{}", range.start, range.end - 1),
        };
        let (this, listed) = (Identity(self), all.iter().map(text).collect::<Vec<String>>());
        string_of(match all.count() {
            0 => format!("{this}(no indexes)"),
            count => format!(
                "{this}[number of indexes: {count} (in {} ranges), indexes: ({})]",
                listed.len(),
                listed.join(" ")
            ),
        })
    }
} }

methods! { const ENUMERATING for NSIndexSet {
    "enumerateIndexesUsingBlock:" => fn each(&self, block: &Visitor) -> Result<()> {
        self.visit(EVERYWHERE, 0, |index, stop| block.call((index, stop)))
    }

    "enumerateIndexesWithOptions:usingBlock:" =>
    fn each_with(&self, options: usize, block: &Visitor) -> Result<()> {
        self.visit(EVERYWHERE, options, |index, stop| block.call((index, stop)))
    }

    "enumerateIndexesInRange:options:usingBlock:" =>
    fn each_in(&self, range: NSRange, options: usize, block: &Visitor) -> Result<()> {
        self.visit(range, options, |index, stop| block.call((index, stop)))
    }

    "enumerateRangesUsingBlock:" => fn each_run(&self, block: &RunVisitor) -> Result<()> {
        self.show_runs(EVERYWHERE, 0, block)
    }

    "enumerateRangesWithOptions:usingBlock:" =>
    fn each_run_with(&self, options: usize, block: &RunVisitor) -> Result<()> {
        self.show_runs(EVERYWHERE, options, block)
    }

    "enumerateRangesInRange:options:usingBlock:" =>
    fn each_run_in(&self, range: NSRange, options: usize, block: &RunVisitor) -> Result<()> {
        self.show_runs(range, options, block)
    }

    "indexPassingTest:" => fn passing(&self, block: &Visitor<bool>) -> Result<usize> {
        self.first_passing(EVERYWHERE, 0, block)
    }

    "indexWithOptions:passingTest:" =>
    fn passing_with(&self, options: usize, block: &Visitor<bool>) -> Result<usize> {
        self.first_passing(EVERYWHERE, options, block)
    }

    "indexInRange:options:passingTest:" =>
    fn passing_in(&self, range: NSRange, options: usize, block: &Visitor<bool>) -> Result<usize> {
        self.first_passing(range, options, block)
    }

    "indexesPassingTest:" => fn filter(&self, block: &Visitor<bool>) -> Result<Owned> {
        self.all_passing(EVERYWHERE, 0, block)
    }

    "indexesWithOptions:passingTest:" =>
    fn filter_with(&self, options: usize, block: &Visitor<bool>) -> Result<Owned> {
        self.all_passing(EVERYWHERE, options, block)
    }

    "indexesInRange:options:passingTest:" =>
    fn filter_in(&self, range: NSRange, options: usize, block: &Visitor<bool>) -> Result<Owned> {
        self.all_passing(range, options, block)
    }
} }

methods! { const CHANGING for NSMutableIndexSet {
    "addIndex:" => fn add_index(&self, index: usize) -> Result<()> { self.add(one(index)) }
    "addIndexesInRange:" => fn add_range(&self, range: NSRange) -> Result<()> { self.add(range) }

    "addIndexes:" => fn add_all(&self, other: Option<&NSIndexSet>) -> Result<()> {
        self.apply(other, Ranges::insert)
    }

    "removeIndex:" => fn remove_index(&self, index: usize) { self.remove(one(index)) }
    "removeIndexesInRange:" => fn remove_range(&self, range: NSRange) { self.remove(range) }

    "removeIndexes:" => fn remove_all(&self, other: Option<&NSIndexSet>) -> Result<()> {
        self.apply(other, Ranges::remove)
    }

    "removeAllIndexes" => fn clear(&self) { NSIndexSet::ivars(self).replace(Ranges::default()); }

    "shiftIndexesStartingAtIndex:by:" =>
    fn shift(&self, start: usize, distance: isize) -> Result<()> {
        if let Some(last) =
            NSIndexSet::ivars(self).read(|all| all.at_most(usize::MAX)).filter(|&it| it >= start)
        {
            one(last.saturating_add_signed(distance)).within(NOT_FOUND)?;
        }
        NSIndexSet::ivars(self).write(|all| all.shift(start, distance));
        Ok(())
    }
} }

impl NSIndexSet {
    pub fn ranges(&self) -> Ranges {
        self.ivars().read(Ranges::clone)
    }

    fn add(&self, range: NSRange) -> Result<()> {
        let range = range.within(NOT_FOUND)?;
        self.ivars().write(|all| all.insert(range));
        Ok(())
    }

    fn remove(&self, range: NSRange) {
        self.ivars().write(|all| all.remove(clamped(range)));
    }

    fn first_run(&self, range: Range<usize>) -> Option<Range<usize>> {
        self.ivars().read(|all| all.within(range).next())
    }

    /// Steps through the runs until a step says to stop. A step may change the set, so they are
    /// fetched in batches, which grow so that an early stop costs little.
    fn visit_runs(
        &self,
        range: NSRange,
        is_reversed: bool,
        mut step: impl FnMut(Range<usize>) -> Result<bool>,
    ) -> Result<()> {
        let (mut rest, mut batch, mut wanted) = (clamped(range), Vec::new(), 4);
        // What a step adds beyond the last index is not visited, so the walk ends.
        rest.end = rest.end.min(self.find(|all| all.at_most(usize::MAX)) + 1);
        loop {
            self.ivars().read(|all| match all.within(rest.clone()) {
                runs if is_reversed => batch.extend(runs.rev().take(wanted)),
                runs => batch.extend(runs.take(wanted)),
            });
            let is_last = batch.len() < wanted;
            for run in batch.drain(..) {
                rest = if is_reversed { rest.start..run.start } else { run.end..rest.end };
                if step(run)? {
                    return Ok(());
                }
            }
            if is_last {
                return Ok(());
            }
            wanted *= 4;
        }
    }

    fn show_runs(&self, range: NSRange, options: usize, block: &RunVisitor) -> Result<()> {
        self.visit_runs(range, options & REVERSE != 0, |run| {
            stops(|stop| block.call((run.into(), stop)))
        })
    }

    fn visit(
        &self,
        range: NSRange,
        options: usize,
        mut step: impl FnMut(usize, Stop) -> Result<()>,
    ) -> Result<()> {
        let is_reversed = options & REVERSE != 0;
        self.visit_runs(range, is_reversed, |mut run| {
            while let Some(index) = if is_reversed { run.next_back() } else { run.next() } {
                if stops(|stop| step(index, stop))? {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    fn first_passing(&self, range: NSRange, options: usize, test: &Visitor<bool>) -> Result<usize> {
        let mut found = NOT_FOUND;
        self.visit(range, options, |index, stop| {
            if test.call((index, stop))? {
                found = index;
                // SAFETY: the flag lasts for this step.
                unsafe { stop.write(true) };
            }
            Ok(())
        })?;
        Ok(found)
    }

    fn all_passing(&self, range: NSRange, options: usize, test: &Visitor<bool>) -> Result<Owned> {
        let mut found = Ranges::default();
        self.visit(range, options, |index, stop| {
            if test.call((index, stop))? {
                found.insert(index..index + 1);
            }
            Ok(())
        })?;
        index_set(found)
    }

    /// Adds or removes each range of another set. Nil has none.
    fn apply(
        &self,
        other: Option<&NSIndexSet>,
        change: fn(&mut Ranges, Range<usize>),
    ) -> Result<()> {
        let ranges = other.map(Self::ranges).unwrap_or_default();
        self.ivars().write(|all| ranges.iter().for_each(|range| change(all, range)));
        Ok(())
    }

    fn find(&self, search: impl FnOnce(&Ranges) -> Option<usize>) -> usize {
        self.ivars().read(search).unwrap_or(NOT_FOUND)
    }

    fn equals(&self, other: Any) -> bool {
        let other = other.and_then(Object::downcast::<Self>);
        other.is_some_and(|other| {
            self.ivars().read(|own| other.ivars().read(|others| own == others))
        })
    }
}

/// A question may be about any range, even one that runs past the last index there can be.
fn clamped(range: NSRange) -> Range<usize> {
    range.location..range.location.saturating_add(range.length)
}

fn one(index: usize) -> NSRange {
    NSRange { location: index, length: 1 }
}

pub fn index_set(ranges: Ranges) -> Result<Owned> {
    NSIndexSet::with_ivars(Storage::new(ranges)).map(Strong::into_object)
}
