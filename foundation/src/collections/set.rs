//! `NSSet`. Each member has a count, which only `NSCountedSet` takes past one.
#![allow(unsafe_code)]

use super::array::{NSArray, array, elements_or_none};
use super::enumerator::{self, EnumerationState};
use super::hashed::{Hashed, fill, visit};
use super::mutable_set::{__NSSetM, NSCountedSet, NSMutableSet};
use super::{contents, copy_if, description, from_c_array, perform_on_each, to_c_array};
use crate::define::cluster::Kind;
use crate::define::*;

pub type Members = Hashed<usize>;

class! {
    pub abstract struct NSSet: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, READING, ENUMERATING],
    }
}

class! {
    pub struct __NSSetI: NSSet {
        ivars: Members = Hashed::default(),
    }
}

methods! { const CONSTRUCTORS for NSSet {
    "init" / "set" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self) {
            Kind::Subclass => Ok(Some(self.owned())),
            _ => holding(self, Vec::new()),
        }
    }

    "initWithObjects:count:" / "setWithObjects:count:" =>
    pub unsafe init init_with_objects(
        &self,
        objects: *const Id,
        count: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let objects = unsafe { from_c_array(objects, count) }?;
        match kind(self) {
            Kind::Subclass if self.is_kind_of(NSMutableSet::class()) => {
                let Some(made) = self.init()? else { return Ok(None) };
                objects
                    .iter()
                    .try_for_each(|object| made.treat_as::<NSMutableSet>().add(object))?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(is_abstract()),
            _ => holding(self, objects),
        }
    }

    "initWithObject:" / "setWithObject:" =>
    init with_object(&self, object: Id) -> Result<Option<Owned>> {
        // SAFETY: each array is the one argument, which its sender keeps alive.
        unsafe { self.init_with_objects(&object, 1) }
    }

    "initWithObjects:" =>
    variadic init with_list(&self, objects: Objects) -> Result<Option<Owned>> {
        holding(self, objects.map(Object::retain).collect())
    }

    "setWithObjects:" => variadic fn with_list(class, objects: Objects) -> Result<Option<Owned>> {
        let Some(allocated) = class.as_object().alloc()? else { return Ok(None) };
        holding(&allocated, objects.map(Object::retain).collect())
    }

    "initWithArray:" / "setWithArray:" =>
    init with_array(&self, other: Option<&NSArray>) -> Result<Option<Owned>> {
        holding(self, elements_or_none(other)?)
    }

    "initWithSet:" / "setWithSet:" =>
    init with_set(&self, other: Option<&NSSet>) -> Result<Option<Owned>> {
        holding(self, members_or_none(other)?)
    }
} }

methods! { const READING for NSSet {
    "initWithSet:copyItems:" =>
    init copying(&self, other: Option<&NSSet>, copies: bool) -> Result<Option<Owned>> {
        let items = members_or_none(other)?.into_iter().map(|item| copy_if(copies, item));
        holding(self, items.collect::<Result<_>>()?)
    }

    "count" => pub fn count(&self) -> Result<usize> { own(self).map(Hashed::count) }

    "member:" => pub fn member(&self, object: Any) -> Result<Id> {
        let members = own(self)?;
        Ok(object
            .map_or(Ok(None), |object| members.position(object))?
            .map_or(NIL, |at| members.key_at(at)))
    }

    "containsObject:" => fn contains(&self, object: Any) -> Result<bool> {
        object.map_or(Ok(false), |it| has(Some(self), it))
    }

    "allObjects" => fn all(&self) -> Result<Owned> { array(members(self)?) }

    "anyObject" => fn any(&self) -> Result<Id> {
        match storage(self) {
            Some(members) => Ok(members.key_at(0)),
            None => Ok(members(self)?.into_iter().next().map_or(NIL, ffi::autorelease)),
        }
    }

    "intersectsSet:" => fn intersects(&self, other: Option<&NSSet>) -> Result<bool> {
        any_member(self, other, true)
    }

    "isSubsetOfSet:" => fn is_subset(&self, other: Option<&NSSet>) -> Result<bool> {
        Ok(!any_member(self, other, false)?)
    }

    "setByAddingObject:" => fn adding(&self, object: &Object) -> Result<Owned> {
        union(self, [object.retain()].into())
    }

    "setByAddingObjectsFromSet:" => fn adding_set(&self, other: Option<&NSSet>) -> Result<Owned> {
        union(self, members_or_none(other)?)
    }

    "setByAddingObjectsFromArray:" =>
    fn adding_array(&self, other: Option<&NSArray>) -> Result<Owned> {
        union(self, elements_or_none(other)?)
    }

    "hash" => fn hash(&self) -> Result<usize> { self.count() }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { has_same_members(self, other) }

    "isEqualToSet:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        has_same_members(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { description::describe(self) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if self.class() == __NSSetI::class() { Ok(self.owned()) } else { set(members(self)?) }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        mutable(members(self)?)
    }
} }

methods! { const ENUMERATING for NSSet {
    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: *mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the arguments are a `for in` loop's.
        unsafe { fill(storage(self), state, buffer, capacity, || members(self)) }
    }

    "objectEnumerator" => pub fn enumerator(&self) -> Result<Owned> {
        own(self)?;
        let mutation_count = |this: &Object| storage(this).map_or(0, Hashed::mutation_count);
        enumerator::over(self, mutation_count, |this, step| Ok(own(this)?.key_at(step)))
    }

    "enumerateObjectsUsingBlock:" => fn each(&self, block: &Block<(Id, Stop), ()>) -> Result<()> {
        visit(self, storage(self), members(self)?, |member, stop| {
            block.call((member.as_ptr(), stop))
        })
    }

    "objectsPassingTest:" => fn passing(&self, test: &Block<(Id, Stop), bool>) -> Result<Owned> {
        let mut passed = Vec::new();
        visit(self, storage(self), members(self)?, |member, stop| {
            test.call((member.as_ptr(), stop)).map(|passes| passed.extend(passes.then_some(member)))
        })?;
        set(passed)
    }

    "makeObjectsPerformSelector:" => fn perform(&self, selector: Sel) -> Result<()> {
        perform_on_each(&members(self)?, selector, None)
    }

    "makeObjectsPerformSelector:withObject:" =>
    fn perform_with(&self, selector: Sel, argument: Any) -> Result<()> {
        perform_on_each(&members(self)?, selector, argument)
    }
} }

/// `NSCountedSet` counts as a subclass: it is not abstract, and stays the object that it is.
#[inline]
fn kind(allocated: &Object) -> Kind {
    Kind::of(
        allocated.class(),
        &[NSSet::class(), __NSSetI::class()],
        &[NSMutableSet::class(), __NSSetM::class()],
    )
}

/// What an initialiser returns.
fn holding(allocated: &Object, objects: Vec<Owned>) -> Result<Option<Owned>> {
    match kind(allocated) {
        Kind::Fixed => set(objects).map(Some),
        Kind::Mutable => mutable(objects).map(Some),
        Kind::Subclass => {
            // SAFETY: the count is that of the objects, which outlive the message.
            unsafe {
                allocated
                    .treat_as::<NSSet>()
                    .init_with_objects(to_c_array(&objects).as_ptr(), objects.len())
            }
        }
    }
}

pub fn set(objects: Vec<Owned>) -> Result<Owned> {
    __NSSetI::with_ivars(distinct(&objects)?).map(Strong::into_object)
}

fn mutable(objects: Vec<Owned>) -> Result<Owned> {
    __NSSetM::with_ivars(distinct(&objects)?).map(Strong::into_object)
}

fn union(this: &Object, more: Vec<Owned>) -> Result<Owned> {
    set(members(this)?.into_iter().chain(more).collect())
}

pub fn distinct(objects: &[Owned]) -> Result<Members> {
    let members = Hashed::default();
    objects.iter().try_for_each(|object| add(&members, object, 1, |_, _| ()))?;
    Ok(members)
}

#[inline]
pub fn add(
    members: &Members,
    object: &Object,
    count: usize,
    merge: impl FnOnce(&mut usize, usize),
) -> Result<()> {
    members.insert(object, count, |object| Ok(object.retain()), merge)
}

#[inline(always)]
pub fn storage(set: &Object) -> Option<&Members> {
    contents!(set, __NSSetM, __NSSetI, NSCountedSet)
}

/// The contents, for a primitive that a subclass must override.
#[inline]
pub fn own(set: &Object) -> Result<&Members> {
    storage(set).ok_or_else(is_abstract)
}

/// The members as they are now, safe from whatever then happens to the set.
pub fn members(set: &Object) -> Result<Vec<Owned>> {
    match storage(set) {
        Some(members) => Ok(members.keys()),
        None => enumerator::drain(set.treat_as::<NSSet>().enumerator()?.as_deref()),
    }
}

pub fn members_or_none(set: Option<&NSSet>) -> Result<Vec<Owned>> {
    set.map_or(Ok(Vec::new()), |set| members(set))
}

#[inline]
pub fn has(set: Option<&NSSet>, object: &Object) -> Result<bool> {
    set.map_or(Ok(false), |set| Ok(!set.member(Some(object))?.is_null()))
}

/// Whether any member of `this` is in `other`, or any is not, as `is_in` says.
fn any_member(this: &Object, other: Option<&NSSet>, is_in: bool) -> Result<bool> {
    members(this)?.iter().try_fold(false, |found, member| Ok(found || has(other, member)? == is_in))
}

fn has_same_members(this: &Object, other: Any) -> Result<bool> {
    let Some(other) = other.filter(|other| other.is_kind_of(NSSet::class())) else {
        return Ok(false);
    };
    check_depth(this)?;
    Ok(this.treat_as::<NSSet>().count()? == other.treat_as::<NSSet>().count()?
        && !any_member(this, Some(other.treat_as()), false)?)
}
