//! `NSMutableArray`. What leaves an array is released only once the array is whole again.

use super::array::{Elements, NSArray, at, count, element, elements, elements_or_none, primitives};
use super::contents;
use super::equality::equal;
use super::hashed::Hashed;
use super::index_set::NSIndexSet;
use super::sorting::SORTING;
use crate::define::*;

class! {
    pub abstract struct NSMutableArray: NSArray {
        include: [CONSTRUCTORS, ADDING, REMOVING, SORTING],
    }
}

class! {
    pub struct __NSArrayM: NSMutableArray {
        ivars: Elements = Storage::default(),
        include: [PRIMITIVES, CHANGING_PRIMITIVES],
    }
}

primitives!(__NSArrayM);

methods! { const CHANGING_PRIMITIVES for __NSArrayM {
    "addObject:" => fn add(&self, object: Any) -> Result<()> {
        let Some(object) = object.map(Object::retain) else {
            // As on a Mac, it is this method that refuses nil, unless it has been swizzled.
            return self.insert(None, count(self)?);
        };
        self.ivars().write(|all| all.push_back(object));
        Ok(())
    }

    "insertObject:atIndex:" => fn insert(&self, object: &Object, index: usize) -> Result<()> {
        let object = object.retain();
        self.check(index, 0)?;
        self.ivars().write(|all| all.insert(index, object));
        Ok(())
    }

    "removeObjectAtIndex:" => fn remove(&self, index: usize) -> Result<()> {
        self.check(index, 1)?;
        drop(self.ivars().write(|all| all.remove(index)));
        Ok(())
    }

    "replaceObjectAtIndex:withObject:" =>
    fn replace(&self, index: usize, object: &Object) -> Result<()> {
        let object = object.retain();
        self.check(index, 1)?;
        drop(self.ivars().write(|all| core::mem::replace(&mut all[index], object)));
        Ok(())
    }
} }

impl __NSArrayM {
    /// That there are `needed` elements from `index` on.
    #[inline]
    fn check(&self, index: usize, needed: usize) -> Result<()> {
        let count = self.ivars().read(|all| all.len());
        if index.saturating_add(needed) <= count { Ok(()) } else { Err(no_element(index, count)) }
    }
}

methods! { const CONSTRUCTORS for NSMutableArray {
    "initWithCapacity:" / "arrayWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }
} }

methods! { const ADDING for NSMutableArray {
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
        let (objects, ranges, old) =
            (elements_or_none(objects)?, indexes.ranges(), elements(self)?);
        if objects.len() != ranges.count() {
            return Err(invalid("the counts of objects and of indexes differ"));
        }
        let (old_count, new_count) = (old.len(), old.len() + objects.len());
        if let Some(beyond) = ranges.at_least(new_count) {
            return Err(no_element(beyond, new_count));
        }
        let mut sources = [old.into_iter(), objects.into_iter()];
        let merged =
            (0..new_count).filter_map(|index| sources[usize::from(ranges.contains(index))].next());
        splice(self, 0..old_count, merged.collect())
    }

    "setArray:" => fn set_all(&self, other: Option<&NSArray>) -> Result<()> {
        splice(self, 0..count(self)?, elements_or_none(other)?)
    }

    "replaceObjectsInRange:withObjectsFromArray:" =>
    fn replace_range(&self, range: NSRange, other: Option<&NSArray>) -> Result<()> {
        splice(self, checked(self, range)?, elements_or_none(other)?)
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
        splice(self, checked(self, range)?, Vec::new())
    }

    "removeObject:" => fn remove_equal(&self, object: Any) -> Result<()> {
        let Some(object) = object.map(Object::retain) else { return Ok(()) };
        remove_where(self, |element, _| equal(&object, element))
    }

    "removeObjectIdenticalTo:" => fn remove_same(&self, object: Id) -> Result<()> {
        remove_where(self, |element, _| Ok(element.as_ptr() == object))
    }

    "removeObjectsInArray:" => fn remove_all(&self, other: Option<&NSArray>) -> Result<()> {
        /// Up to this many are compared one by one, which suits a class that has no `hash` too.
        const FEW: usize = 32;
        let unwanted = elements_or_none(other)?;
        if unwanted.len() <= FEW {
            return remove_where(self, |element, _| {
                unwanted.iter().try_fold(false, |found, it| Ok(found || equal(it, element)?))
            });
        }
        let lookup = Hashed::default();
        unwanted
            .iter()
            .try_for_each(|it| lookup.insert(it, (), |it| Ok(it.retain()), |_, ()| ()))?;
        remove_where(self, |element, _| Ok(lookup.position(element)?.is_some()))
    }

    "removeObjectsAtIndexes:" => fn remove_indexes(&self, indexes: &NSIndexSet) -> Result<()> {
        let (ranges, count) = (indexes.ranges(), count(self)?);
        match ranges.at_least(count) {
            Some(beyond) => Err(no_element(beyond, count)),
            None => remove_where(self, |_, index| Ok(ranges.contains(index))),
        }
    }
} }

fn checked(array: &Object, range: NSRange) -> Result<Range<usize>> {
    range.within(count(array)?)
}

/// Asks about every element before it removes any, so an exception leaves the array as it was.
fn remove_where(array: &Object, unwanted: impl Fn(&Object, usize) -> Result<bool>) -> Result<()> {
    let (all, mut kept) = (elements(array)?, Vec::new());
    for (index, element) in all.iter().enumerate() {
        if !unwanted(element, index)? {
            kept.push(element.clone());
        }
    }
    if kept.len() == all.len() { Ok(()) } else { replace_all(array, all.len(), kept) }
}

/// Installs what was worked out from the array's `old_count` elements, unless those have changed.
pub fn replace_all(array: &Object, old_count: usize, new: Vec<Owned>) -> Result<()> {
    if count(array)? == old_count { splice(array, 0..old_count, new) } else { Err(mutated(array)) }
}

pub fn splice(array: &Object, range: Range<usize>, new: Vec<Owned>) -> Result<()> {
    let Some(storage) = contents!(array, __NSArrayM) else {
        range
            .clone()
            .rev()
            .try_for_each(|index| array.treat_as::<NSMutableArray>().remove_at(index))?;
        return (range.start..).zip(&new).try_for_each(|(index, it)| {
            array.treat_as::<NSMutableArray>().insert(Some(it), index)
        });
    };
    let range = checked(array, range.into())?;
    let removed: Vec<Owned> = storage.write(|all| {
        let removed = all.drain(range.clone()).collect();
        if !new.is_empty() {
            let tail = all.split_off(range.start);
            all.extend(new.into_iter().chain(tail));
        }
        removed
    });
    drop(removed);
    Ok(())
}
