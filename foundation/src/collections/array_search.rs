//! Finding elements in an array.
#![allow(unsafe_code)]

use super::array::{NSArray, Visitor, at, count, peek, visit};
use super::equality::equal;
use super::index_set;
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

    "indexOfObjectIdenticalTo:" => fn index_of_same(&self, object: Id) -> Result<usize> {
        first_index(0..count(self)?, |index| Ok(peek(self, index)? == object))
    }

    "indexOfObjectPassingTest:" => fn index_passing(&self, test: &Visitor<bool>) -> Result<usize> {
        let mut found = NOT_FOUND;
        visit(self, |element, index, stop| {
            if test.call((element, index, stop))? {
                found = index;
                // SAFETY: the flag lasts for this step.
                unsafe { stop.write(true) };
            }
            Ok(())
        })?;
        Ok(found)
    }

    "indexesOfObjectsPassingTest:" =>
    fn indexes_passing(&self, test: &Visitor<bool>) -> Result<Owned> {
        let mut found = Ranges::default();
        visit(self, |element, index, stop| {
            test.call((element, index, stop))
                .map(|passes| found.insert(index..index + usize::from(passes)))
        })?;
        index_set::index_set(found)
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
        let (object, mut range) = (object, range.within(count(self)?)?);
        if options & FIRST_EQUAL != 0 && options & LAST_EQUAL != 0 {
            return Err(invalid("both the first and the last equal object were asked for"));
        }
        let mut found = NOT_FOUND;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end - 1);
            let order = order.call((at(self, middle)?.as_ptr(), object.as_ptr()))?;
            if order == 0 {
                found = middle;
            }
            if order < 0 || order == 0 && options & LAST_EQUAL != 0 {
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
    first_index(range, |index| equal(&object, &*at(array, index)?))
}

fn first_index(range: Range<usize>, passes: impl Fn(usize) -> Result<bool>) -> Result<usize> {
    for index in range {
        if passes(index)? {
            return Ok(index);
        }
    }
    Ok(NOT_FOUND)
}
