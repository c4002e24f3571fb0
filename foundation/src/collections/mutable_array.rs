//! `NSMutableArray`. What leaves an array is released only once the array is whole again.

use super::array::{NSArray, at, count, elements, elements_or_none, mutable, peek, primitives};
use super::contents;
use super::elements::Elements;
use super::equality::equal;
use super::index_set::NSIndexSet;
use super::set::distinct;
use super::sorting::SORTING;
use crate::define::cluster::Maker;
use crate::define::*;

class! {
    pub abstract struct NSMutableArray: NSArray {
        include: [ADDING, REMOVING, SORTING],
    }
}

class! {
    pub struct __NSArrayM: NSMutableArray {
        ivars: Elements = Elements::default(),
        include: [PRIMITIVES, CHANGING],
    }
}

primitives!(__NSArrayM);

methods! { const CHANGING for __NSArrayM {
    // As on a Mac, a replacement of the next method sees what this one adds, nil included.
    "addObject:" => fn add(&self, object: Any) -> Result<()> {
        let elements = self.ivars();
        match object {
            Some(object)
                if exactly::<Self>(self).is_some()
                    && unchanged!(CHANGING["insertObject:atIndex:"] in __NSArrayM) =>
            {
                elements.try_push(object.retain()).or_else(|it| elements.insert(elements.len(), it))
            }
            _ => self.insert(object, elements.len()),
        }
    }

    "insertObject:atIndex:" => fn insert(&self, object: &Object, index: usize) -> Result<()> {
        self.ivars().insert(index, object.retain())
    }

    "removeObjectAtIndex:" => fn remove(&self, index: usize) -> Result<()> {
        self.ivars().remove(index).map(drop)
    }

    "replaceObjectAtIndex:withObject:" =>
    fn replace(&self, index: usize, object: &Object) -> Result<()> {
        self.ivars().replace(index, object.retain()).map(drop)
    }

    "exchangeObjectAtIndex:withObjectAtIndex:" =>
    fn exchange(&self, first: usize, second: usize) -> Result<()> {
        self.ivars().swap(first, second)
    }
} }

methods! { const ADDING for NSMutableArray {
    "initWithCapacity:" =>
    pub init init_with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }

    "arrayWithCapacity:" => fn with_capacity(class, hint: usize) -> Result<Option<Owned>> {
        if class == NSMutableArray::class() {
            return mutable(Vec::with_capacity(hint.min(super::MOST_HINTED))).map(Some);
        }
        Maker::from(class).init(|allocated: &NSMutableArray| allocated.init_with_capacity(hint))
    }

    "insertObject:atIndex:" => pub fn insert(&self, _object: Any, _index: usize) -> Result<()> {
        Err(is_abstract())
    }

    "replaceObjectAtIndex:withObject:" =>
    pub fn replace_at(&self, _index: usize, _object: &Object) -> Result<()> {
        Err(is_abstract())
    }

    "addObject:" => pub fn add(&self, object: Any) -> Result<()> {
        self.insert(object, count(self)?)
    }

    "setObject:atIndexedSubscript:" => fn set(&self, object: &Object, index: usize) -> Result<()> {
        if index == count(self)? { self.add(Some(object)) } else { self.replace_at(index, object) }
    }

    "addObjectsFromArray:" => fn add_all(&self, other: Option<&NSArray>) -> Result<()> {
        let (added, end) = (elements_or_none(other)?, count(self)?);
        splice(self, end..end, added)
    }

    "insertObjects:atIndexes:" =>
    fn insert_all(&self, objects: Option<&NSArray>, indexes: &NSIndexSet) -> Result<()> {
        let (objects, ranges) = (elements_or_none(objects)?, indexes.ranges());
        let new_count = count(self)? + objects.len();
        check_indexes(indexes, Some(objects.len()), new_count)?;
        let (Some(first), Some(last)) = (ranges.at_least(0), ranges.at_most(new_count)) else {
            return Ok(());
        };
        if contents!(self, __NSArrayM).is_none() {
            return ranges
                .iter()
                .flatten()
                .zip(&objects)
                .try_for_each(|(index, it)| self.insert(Some(it), index));
        }
        // Only what lies between the first index and the last is put together afresh.
        let between = first..last + 1 - objects.len();
        let (mut old, mut new, mut merged) = (between.clone(), objects.into_iter(), Vec::new());
        for range in ranges.iter() {
            for index in old.by_ref().take(range.start - first - merged.len()) {
                merged.push(at(self, index)?);
            }
            merged.extend(new.by_ref().take(range.len()));
        }
        splice(self, between, merged)
    }

    "replaceObjectsAtIndexes:withObjects:" =>
    fn replace_each(&self, indexes: &NSIndexSet, objects: Option<&NSArray>) -> Result<()> {
        let objects = elements_or_none(objects)?;
        check_indexes(indexes, Some(objects.len()), count(self)?)?;
        indexes
            .ranges()
            .iter()
            .flatten()
            .zip(&objects)
            .try_for_each(|(index, it)| self.replace_at(index, it))
    }

    "setArray:" => fn set_all(&self, other: Option<&NSArray>) -> Result<()> {
        splice(self, 0..count(self)?, elements_or_none(other)?)
    }

    "replaceObjectsInRange:withObjectsFromArray:" =>
    fn replace_range(&self, range: NSRange, other: Option<&NSArray>) -> Result<()> {
        splice(self, range.within(count(self)?)?, elements_or_none(other)?)
    }

    "exchangeObjectAtIndex:withObjectAtIndex:" =>
    fn exchange(&self, first: usize, second: usize) -> Result<()> {
        let (was_first, was_second) = (at(self, first)?, at(self, second)?);
        self.replace_at(first, &was_second)?;
        self.replace_at(second, &was_first)
    }
} }

methods! { const REMOVING for NSMutableArray {
    "removeObjectAtIndex:" => pub fn remove_at(&self, _index: usize) -> Result<()> {
        Err(is_abstract())
    }

    "removeLastObject" => fn remove_last(&self) -> Result<()> {
        count(self)?.checked_sub(1).map_or(Ok(()), |last| self.remove_at(last))
    }

    "removeAllObjects" => fn clear(&self) -> Result<()> {
        splice(self, 0..count(self)?, Vec::new())
    }

    "removeObjectsInRange:" => fn remove_range(&self, range: NSRange) -> Result<()> {
        splice(self, range.within(count(self)?)?, Vec::new())
    }

    "removeObject:" => fn remove_equal(&self, object: Any) -> Result<()> {
        remove_equal(self, object, 0..count(self)?)
    }

    "removeObject:inRange:" =>
    fn remove_equal_in(&self, object: Any, range: NSRange) -> Result<()> {
        remove_equal(self, object, range.within(count(self)?)?)
    }

    "removeObjectIdenticalTo:" => fn remove_same(&self, object: Any) -> Result<()> {
        remove_where(self, 0..count(self)?, |index| Ok(peek(self, index)? == id_of(object)))
    }

    "removeObjectsInArray:" => fn remove_all(&self, other: Option<&NSArray>) -> Result<()> {
        /// Up to this many are compared one by one, which suits a class that has no `hash` too.
        const FEW: usize = 32;
        let unwanted = elements_or_none(other)?;
        let lookup = (unwanted.len() > FEW).then(|| distinct(&unwanted)).transpose()?;
        remove_where(self, 0..count(self)?, |index| match (&lookup, at(self, index)?) {
            (Some(lookup), element) => Ok(lookup.position(&element)?.is_some()),
            (None, element) => {
                unwanted.iter().try_fold(false, |found, it| Ok(found || equal(it, &element)?))
            }
        })
    }

    "removeObjectsAtIndexes:" => fn remove_indexes(&self, indexes: &NSIndexSet) -> Result<()> {
        check_indexes(indexes, None, count(self)?)?;
        remove_ranges(self, &Vec::from_iter(indexes.ranges().iter()))
    }
} }

/// That there is an index for each of so many objects, and that all are below `limit`.
fn check_indexes(indexes: &NSIndexSet, objects: Option<usize>, limit: usize) -> Result<()> {
    let ranges = indexes.ranges();
    if objects.is_some_and(|count| count != ranges.count()) {
        return Err(invalid("the counts of objects and of indexes differ"));
    }
    ranges.at_least(limit).map_or(Ok(()), |beyond| Err(no_element(beyond, limit)))
}

fn remove_equal(array: &NSMutableArray, object: Any, range: Range<usize>) -> Result<()> {
    let Some(object) = object.map(Object::retain) else { return Ok(()) };
    match contents!(array, __NSArrayM) {
        Some(elements) => remove_where(array, range, |index| elements.equals_at(index, &object)),
        None => remove_where(array, range, |index| equal(&object, &*at(array, index)?)),
    }
}

/// Asks about every element before it removes any, so an exception leaves the array as it was.
fn remove_where(
    array: &NSMutableArray,
    range: Range<usize>,
    is_unwanted: impl Fn(usize) -> Result<bool>,
) -> Result<()> {
    let (old_count, mut ranges) = (count(array)?, Vec::<Range<usize>>::new());
    for index in range {
        if is_unwanted(index)? {
            let start = ranges.pop_if(|last| last.end == index).map_or(index, |last| last.start);
            ranges.push(start..index + 1);
        }
    }
    if count(array)? == old_count { remove_ranges(array, &ranges) } else { Err(mutated(array)) }
}

fn remove_ranges(array: &NSMutableArray, ranges: &[Range<usize>]) -> Result<()> {
    match contents!(array, __NSArrayM) {
        Some(elements) => elements.remove_ranges(ranges).map(drop),
        None => ranges.iter().cloned().flatten().rev().try_for_each(|index| array.remove_at(index)),
    }
}

/// Installs what `reorder` makes of the elements, unless the array's length changes meanwhile.
pub fn reorder(
    array: &NSMutableArray,
    reorder: impl FnOnce(Vec<Owned>) -> Result<Vec<Owned>>,
) -> Result<()> {
    let in_order = reorder(elements(array)?)?;
    if count(array)? == in_order.len() {
        splice(array, 0..in_order.len(), in_order)
    } else {
        Err(mutated(array))
    }
}

/// A program's subclass has its elements replaced as far as they go, so a view need not resize.
pub fn splice(array: &NSMutableArray, range: Range<usize>, new: Vec<Owned>) -> Result<()> {
    if let Some(elements) = contents!(array, __NSArrayM) {
        return elements.splice(range, new).map(drop);
    }
    let (replacing, adding) = new.split_at(new.len().min(range.len()));
    let rest = range.start + replacing.len()..range.end;
    (range.start..).zip(replacing).try_for_each(|(index, it)| array.replace_at(index, it))?;
    (rest.start..).zip(adding).try_for_each(|(index, it)| array.insert(Some(it), index))?;
    rest.rev().try_for_each(|index| array.remove_at(index))
}
