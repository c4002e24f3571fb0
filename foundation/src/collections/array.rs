//! `NSArray`.

use alloc::collections::VecDeque;

use super::array_search::SEARCHING;
use super::empty::__NSArray0;
use super::enumerator::{self, EnumerationState};
use super::mutable_array::{self, __NSArrayM, NSMutableArray};
use super::sorting::SORTED;
use super::{contents, copy_if, description, from_c_array, index_set, perform_on_each, to_c_array};
use crate::messaging::key_path::ARRAY_KEYS;
use crate::support::cluster::Kind;
use crate::support::equality::equal;
use crate::support::raise::{Site, check_depth, mutated};
use crate::support::*;
use crate::text::concrete::chars_or_empty;
use crate::text::formatting::push_description;

/// A ring, so that an array is as quick a queue as it is a stack.
pub type Elements = Storage<VecDeque<Owned>>;
pub type Visitor<R = ()> = Block<(Id, usize, Stop), R>;

class! {
    pub unsafe struct NSArray: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, VARIADIC, READING, ENUMERATING, SEARCHING, SORTED, ARRAY_KEYS],
    }
}

/// Programs swizzle these on one private class at a time, so each has its own.
macro_rules! primitives {
    ($class:ident) => {
        methods! { const PRIMITIVES for $class {
            "count" => fn count(&self) -> usize { self.ivars().read(|elements| elements.len()) }

            "objectAtIndex:" => fn at(&self, index: usize) -> Result<Id> {
                element(site(self, "objectAtIndex:"), self.ivars(), index)
            }

            "objectAtIndexedSubscript:" => fn subscript(&self, index: usize) -> Result<Id> {
                element(site(self, "objectAtIndexedSubscript:"), self.ivars(), index)
            }
        } }
    };
}
pub(super) use primitives;

class! {
    pub unsafe struct __NSArrayI: NSArray {
        ivars: Elements = Storage::default(),
        include: [PRIMITIVES],
    }
}

primitives!(__NSArrayI);

constructors! { const CONSTRUCTORS for NSArray {
    "array" / "init" => fn empty(this) -> Result<Option<Owned>> {
        match kind(this) {
            Kind::Subclass => Ok(Some(this.retain().into_object())),
            _ => holding(this, Vec::new()),
        }
    }

    "arrayWithObjects:count:" / "initWithObjects:count:" =>
    fn with_objects(this, objects: *const Id, count: usize) -> Result<Option<Owned>> {
        let site = site(this, "initWithObjects:count:");
        // SAFETY: the sender counted them.
        let objects = unsafe { from_c_array(site, objects, count) }?;
        match kind(this) {
            Kind::Subclass if this.is_kind_of(NSMutableArray::class()) => {
                let Some(made) = send::init(this)? else { return Ok(None) };
                mutable_array::splice(&made, 0..0, objects).map(|()| Some(made))
            }
            Kind::Subclass => Err(site.is_abstract()),
            _ => holding(this, objects),
        }
    }

    "arrayWithObject:" / "initWithObject:" =>
    fn with_object(this, object: Any) -> Result<Option<Owned>> {
        send::init_with_objects(this, &id_of(object), 1)
    }

    "arrayWithObjectList:" / "initWithObjectList:" =>
    fn with_list(this, list: VaList) -> Result<Option<Owned>> { holding(this, list.objects()) }

    "arrayWithArray:" / "initWithArray:" =>
    fn with_array(this, other: Any) -> Result<Option<Owned>> {
        holding(this, elements_or_none(other)?)
    }
} }

const VARIADIC: &[Method<NSArray>] = &[
    variadic!(raw_class c"arrayWithObjects:", c"@24@0:8@16" => "arrayWithObjectList:"),
    variadic!(raw c"initWithObjects:", c"@24@0:8@16" => "initWithObjectList:"),
];

methods! { const READING for NSArray {
    "initWithArray:copyItems:" =>
    init copying(&self, other: Any, copies: bool) -> Result<Option<Owned>> {
        let items = elements_or_none(other)?.into_iter().map(|item| copy_if(copies, item));
        holding(self, items.collect::<Result<_>>()?)
    }

    "count" => fn own_count(&self) -> Result<usize> { Err(site(self, "count").is_abstract()) }

    "objectAtIndex:" => fn own_at(&self, _index: usize) -> Result<Id> {
        Err(site(self, "objectAtIndex:").is_abstract())
    }

    "objectAtIndexedSubscript:" => fn subscript(&self, index: usize) -> Result<Id> {
        peek(self, index)
    }

    "firstObject" => fn first(&self) -> Result<Id> {
        if count(self)? == 0 { Ok(NIL) } else { peek(self, 0) }
    }

    "lastObject" => fn last(&self) -> Result<Id> {
        count(self)?.checked_sub(1).map_or(Ok(NIL), |last| peek(self, last))
    }

    "objectsAtIndexes:" => fn at_indexes(&self, indexes: Any) -> Result<Owned> {
        let ranges = index_set::ranges_of(site(self, "objectsAtIndexes:"), indexes)?;
        array(ranges.iter().flatten().map(|index| at(self, index)).collect::<Result<_>>()?)
    }

    "getObjects:range:" => fn get_objects(&self, buffer: *mut Id, range: NSRange) -> Result<()> {
        let range = site(self, "getObjects:range:").range(range, count(self)?)?;
        let objects = range.map(|index| peek(self, index)).collect::<Result<Vec<_>>>()?;
        // SAFETY: the sender made room for the range.
        unsafe { copy_out(&objects, buffer) };
        Ok(())
    }

    "subarrayWithRange:" => fn subarray(&self, range: NSRange) -> Result<Owned> {
        let range = site(self, "subarrayWithRange:").range(range, count(self)?)?;
        array(range.map(|index| at(self, index)).collect::<Result<_>>()?)
    }

    "arrayByAddingObject:" => fn adding(&self, object: Any) -> Result<Owned> {
        let object = site(self, "arrayByAddingObject:").require(object, "object")?;
        array(elements(self)?.into_iter().chain([object.retain()]).collect())
    }

    "arrayByAddingObjectsFromArray:" => fn adding_all(&self, other: Any) -> Result<Owned> {
        array(elements(self)?.into_iter().chain(elements_or_none(other)?).collect())
    }

    "componentsJoinedByString:" => fn join(&self, separator: Any) -> Result<Owned> {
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
        if self.class() == __NSArrayI::class() {
            Ok(self.retain().into_object())
        } else {
            array(elements(self)?)
        }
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
        allocated,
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
            send::init_with_objects(allocated, to_c_array(&objects).as_ptr(), objects.len())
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
    storage(array).map_or_else(|| send::count(array), |storage| Ok(storage.read(VecDeque::len)))
}

#[inline(always)]
pub fn element(site: Site, storage: &Elements, index: usize) -> Result<Id> {
    let found = storage.read(|all| all.get(index).map(|element| element.as_ptr()).ok_or(all.len()));
    found.map_err(|count| site.bad_index(index, count))
}

/// An element, which is good until the array next changes.
#[inline(always)]
pub fn peek(array: &Object, index: usize) -> Result<Id> {
    match storage(array) {
        Some(storage) => element(site(array, "objectAtIndex:"), storage, index),
        None => send::object_at(array, index),
    }
}

#[inline(always)]
pub fn at(array: &Object, index: usize) -> Result<Owned> {
    // SAFETY: nothing has run since the array gave it.
    site(array, "objectAtIndex:").require(unsafe { keep(peek(array, index)?) }, "an element")
}

/// The elements as they are now, safe from whatever then happens to the array.
pub fn elements(array: &Object) -> Result<Vec<Owned>> {
    let count = count(array)?;
    let mut all = site(array, "count").reserve(count)?;
    for index in 0..count {
        all.push(at(array, index)?);
    }
    Ok(all)
}

pub fn elements_or_none(array: Any) -> Result<Vec<Owned>> {
    array.map_or(Ok(Vec::new()), elements)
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
