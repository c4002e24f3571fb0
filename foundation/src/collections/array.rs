//! `NSArray`.
#![allow(unsafe_code)]

use alloc::collections::VecDeque;

use super::array_search::SEARCHING;
use super::empty::__NSArray0;
use super::enumerator::{self, EnumerationState};
use super::equality::equal;
use super::index_set::NSIndexSet;
use super::mutable_array::{self, __NSArrayM, NSMutableArray};
use super::sorting::SORTED;
use super::{contents, copy_if, description, from_c_array, perform_on_each, to_c_array};
use crate::define::cluster::Kind;
use crate::define::*;
use crate::text::concrete::{chars_or_empty, string};
use crate::text::formatting::push_description;
use crate::text::string::NSString;

/// A ring, so that an array is as quick a queue as it is a stack.
pub type Elements = Storage<VecDeque<Owned>>;
pub type Visitor<R = ()> = Block<(Id, usize, Stop), R>;

class! {
    pub abstract struct NSArray: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, READING, ENUMERATING, SEARCHING, SORTED],
    }
}

/// Programs swizzle these on one private class at a time, so each has its own.
macro_rules! primitives {
    ($class:ident) => {
        methods! { const PRIMITIVES for $class {
            "count" => fn count(&self) -> usize { self.ivars().read(|elements| elements.len()) }

            "objectAtIndex:" => fn at(&self, index: usize) -> Result<Id> {
                element(self.ivars(), index)
            }

            "objectAtIndexedSubscript:" => fn subscript(&self, index: usize) -> Result<Id> {
                element(self.ivars(), index)
            }
        } }
    };
}
pub(super) use primitives;

class! {
    pub struct __NSArrayI: NSArray {
        ivars: Elements = Storage::default(),
        include: [PRIMITIVES],
    }
}

primitives!(__NSArrayI);

methods! { const CONSTRUCTORS for NSArray {
    "init" / "array" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self) {
            Kind::Subclass => Ok(Some(self.owned())),
            _ => holding(self, Vec::new()),
        }
    }

    "initWithObjects:count:" / "arrayWithObjects:count:" =>
    pub unsafe init init_with_objects(
        &self,
        objects: *const Id,
        count: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let objects = unsafe { from_c_array(objects, count) }?;
        match kind(self) {
            Kind::Subclass if self.is_kind_of(NSMutableArray::class()) => {
                let Some(made) = self.init()? else { return Ok(None) };
                mutable_array::splice(&made, 0..0, objects).map(|()| Some(made))
            }
            Kind::Subclass => Err(is_abstract()),
            _ => holding(self, objects),
        }
    }

    "initWithObject:" / "arrayWithObject:" =>
    init with_object(&self, object: Any) -> Result<Option<Owned>> {
        // SAFETY: each array is the one argument, which its sender keeps alive.
        unsafe { self.init_with_objects(&id_of(object), 1) }
    }

    "initWithObjects:" =>
    variadic init with_list(&self, objects: Objects) -> Result<Option<Owned>> {
        holding(self, objects.map(Object::retain).collect())
    }

    "arrayWithObjects:" => variadic fn with_list(class, objects: Objects) -> Result<Option<Owned>> {
        let Some(allocated) = class.as_object().alloc()? else { return Ok(None) };
        holding(&allocated, objects.map(Object::retain).collect())
    }

    "initWithArray:" / "arrayWithArray:" =>
    init with_array(&self, other: Option<&NSArray>) -> Result<Option<Owned>> {
        holding(self, elements_or_none(other)?)
    }
} }

methods! { const READING for NSArray {
    "initWithArray:copyItems:" =>
    init copying(&self, other: Option<&NSArray>, copies: bool) -> Result<Option<Owned>> {
        let items = elements_or_none(other)?.into_iter().map(|item| copy_if(copies, item));
        holding(self, items.collect::<Result<_>>()?)
    }

    "count" => pub fn count(&self) -> Result<usize> { Err(is_abstract()) }

    "objectAtIndex:" => pub fn object_at(&self, _index: usize) -> Result<Id> { Err(is_abstract()) }

    "objectAtIndexedSubscript:" => fn subscript(&self, index: usize) -> Result<Id> {
        peek(self, index)
    }

    "firstObject" => fn first(&self) -> Result<Id> {
        if count(self)? == 0 { Ok(NIL) } else { peek(self, 0) }
    }

    "lastObject" => fn last(&self) -> Result<Id> {
        count(self)?.checked_sub(1).map_or(Ok(NIL), |last| peek(self, last))
    }

    "objectsAtIndexes:" => fn at_indexes(&self, indexes: &NSIndexSet) -> Result<Owned> {
        let ranges = indexes.ranges();
        array(ranges.iter().flatten().map(|index| at(self, index)).collect::<Result<_>>()?)
    }

    "getObjects:range:" => fn get_objects(&self, buffer: *mut Id, range: NSRange) -> Result<()> {
        let range = range.within(count(self)?)?;
        let objects = range.map(|index| peek(self, index)).collect::<Result<Vec<_>>>()?;
        // SAFETY: the sender made room for the range.
        unsafe { copy_out(&objects, buffer) };
        Ok(())
    }

    "subarrayWithRange:" => fn subarray(&self, range: NSRange) -> Result<Owned> {
        let range = range.within(count(self)?)?;
        array(range.map(|index| at(self, index)).collect::<Result<_>>()?)
    }

    "arrayByAddingObject:" => fn adding(&self, object: &Object) -> Result<Owned> {
        array(elements(self)?.into_iter().chain([object.retain()]).collect())
    }

    "arrayByAddingObjectsFromArray:" =>
    fn adding_all(&self, other: Option<&NSArray>) -> Result<Owned> {
        array(elements(self)?.into_iter().chain(elements_or_none(other)?).collect())
    }

    "componentsJoinedByString:" => fn join(&self, separator: Option<&NSString>) -> Result<Owned> {
        let (mut out, separator) = (Vec::new(), chars_or_empty(separator)?);
        for (index, element) in elements(self)?.iter().enumerate() {
            out.extend_from_slice(if index == 0 { &[] } else { &separator });
            push_description(&mut out, Some(element))?;
        }
        string(out)
    }

    "hash" => fn hash(&self) -> Result<usize> { count(self) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { has_same_elements(self, other) }

    "isEqualToArray:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        has_same_elements(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { description::describe(self) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if self.class() == __NSArrayI::class() { Ok(self.owned()) } else { array(elements(self)?) }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        mutable(elements(self)?)
    }
} }

methods! { const ENUMERATING for NSArray {
    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: *mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        use enumerator::fill;
        // SAFETY: the arguments are a `for in` loop's.
        unsafe {
            match storage(self) {
                Some(storage) => storage.read(|all| {
                    let object_at = |index: usize| Ok(all[index].as_ptr());
                    fill(state, buffer, capacity, Some(storage.mutations()), all.len(), object_at)
                }),
                None => fill(state, buffer, capacity, None, count(self)?, |at| peek(self, at)),
            }
        }
    }

    "objectEnumerator" => fn forwards(&self) -> Result<Owned> {
        enumerator::over(self, mutation_count, |array, index| {
            if index < count(array)? { peek(array, index) } else { Ok(NIL) }
        })
    }

    // As on a Mac, a program may remove each element as it reaches it.
    "reverseObjectEnumerator" => fn backwards(&self) -> Result<Owned> {
        let count = count(self)?;
        enumerator::over(
            self,
            |_| 0,
            move |array, step| {
                count.checked_sub(step + 1).map_or(Ok(NIL), |index| peek(array, index))
            },
        )
    }

    "enumerateObjectsUsingBlock:" => fn each(&self, block: &Visitor) -> Result<()> {
        visit(self, |element, index, stop| block.call((element, index, stop)))
    }

    "enumerateObjectsWithOptions:usingBlock:" =>
    fn each_with(&self, options: usize, block: &Visitor) -> Result<()> {
        const REVERSE: usize = 2;
        if options & REVERSE == 0 {
            return visit(self, |element, index, stop| block.call((element, index, stop)));
        }
        for index in (0..count(self)?).rev() {
            if stops(|stop| block.call((at(self, index)?.as_ptr(), index, stop)))? {
                break;
            }
        }
        Ok(())
    }

    "makeObjectsPerformSelector:" => fn perform(&self, selector: Sel) -> Result<()> {
        perform_on_each(&elements(self)?, selector, None)
    }

    "makeObjectsPerformSelector:withObject:" =>
    fn perform_with(&self, selector: Sel, argument: Any) -> Result<()> {
        perform_on_each(&elements(self)?, selector, argument)
    }
} }

#[inline]
fn kind(allocated: &Object) -> Kind {
    Kind::of(
        allocated.class(),
        &[NSArray::class(), __NSArrayI::class(), __NSArray0::class()],
        &[NSMutableArray::class(), __NSArrayM::class()],
    )
}

/// What an initialiser returns.
fn holding(allocated: &Object, objects: Vec<Owned>) -> Result<Option<Owned>> {
    match kind(allocated) {
        Kind::Fixed => array(objects).map(Some),
        Kind::Mutable => mutable(objects).map(Some),
        Kind::Subclass => {
            // SAFETY: the count is that of the objects, which outlive the message.
            unsafe {
                allocated
                    .treat_as::<NSArray>()
                    .init_with_objects(to_c_array(&objects).as_ptr(), objects.len())
            }
        }
    }
}

pub fn array(objects: Vec<Owned>) -> Result<Owned> {
    __NSArrayI::with_ivars(Storage::new(objects.into())).map(Strong::into_object)
}

fn mutable(objects: Vec<Owned>) -> Result<Owned> {
    __NSArrayM::with_ivars(Storage::new(objects.into())).map(Strong::into_object)
}

#[inline(always)]
pub fn storage(array: &Object) -> Option<&Elements> {
    contents!(array, __NSArrayM, __NSArrayI)
}

fn mutation_count(array: &Object) -> usize {
    storage(array).map_or(0, |storage| storage.mutations().get())
}

#[inline]
pub fn count(array: &Object) -> Result<usize> {
    storage(array).map_or_else(
        || array.treat_as::<NSArray>().count(),
        |storage| Ok(storage.read(VecDeque::len)),
    )
}

#[inline(always)]
pub fn element(storage: &Elements, index: usize) -> Result<Id> {
    let found = storage.read(|all| all.get(index).map(|element| element.as_ptr()).ok_or(all.len()));
    found.map_err(|count| no_element(index, count))
}

/// An element, which is good until the array next changes.
#[inline(always)]
pub fn peek(array: &Object, index: usize) -> Result<Id> {
    match storage(array) {
        Some(storage) => element(storage, index),
        None => array.treat_as::<NSArray>().object_at(index),
    }
}

#[inline(always)]
pub fn at(array: &Object, index: usize) -> Result<Owned> {
    // SAFETY: nothing has run since the array gave it.
    require(unsafe { keep(peek(array, index)?) }, "an element")
}

/// The elements as they are now, safe from whatever then happens to the array.
pub fn elements(array: &Object) -> Result<Vec<Owned>> {
    let count = count(array)?;
    let mut all = reserve(count)?;
    for index in 0..count {
        all.push(at(array, index)?);
    }
    Ok(all)
}

pub fn elements_or_none(array: Option<&NSArray>) -> Result<Vec<Owned>> {
    array.map_or(Ok(Vec::new()), |array| elements(array))
}

/// Runs a step for each element. It may replace elements, and add or remove them only if it stops.
pub fn visit(array: &Object, mut step: impl FnMut(Id, usize, Stop) -> Result<()>) -> Result<()> {
    let expected = count(array)?;
    for index in 0..expected {
        if stops(|stop| step(at(array, index)?.as_ptr(), index, stop))? {
            break;
        }
        if count(array)? != expected {
            return Err(mutated(array));
        }
    }
    Ok(())
}

fn has_same_elements(this: &Object, other: Any) -> Result<bool> {
    let Some(other) = other.filter(|other| other.is_kind_of(NSArray::class())) else {
        return Ok(false);
    };
    if count(this)? != count(other)? {
        return Ok(false);
    }
    check_depth(this)?;
    for index in 0..count(this)? {
        if !equal(&*at(this, index)?, &*at(other, index)?)? {
            return Ok(false);
        }
    }
    Ok(true)
}
