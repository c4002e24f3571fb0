//! Finding elements in an array.

use super::REVERSE;
use super::array::{NSArray, Visitor, at, count, elements_or_none, peek, storage, visit};
use super::equality::equal;
use super::index_set::index_set;
use super::set::distinct;
use super::sorting::Comparator;
use crate::algorithms::ranges::Ranges;
use crate::define::*;

methods! { pub const SEARCHING for NSArray {
    "containsObject:" => fn contains(&self, object: Any) -> Result<bool> {
        Ok(index_of(self, object, 0..count(self)?)? != NOT_FOUND)
    }

    "indexOfObject:" => fn index(&self, object: Any) -> Result<usize> {
        index_of(self, object, 0..count(self)?)
    }

    "indexOfObject:inRange:" => fn index_in(&self, object: Any, range: NSRange) -> Result<usize> {
        index_of(self, object, range.within(count(self)?)?)
    }

    "indexOfObjectIdenticalTo:" => fn index_of_same(&self, object: Any) -> Result<usize> {
        first_index(0..count(self)?, |index| Ok(peek(self, index)? == id_of(object)))
    }

    "indexOfObjectIdenticalTo:inRange:" =>
    fn index_of_same_in(&self, object: Any, range: NSRange) -> Result<usize> {
        first_index(range.within(count(self)?)?, |index| Ok(peek(self, index)? == id_of(object)))
    }

    "firstObjectCommonWithArray:" => fn first_common(&self, other: Option<&NSArray>) -> Result<Id> {
        let others = distinct(&elements_or_none(other)?)?;
        let is_common = |index| Ok(others.position(&*at(self, index)?)?.is_some());
        match first_index(0..count(self)?, is_common)? {
            NOT_FOUND => Ok(NIL),
            index => peek(self, index),
        }
    }

    "indexOfObjectPassingTest:" => fn index_passing(&self, test: &Visitor<bool>) -> Result<usize> {
        first_passing(self, 0, test)
    }

    "indexOfObjectWithOptions:passingTest:" =>
    fn index_passing_with(&self, options: usize, test: &Visitor<bool>) -> Result<usize> {
        first_passing(self, options, test)
    }

    "indexesOfObjectsPassingTest:" =>
    fn indexes_passing(&self, test: &Visitor<bool>) -> Result<Owned> {
        all_passing(self, 0, test)
    }

    "indexesOfObjectsWithOptions:passingTest:" =>
    fn indexes_passing_with(&self, options: usize, test: &Visitor<bool>) -> Result<Owned> {
        all_passing(self, options, test)
    }

    "indexOfObject:inSortedRange:options:usingComparator:" =>
    fn binary_search(
        &self,
        object: &Object,
        range: NSRange,
        options: usize,
        order: &Comparator,
    ) -> Result<usize> {
        const FIRST_EQUAL: usize = 1 << 8;
        const LAST_EQUAL: usize = 1 << 9;
        const INSERTION_INDEX: usize = 1 << 10;
        let (mut range, side) = (range.within(count(self)?)?, options & (FIRST_EQUAL | LAST_EQUAL));
        if side == FIRST_EQUAL | LAST_EQUAL {
            return Err(invalid("both the first and the last equal object were asked for"));
        }
        let mut found = NOT_FOUND;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end - 1);
            let order = order.call((at(self, middle)?.as_ptr(), object.as_ptr()))?;
            match order {
                0 if side == 0 => return Ok(middle),
                0 => found = middle,
                _ => {}
            }
            if order < 0 || order == 0 && side == LAST_EQUAL {
                range.start = middle + 1;
            } else {
                range.end = middle;
            }
        }
        Ok(if options & INSERTION_INDEX != 0 { range.start } else { found })
    }
} }

fn index_of(array: &Object, object: Any, range: Range<usize>) -> Result<usize> {
    let Some(object) = object.map(Object::retain) else { return Ok(NOT_FOUND) };
    match storage(array) {
        Some(elements) => first_index(range, |index| elements.equals_at(index, &object)),
        None => first_index(range, |index| equal(&object, &*at(array, index)?)),
    }
}

#[inline]
fn first_index(range: Range<usize>, passes: impl Fn(usize) -> Result<bool>) -> Result<usize> {
    for index in range {
        if passes(index)? {
            return Ok(index);
        }
    }
    Ok(NOT_FOUND)
}

fn first_passing(array: &Object, options: usize, test: &Visitor<bool>) -> Result<usize> {
    let mut all = 0..count(array)?;
    let next = || if options & REVERSE == 0 { all.next() } else { all.next_back() };
    for index in core::iter::from_fn(next) {
        let mut stop = false;
        if test.call((at(array, index)?.as_ptr(), index, &raw mut stop))? {
            return Ok(index);
        } else if stop {
            break;
        }
    }
    Ok(NOT_FOUND)
}

fn all_passing(array: &Object, options: usize, test: &Visitor<bool>) -> Result<Owned> {
    let mut found = Ranges::default();
    visit(array, 0..count(array)?, options, |element, index, stop| {
        let passes = test.call((element, index, stop))?;
        found.insert(index..index + usize::from(passes));
        Ok(())
    })?;
    index_set(found)
}
