//! `NSArray`.
#![allow(unsafe_code)]

use super::array_search::SEARCHING;
use super::elements::Elements;
use super::empty::__NSArray0;
use super::enumerator::{self, EnumerationState, Loop};
use super::equality::equal;
use super::index_set::NSIndexSet;
use super::mutable_array::{self, __NSArrayM, NSMutableArray};
use super::sorting::SORTED;
use super::{REVERSE, contents, copy_if, description, from_c_array, perform_on_each, to_c_array};
use crate::algorithms::text::Buffer;
use crate::define::cluster::{Kind, Maker};
use crate::define::*;
use crate::text::concrete::{chars_or_empty, string};
use crate::text::formatting::push_description;
use crate::text::string::NSString;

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
            "count" => fn count(&self) -> usize { self.ivars().len() }
            "objectAtIndex:" => fn at(&self, index: usize) -> Result<Id> { self.ivars().peek(index) }

            "objectAtIndexedSubscript:" => fn subscript(&self, index: usize) -> Result<Id> {
                self.ivars().peek(index)
            }
        } }
    };
}
pub(super) use primitives;

class! {
    pub struct __NSArrayI: NSArray {
        ivars: Elements = Elements::default(),
        include: [PRIMITIVES],
    }
}

primitives!(__NSArrayI);

methods! { const CONSTRUCTORS for NSArray {
    "init" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self.class()) {
            Kind::Subclass => Ok(Some(self.owned())),
            _ => holding(self, Vec::new()),
        }
    }

    "array" => fn empty(class) -> Result<Option<Owned>> {
        match kind(class) {
            Kind::Subclass => Maker::from(class).init(Object::init),
            _ => holding(class, Vec::new()),
        }
    }

    "initWithObjects:count:" =>
    pub unsafe init init_with_objects(
        &self,
        objects: *const Id,
        count: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let objects = unsafe { from_c_array(objects, count) }?;
        match kind(self.class()) {
            Kind::Subclass if self.is_kind_of(NSMutableArray::class()) => {
                let Some(made) = self.init()? else { return Ok(None) };
                mutable_array::splice(made.treat_as(), 0..0, objects).map(|()| Some(made))
            }
            Kind::Subclass => Err(is_abstract()),
            _ => holding(self, objects),
        }
    }

    "arrayWithObjects:count:" =>
    fn with_objects(class, objects: *const Id, count: usize) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        holding(class, unsafe { from_c_array(objects, count) }?)
    }

    "initWithObject:" / "arrayWithObject:" =>
    init with_object(&self, object: &Object) -> Result<Option<Owned>> {
        holding(self, [object.retain()].into())
    }

    "initWithObjects:" =>
    variadic init with_list(&self, objects: Objects) -> Result<Option<Owned>> {
        holding(self, objects.map(Object::retain).collect())
    }

    "arrayWithObjects:" => variadic fn with_list(class, objects: Objects) -> Result<Option<Owned>> {
        holding(class, objects.map(Object::retain).collect())
    }

    "initWithArray:" / "arrayWithArray:" =>
    init with_array(&self, other: Option<&NSArray>) -> Result<Option<Owned>> {
        holding(self, elements_or_none(other)?)
    }

    "initWithArray:copyItems:" =>
    init copying(&self, other: Option<&NSArray>, copies: bool) -> Result<Option<Owned>> {
        let items = elements_or_none(other)?.into_iter().map(|item| copy_if(copies, item));
        holding(self, items.collect::<Result<_>>()?)
    }
} }

methods! { const READING for NSArray {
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
        array(
            indexes
                .ranges()
                .iter()
                .flatten()
                .map(|index| at(self, index))
                .collect::<Result<_>>()?,
        )
    }

    "getObjects:range:" => fn get_objects(&self, buffer: *mut Id, range: NSRange) -> Result<()> {
        for (offset, index) in range.within(count(self)?)?.enumerate() {
            // SAFETY: the sender made room for the range.
            unsafe { buffer.add(offset).write(peek(self, index)?) };
        }
        Ok(())
    }

    "subarrayWithRange:" => fn subarray(&self, range: NSRange) -> Result<Owned> {
        array(elements_in(self, range.within(count(self)?)?, 0)?)
    }

    "arrayByAddingObject:" => fn adding(&self, object: &Object) -> Result<Owned> {
        let mut all = elements_in(self, 0..count(self)?, 1)?;
        all.push(object.retain());
        array(all)
    }

    "arrayByAddingObjectsFromArray:" =>
    fn adding_all(&self, other: Option<&NSArray>) -> Result<Owned> {
        let more = elements_or_none(other)?;
        let mut all = elements_in(self, 0..count(self)?, more.len())?;
        all.extend(more);
        array(all)
    }

    "componentsJoinedByString:" => fn join(&self, separator: Option<&NSString>) -> Result<Owned> {
        let (count, separator) = (count(self)?, chars_or_empty(separator)?);
        let mut out = Buffer::with_capacity(count.min(1 << 10) * 16);
        for index in 0..count {
            if index > 0 {
                out.push(separator.text());
            }
            push_description(&mut out, Some(&*at(self, index)?))?;
        }
        string(out.text())
    }

    // As on a Mac. It stays the same while an element changes, so the array is still found.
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
        state: &mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the buffer is a `for in` loop's, and has that capacity.
        let each = unsafe { Loop::new(state, buffer, capacity) };
        match storage(self) {
            Some(elements) => Ok(each.lend(elements)),
            None => each.fill(None, count(self)?, |index| peek(self, index)),
        }
    }

    "objectEnumerator" => fn forwards(&self) -> Result<Owned> {
        let mutation_count = |array: &Object| storage(array).map_or(0, |it| it.mutations().get());
        enumerator::over(self, mutation_count, |array, index| {
            if index < count(array)? { peek(array, index) } else { Ok(NIL) }
        })
    }

    // As on a Mac, a program may remove each element as it reaches it.
    "reverseObjectEnumerator" => fn backwards(&self) -> Result<Owned> {
        let count = count(self)?;
        let object_at = move |array: &Object, step: usize| {
            count.checked_sub(step + 1).map_or(Ok(NIL), |index| peek(array, index))
        };
        enumerator::over(self, |_| 0, object_at)
    }

    "enumerateObjectsUsingBlock:" => fn each(&self, block: &Visitor) -> Result<()> {
        visit(self, 0..count(self)?, 0, |element, index, stop| block.call((element, index, stop)))
    }

    "enumerateObjectsWithOptions:usingBlock:" =>
    fn each_with(&self, options: usize, block: &Visitor) -> Result<()> {
        visit(self, 0..count(self)?, options, |element, index, stop| {
            block.call((element, index, stop))
        })
    }

    "enumerateObjectsAtIndexes:options:usingBlock:" =>
    fn each_at(&self, indexes: &NSIndexSet, options: usize, block: &Visitor) -> Result<()> {
        let ranges = indexes.ranges();
        visit(self, ranges.iter().flatten(), options, |element, index, stop| {
            block.call((element, index, stop))
        })
    }

    "makeObjectsPerformSelector:" => fn perform(&self, selector: Sel) -> Result<()> {
        // SAFETY: the header says that the method takes no argument.
        unsafe { perform_on_each(&elements(self)?, selector, None) }
    }

    "makeObjectsPerformSelector:withObject:" =>
    fn perform_with(&self, selector: Sel, argument: Any) -> Result<()> {
        // SAFETY: the header says that the method takes an object.
        unsafe { perform_on_each(&elements(self)?, selector, argument) }
    }
} }

#[inline(always)]
fn kind(class: Class) -> Kind {
    let fixed = [NSArray::class(), __NSArrayI::class(), __NSArray0::class()];
    Kind::of(class, &fixed, &[NSMutableArray::class(), __NSArrayM::class()])
}

/// What an initialiser, or a class method, returns.
#[inline]
fn holding<'a>(maker: impl Into<Maker<'a>>, objects: Vec<Owned>) -> Result<Option<Owned>> {
    let maker = maker.into();
    match kind(maker.class()) {
        Kind::Fixed => array(objects).map(Some),
        Kind::Mutable => mutable(objects).map(Some),
        // SAFETY: the count is that of the objects, which outlive the message.
        Kind::Subclass => maker.init(|allocated: &NSArray| unsafe {
            allocated.init_with_objects(to_c_array(&objects).as_ptr(), objects.len())
        }),
    }
}

pub fn array(objects: Vec<Owned>) -> Result<Owned> {
    __NSArrayI::with_ivars(objects.into()).map(Strong::into_object)
}

pub fn mutable(objects: Vec<Owned>) -> Result<Owned> {
    __NSArrayM::with_ivars(objects.into()).map(Strong::into_object)
}

#[inline(always)]
pub fn storage(array: &Object) -> Option<&Elements> {
    contents!(array, __NSArrayM, __NSArrayI)
}

#[inline]
pub fn count(array: &Object) -> Result<usize> {
    storage(array).map_or_else(|| array.treat_as::<NSArray>().count(), |it| Ok(it.len()))
}

/// An element, which is good until the array next changes.
#[inline]
pub fn peek(array: &Object, index: usize) -> Result<Id> {
    storage(array).map_or_else(|| array.treat_as::<NSArray>().object_at(index), |it| it.peek(index))
}

#[inline(always)]
pub fn at(array: &Object, index: usize) -> Result<Owned> {
    #[inline(never)]
    fn ask(array: &NSArray, index: usize) -> Result<Owned> {
        // SAFETY: the method returns nil or an object, and nothing has run since.
        require(unsafe { keep(array.object_at(index)?) }, "an element")
    }
    storage(array).map_or_else(|| ask(array.treat_as(), index), |it| it.get(index))
}

/// The elements as they are now, safe from whatever then happens to the array.
pub fn elements(array: &Object) -> Result<Vec<Owned>> {
    elements_in(array, 0..count(array)?, 0)
}

/// Some of them, with room for `more`.
fn elements_in(array: &Object, range: Range<usize>, more: usize) -> Result<Vec<Owned>> {
    let mut all = reserve(range.len() + more)?;
    match storage(array) {
        Some(elements) => {
            range.into_iter().try_for_each(|index| elements.get(index).map(|it| all.push(it)))
        }
        None => range.into_iter().try_for_each(|index| at(array, index).map(|it| all.push(it))),
    }?;
    Ok(all)
}

pub fn elements_or_none(array: Option<&NSArray>) -> Result<Vec<Owned>> {
    array.map_or(Ok(Vec::new()), |array| elements(array))
}

/// Runs a step for each of these elements, until one stops. A step may replace elements. It may add
/// or remove them only if it stops, or if the options say to go backwards.
#[inline]
pub fn visit(
    array: &Object,
    mut indexes: impl DoubleEndedIterator<Item = usize>,
    options: usize,
    mut step: impl FnMut(Id, usize, Stop) -> Result<()>,
) -> Result<()> {
    let (array, backwards) = (array.retain(), options & REVERSE != 0);
    let expected = count(&array)?;
    while let Some(index) = if backwards { indexes.next_back() } else { indexes.next() } {
        if stops(|stop| step(at(&array, index)?.as_ptr(), index, stop))? {
            break;
        } else if !backwards && count(&array)? != expected {
            return Err(mutated(&array));
        }
    }
    Ok(())
}

fn has_same_elements(this: &Object, other: Any) -> Result<bool> {
    let Some(other) = other else { return Ok(false) };
    if !other.passes_for::<NSArray>()? || count(this)? != count(other)? {
        return Ok(false);
    }
    check_depth(this)?;
    for index in 0..count(this)? {
        if peek(this, index)? != peek(other, index)?
            && !equal(&*at(this, index)?, &*at(other, index)?)?
        {
            return Ok(false);
        }
    }
    Ok(true)
}
