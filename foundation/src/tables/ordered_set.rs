//! `NSOrderedSet`: an array of its members, and a table that finds them.
#![allow(unsafe_code)]

use core::cell::OnceCell;

use super::entries::Entries;
use super::functions::{Functions, Item};
use super::mutable_ordered_set::NSMutableOrderedSet;
use super::pointer_functions::objects;
use crate::collections::array::{self, NSArray, Visitor, array, elements, elements_or_none};
use crate::collections::enumerator::EnumerationState;
use crate::collections::mutable_array::splice;
use crate::collections::set::{NSSet, members_or_none, set};
use crate::collections::sorting::Comparator;
use crate::define::*;

pub struct Contents {
    /// An `NSMutableArray`.
    pub order: Owned,
    /// The position at which each member was put. It may have moved since.
    index: Entries,
}

class! {
    pub struct NSOrderedSet: NSObject {
        ivars: OnceCell<Contents> = OnceCell::new(),
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, READING, AS_AN_ARRAY],
    }
}

methods! { const CONSTRUCTORS for NSOrderedSet {
    "init" / "orderedSet" => init empty(&self) -> Result<()> { self.add_all(Vec::new()) }

    "initWithObject:" / "orderedSetWithObject:" =>
    init with_object(&self, object: &Object) -> Result<()> {
        self.add_all([object.retain()])
    }

    "initWithObjects:count:" / "orderedSetWithObjects:count:" =>
    init with_objects(&self, objects: *const Id, count: usize) -> Result<()> {
        // SAFETY: the sender counted them.
        self.add_all(unsafe { objects_at(objects, count) }?)
    }

    "initWithObjects:" => variadic init with_list(&self, objects: Objects) -> Result<()> {
        self.add_all(objects.map(Object::retain))
    }

    "orderedSetWithObjects:" =>
    variadic fn with_list(class, objects: Objects) -> Result<Option<Owned>> {
        let (objects, allocated) =
            (array(objects.map(Object::retain).collect())?, class.as_object().alloc()?);
        // SAFETY: the initialiser is defined below with this argument.
        unsafe { send!(allocated.as_deref(), "initWithArray:", &*objects) }
    }

    "initWithArray:" / "orderedSetWithArray:" =>
    init with_array(&self, other: Option<&NSArray>) -> Result<()> {
        self.add_all(elements_or_none(other)?)
    }

    "initWithArray:copyItems:" =>
    init copying_array(&self, other: Option<&NSArray>, copies: bool) -> Result<()> {
        self.add_part(elements_or_none(other)?, None, copies)
    }

    "initWithArray:range:copyItems:" / "orderedSetWithArray:range:copyItems:" =>
    init with_subarray(&self, other: Option<&NSArray>, range: NSRange, copies: bool) -> Result<()> {
        self.add_part(elements_or_none(other)?, Some(range), copies)
    }

    "initWithOrderedSet:" / "orderedSetWithOrderedSet:" =>
    init with_ordered_set(&self, other: Option<&NSOrderedSet>) -> Result<()> {
        self.add_all(in_order(other)?)
    }

    "initWithOrderedSet:copyItems:" =>
    init copying_ordered_set(&self, other: Option<&NSOrderedSet>, copies: bool) -> Result<()> {
        self.add_part(in_order(other)?, None, copies)
    }

    "initWithOrderedSet:range:copyItems:" / "orderedSetWithOrderedSet:range:copyItems:" =>
    init with_subset(
        &self,
        other: Option<&NSOrderedSet>,
        range: NSRange,
        copies: bool,
    ) -> Result<()> {
        self.add_part(in_order(other)?, Some(range), copies)
    }

    "initWithSet:" / "orderedSetWithSet:" =>
    init with_set(&self, other: Option<&NSSet>) -> Result<()> {
        self.add_all(members_or_none(other)?)
    }

    "initWithSet:copyItems:" / "orderedSetWithSet:copyItems:" =>
    init copying_set(&self, other: Option<&NSSet>, copies: bool) -> Result<()> {
        self.add_part(members_or_none(other)?, None, copies)
    }
} }

methods! { const READING for NSOrderedSet {
    "containsObject:" => fn contains(&self, object: Any) -> Result<bool> {
        object.map_or(Ok(false), |object| self.contents()?.has(object))
    }

    "indexOfObject:" => fn index_of(&self, object: Any) -> Result<usize> {
        Ok(self.contents()?.position(object)?.unwrap_or(NOT_FOUND))
    }

    "array" => fn as_array(&self) -> Result<Owned> {
        __NSOrderedSetArrayProxy::with_ivars(Some(self.contents()?.order.clone()))
            .map(Strong::into_object)
    }

    "set" => fn as_set(&self) -> Result<Owned> {
        __NSOrderedSetSetProxy::with_ivars(Some(self.retain())).map(Strong::into_object)
    }

    "reversedOrderedSet" => fn reversed(&self) -> Result<Owned> {
        ordered_set(in_order(Some(self))?.into_iter().rev().collect())
    }

    "isSubsetOfOrderedSet:" => fn is_subset(&self, other: Option<&NSOrderedSet>) -> Result<bool> {
        Ok(self.count_among(in_order(other)?)? == array::count(&self.contents()?.order)?)
    }

    "isSubsetOfSet:" => fn is_subset_of_set(&self, other: Option<&NSSet>) -> Result<bool> {
        Ok(self.count_among(members_or_none(other)?)? == array::count(&self.contents()?.order)?)
    }

    "intersectsOrderedSet:" => fn intersects(&self, other: Option<&NSOrderedSet>) -> Result<bool> {
        Ok(self.count_among(in_order(other)?)? > 0)
    }

    "intersectsSet:" => fn intersects_set(&self, other: Option<&NSSet>) -> Result<bool> {
        Ok(self.count_among(members_or_none(other)?)? > 0)
    }

    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { self.equals(other) }

    "isEqualToOrderedSet:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        self.equals(other)
    }

    // A set prints its members in the order that they came in.
    "description" => fn description(&self) -> Result<Option<Owned>> {
        check_depth(self)?;
        set(in_order(Some(self))?)?.description()
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if self.class() == Self::class() {
            Ok(self.owned())
        } else {
            ordered_set(in_order(Some(self))?)
        }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        let copy = NSMutableOrderedSet::new()?;
        copy.add_all(in_order(Some(self))?).map(|()| copy.into_object())
    }

    "valueForKey:" => fn values(&self, key: Any) -> Result<Option<Owned>> {
        // SAFETY: an array's method of this name takes a string, and returns an object.
        let values: Option<Owned> =
            unsafe { send!(&*self.contents()?.order, "valueForKey:", key) }?;
        match values {
            Some(values) if values.is_kind_of(NSArray::class()) => {
                let found = elements(&values)?
                    .into_iter()
                    .filter(|it| **it != *crate::values::null::null());
                ordered_set(found.collect()).map(Some)
            }
            other => Ok(other),
        }
    }
} }

/// Methods that pass their message on to the array of members.
macro_rules! as_an_array {
    (const $list:ident for $class:ident {
        $($selector:literal ($($argument:ident: $type:ty),*) -> $result:ty;)*
    }) => {
        methods! { const $list for $class {$(
            $selector => fn pass_on(&self $(, $argument: $type)*) -> Result<$result> {
                let order = &*self.contents()?.order;
                // SAFETY: an array's method of this name has these types.
                unsafe { send!(order, $selector $(, Parameter::pass($argument))*) }
            }
        )*} }
    };
}
pub(super) use as_an_array;

as_an_array! { const AS_AN_ARRAY for NSOrderedSet {
    "count" () -> usize;
    "hash" () -> usize;
    "firstObject" () -> Id;
    "lastObject" () -> Id;
    "objectAtIndex:" (index: usize) -> Id;
    "objectAtIndexedSubscript:" (index: usize) -> Id;
    "objectsAtIndexes:" (indexes: Any) -> Option<Owned>;
    "getObjects:range:" (buffer: *mut Id, range: NSRange) -> ();
    "objectEnumerator" () -> Option<Owned>;
    "reverseObjectEnumerator" () -> Option<Owned>;
    "countByEnumeratingWithState:objects:count:"
        (state: *mut EnumerationState, buffer: *mut Id, capacity: usize) -> usize;
    "enumerateObjectsUsingBlock:" (block: &Visitor) -> ();
    "enumerateObjectsWithOptions:usingBlock:" (options: usize, block: &Visitor) -> ();
    "indexOfObjectPassingTest:" (test: &Visitor<bool>) -> usize;
    "indexesOfObjectsPassingTest:" (test: &Visitor<bool>) -> Option<Owned>;
    "indexOfObject:inSortedRange:options:usingComparator:"
        (object: Any, range: NSRange, options: usize, order: &Comparator) -> usize;
    "sortedArrayUsingComparator:" (order: &Comparator) -> Option<Owned>;
    "sortedArrayWithOptions:usingComparator:" (options: usize, order: &Comparator) -> Option<Owned>;
    "sortedArrayUsingDescriptors:" (descriptors: Any) -> Option<Owned>;
    "setValue:forKey:" (value: Any, key: Any) -> ();
} }

class! {
    /// Shows the members as they are now, and cannot change them.
    pub struct __NSOrderedSetArrayProxy: NSArray {
        ivars: Option<Owned> = None,
        include: [PROXY],
    }
}

methods! { const PROXY for __NSOrderedSetArrayProxy {
    "count" => fn count(&self) -> Result<usize> {
        self.ivars().as_deref().map_or(Ok(0), array::count)
    }

    "objectAtIndex:" => fn at(&self, index: usize) -> Result<Id> {
        array::peek(self.ivars().as_deref().ok_or_else(is_abstract)?, index)
    }
} }

class! {
    /// The same, as a set.
    pub struct __NSOrderedSetSetProxy: NSSet {
        ivars: Option<Strong<NSOrderedSet>> = None,
        include: [SET_PROXY],
    }
}

methods! { const SET_PROXY for __NSOrderedSetSetProxy {
    "count" => fn count(&self) -> Result<usize> { array::count(&self.contents()?.order) }

    "member:" => fn member(&self, object: Any) -> Result<Id> {
        object.map_or(Ok(NIL), |object| self.contents()?.member(object))
    }

    "objectEnumerator" => fn enumerator(&self) -> Result<Option<Owned>> {
        // SAFETY: an array's method of this name takes nothing, and returns an object.
        unsafe { send!(&*self.contents()?.order, "objectEnumerator") }
    }
} }

impl __NSOrderedSetSetProxy {
    fn contents(&self) -> Result<&Contents> {
        self.ivars().as_ref().ok_or_else(is_abstract)?.contents()
    }
}

impl NSOrderedSet {
    pub(super) fn contents(&self) -> Result<&Contents> {
        if let Some(contents) = self.ivars().get() {
            return Ok(contents);
        }
        let order = array::mutable(Vec::new())?;
        let index = Entries::new(objects(), Functions::OPAQUE);
        Ok(self.ivars().get_or_init(|| Contents { order, index }))
    }

    pub(super) fn add_all(&self, objects: impl IntoIterator<Item = Owned>) -> Result<()> {
        let contents = self.contents()?;
        objects
            .into_iter()
            .try_for_each(|it| contents.insert(array::count(&contents.order)?, it).map(drop))
    }

    fn add_part(&self, objects: Vec<Owned>, range: Option<NSRange>, copies: bool) -> Result<()> {
        let range = range.map_or(Ok(0..objects.len()), |range| range.within(objects.len()))?;
        let item =
            |it: &Owned| if copies { require(it.copy()?, "the copy") } else { Ok(it.clone()) };
        self.add_all(objects[range].iter().map(item).collect::<Result<Vec<_>>>()?)
    }

    fn count_among(&self, objects: Vec<Owned>) -> Result<usize> {
        objects.iter().map(|object| self.contents()?.has(object).map(usize::from)).sum()
    }

    fn equals(&self, other: Any) -> Result<bool> {
        let Some(other) = other.and_then(Object::downcast::<Self>) else { return Ok(false) };
        self.contents()?.order.is_equal(Some(&other.contents()?.order))
    }
}

impl Contents {
    fn key(object: &Object) -> Item {
        // SAFETY: the index's keys are objects, and each caller has this one until it is done.
        unsafe { Item::new(object.as_ptr()) }
    }

    pub fn has(&self, object: &Object) -> Result<bool> {
        Ok(self.member(object)? != NIL)
    }

    fn member(&self, object: &Object) -> Result<Id> {
        Ok(self.index.get(Self::key(object))?.map_or(NIL, |entry| entry.key.item.id()))
    }

    pub fn position(&self, object: Any) -> Result<Option<usize>> {
        let Some(object) = object else { return Ok(None) };
        let Some(entry) = self.index.get(Self::key(object))? else { return Ok(None) };
        let (count, first_put) = (array::count(&self.order)?, entry.value.item.id() as usize);
        for position in (first_put..count).take(1).chain(0..count) {
            if array::peek(&self.order, position)? == entry.key.item.id() {
                return Ok(Some(position));
            }
        }
        Ok(None)
    }

    /// Says whether it was new.
    pub fn insert(&self, position: usize, object: Owned) -> Result<bool> {
        let count = array::count(&self.order)?;
        if position > count {
            return Err(no_element(position, count));
        }
        if self.has(&object)? {
            return Ok(false);
        }
        // SAFETY: the index's values are only numbers.
        self.index.set(Self::key(&object), unsafe { Item::new(position as Id) })?;
        splice(self.order.treat_as(), position..position, [object].into()).map(|()| true)
    }

    /// Puts those of `objects` that are new in place of a range.
    pub fn replace(&self, range: NSRange, objects: Vec<Owned>) -> Result<()> {
        let range = range.within(array::count(&self.order)?)?;
        for position in range.clone() {
            self.index.remove(Self::key(&*array::at(&self.order, position)?))?;
        }
        splice(self.order.treat_as(), range.clone(), Vec::new())?;
        let insert = |position, object| Ok(position + usize::from(self.insert(position, object)?));
        objects.into_iter().try_fold(range.start, insert).map(drop)
    }
}

/// # Safety
/// There are `count` objects at `objects`.
pub(super) unsafe fn objects_at(objects: *const Id, count: usize) -> Result<Vec<Owned>> {
    // SAFETY: the array is of that length, and each is nil or alive.
    unsafe { c_array(objects, count).iter().map(|&id| require(keep(id), "an object")).collect() }
}

/// Nil has no members.
pub fn in_order(set: Option<&NSOrderedSet>) -> Result<Vec<Owned>> {
    set.map_or(Ok(Vec::new()), |set| elements(&set.contents()?.order))
}

fn ordered_set(objects: Vec<Owned>) -> Result<Owned> {
    let made = NSOrderedSet::new()?;
    made.add_all(objects).map(|()| made.into_object())
}
