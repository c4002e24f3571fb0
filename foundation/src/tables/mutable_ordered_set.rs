//! `NSMutableOrderedSet`.
#![allow(unsafe_code)]

use super::ordered_set::{NSOrderedSet, as_an_array, in_order, objects_at};
use crate::collections::array::{self, NSArray, elements_or_none};
use crate::collections::index_set::NSIndexSet;
use crate::collections::set::{NSSet, has, members_or_none};
use crate::collections::sorting::{Comparator, by_block, sorted};
use crate::define::*;

class! {
    pub struct NSMutableOrderedSet: NSOrderedSet {
        include: [ADDING, REMOVING, AS_AN_ARRAY],
    }
}

methods! { const ADDING for NSMutableOrderedSet {
    "initWithCapacity:" / "orderedSetWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<()> {
        self.add_all(Vec::new())
    }

    "addObject:" => fn add(&self, object: &Object) -> Result<()> { self.add_all([object.retain()]) }

    "addObjects:count:" => fn add_objects(&self, objects: *const Id, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        self.add_all(unsafe { objects_at(objects, count) }?)
    }

    "addObjectsFromArray:" => fn add_array(&self, other: Option<&NSArray>) -> Result<()> {
        self.add_all(elements_or_none(other)?)
    }

    "unionOrderedSet:" => fn union(&self, other: Option<&NSOrderedSet>) -> Result<()> {
        self.add_all(in_order(other)?)
    }

    "unionSet:" => fn union_set(&self, other: Option<&NSSet>) -> Result<()> {
        self.add_all(members_or_none(other)?)
    }

    "insertObject:atIndex:" => fn insert(&self, object: &Object, index: usize) -> Result<()> {
        self.contents()?.insert(index, object.retain()).map(drop)
    }

    "insertObjects:atIndexes:" =>
    fn insert_all(&self, objects: Option<&NSArray>, indexes: &NSIndexSet) -> Result<()> {
        for (index, object) in paired(indexes, objects)? {
            self.contents()?.insert(index, object)?;
        }
        Ok(())
    }

    "replaceObjectAtIndex:withObject:" =>
    fn replace(&self, index: usize, object: &Object) -> Result<()> {
        self.replace_one(index, object)
    }

    "replaceObjectsAtIndexes:withObjects:" =>
    fn replace_all(&self, indexes: &NSIndexSet, objects: Option<&NSArray>) -> Result<()> {
        paired(indexes, objects)?.try_for_each(|(index, object)| self.replace_one(index, &object))
    }

    "replaceObjectsInRange:withObjects:count:" =>
    fn replace_range(&self, range: NSRange, objects: *const Id, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        self.contents()?.replace(range, unsafe { objects_at(objects, count) }?)
    }

    "setObject:atIndex:" => fn set_at(&self, object: &Object, index: usize) -> Result<()> {
        self.put(index, object)
    }

    "setObject:atIndexedSubscript:" =>
    fn subscript(&self, object: &Object, index: usize) -> Result<()> {
        self.put(index, object)
    }

    "moveObjectsAtIndexes:toIndex:" =>
    fn move_to(&self, indexes: &NSIndexSet, index: usize) -> Result<()> {
        let (contents, positions) = (self.contents()?, positions(indexes)?);
        let moved = positions
            .iter()
            .map(|&at| array::at(&contents.order, at))
            .collect::<Result<Vec<_>>>()?;
        let left = array::count(&contents.order)? - moved.len();
        if index > left {
            return Err(no_element(index, left));
        }
        self.keep(|at, _| Ok(positions.binary_search(&at).is_err()))?;
        contents.replace((index..index).into(), moved)
    }

    "sortRange:options:usingComparator:" =>
    fn sort_range(&self, range: NSRange, _options: usize, order: &Comparator) -> Result<()> {
        let members = in_order(Some(self))?;
        let part = sorted(members[range.within(members.len())?].into(), by_block(order))?;
        self.contents()?.replace(range, part)
    }
} }

methods! { const REMOVING for NSMutableOrderedSet {
    "removeObjectAtIndex:" => fn remove_at(&self, index: usize) -> Result<()> {
        self.remove_range(NSRange { location: index, length: 1 })
    }

    "removeObjectsInRange:" => fn remove_in(&self, range: NSRange) -> Result<()> {
        self.remove_range(range)
    }

    "removeAllObjects" => fn clear(&self) -> Result<()> { self.keep(|_, _| Ok(false)) }

    "removeObject:" => fn remove(&self, object: Any) -> Result<()> {
        self.contents()?
            .position(object)?
            .map_or(Ok(()), |at| self.remove_range((at..at + 1).into()))
    }

    "removeObjectsAtIndexes:" => fn remove_each(&self, indexes: &NSIndexSet) -> Result<()> {
        let positions = positions(indexes)?;
        if let Some(&last) = positions.last() {
            array::peek(&self.contents()?.order, last)?;
        }
        self.keep(|at, _| Ok(positions.binary_search(&at).is_err()))
    }

    "removeObjectsInArray:" => fn remove_array(&self, other: Option<&NSArray>) -> Result<()> {
        let unwanted = NSOrderedSet::new()?;
        unwanted.add_all(elements_or_none(other)?)?;
        self.keep(|_, member| Ok(!is_in(Some(&unwanted), member)?))
    }

    "minusOrderedSet:" => fn minus(&self, other: Option<&NSOrderedSet>) -> Result<()> {
        self.keep(|_, member| Ok(!is_in(other, member)?))
    }

    "intersectOrderedSet:" => fn intersect(&self, other: Option<&NSOrderedSet>) -> Result<()> {
        self.keep(|_, member| is_in(other, member))
    }

    "minusSet:" => fn minus_set(&self, other: Option<&NSSet>) -> Result<()> {
        self.keep(|_, member| other.map_or(Ok(true), |other| Ok(!has(other, member)?)))
    }

    "intersectSet:" => fn intersect_set(&self, other: Option<&NSSet>) -> Result<()> {
        self.keep(|_, member| other.map_or(Ok(false), |other| has(other, member)))
    }
} }

as_an_array! { const AS_AN_ARRAY for NSMutableOrderedSet {
    "exchangeObjectAtIndex:withObjectAtIndex:" (first: usize, second: usize) -> ();
    "sortUsingComparator:" (order: &Comparator) -> ();
    "sortWithOptions:usingComparator:" (options: usize, order: &Comparator) -> ();
    "sortUsingDescriptors:" (descriptors: Any) -> ();
} }

impl NSMutableOrderedSet {
    fn remove_range(&self, range: NSRange) -> Result<()> {
        self.contents()?.replace(range, Vec::new())
    }

    fn keep(&self, test: impl Fn(usize, &Object) -> Result<bool>) -> Result<()> {
        let (members, mut kept) = (in_order(Some(self))?, Vec::new());
        for (position, member) in members.iter().enumerate() {
            kept.extend(test(position, member)?.then(|| member.clone()));
        }
        self.contents()?.replace((0..members.len()).into(), kept)
    }

    /// Nothing changes if the object is a member at another place.
    fn replace_one(&self, index: usize, object: &Object) -> Result<()> {
        let contents = self.contents()?;
        array::peek(&contents.order, index)?;
        if contents.position(Some(object))?.is_some_and(|other| other != index) {
            return Ok(());
        }
        contents.replace((index..index + 1).into(), [object.retain()].into())
    }

    fn put(&self, index: usize, object: &Object) -> Result<()> {
        if index == array::count(&self.contents()?.order)? {
            self.add_all([object.retain()])
        } else {
            self.replace_one(index, object)
        }
    }
}

fn is_in(set: Option<&NSOrderedSet>, object: &Object) -> Result<bool> {
    set.map_or(Ok(false), |set| set.contents()?.has(object))
}

fn positions(indexes: &NSIndexSet) -> Result<Vec<usize>> {
    let ranges = indexes.ranges();
    let mut all = reserve(ranges.iter().map(|range| range.len()).sum())?;
    all.extend(ranges.iter().flatten());
    Ok(all)
}

fn paired(
    indexes: &NSIndexSet,
    objects: Option<&NSArray>,
) -> Result<impl Iterator<Item = (usize, Owned)>> {
    let (positions, objects) = (positions(indexes)?, elements_or_none(objects)?);
    if positions.len() != objects.len() {
        return Err(invalid("the count of objects differs from the count of indexes"));
    }
    Ok(positions.into_iter().zip(objects))
}
