//! `NSSet`. Each member has a count, which only `NSCountedSet` takes past one.

use super::array::{array, elements_or_none};
use super::enumerator::{self, EnumerationState};
use super::hashed::{Hashed, fill, visit};
use super::mutable_set::{__NSSetM, NSCountedSet, NSMutableSet};
use super::sort_descriptor::by_descriptors;
use super::sorting::sorted;
use super::{contents, copy_if, description, from_c_array, perform_on_each, to_c_array};
use crate::messaging::key_path::SET_KEYS;
use crate::support::cluster::Kind;
use crate::support::raise::check_depth;
use crate::support::*;

pub type Members = Hashed<usize>;

class! {
    pub unsafe struct NSSet: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, VARIADIC, READING, ENUMERATING, SET_KEYS],
    }
}

class! {
    pub unsafe struct __NSSetI: NSSet {
        ivars: Members = Hashed::default(),
    }
}

constructors! { const CONSTRUCTORS for NSSet {
    "set" / "init" => fn empty(this) -> Result<Option<Owned>> {
        match kind(this) {
            Kind::Subclass => Ok(Some(this.retain().into_object())),
            _ => holding(this, Vec::new()),
        }
    }

    "setWithObjects:count:" / "initWithObjects:count:" =>
    fn with_objects(this, objects: *const Id, count: usize) -> Result<Option<Owned>> {
        let site = site(this, "initWithObjects:count:");
        // SAFETY: the sender counted them.
        let objects = unsafe { from_c_array(site, objects, count) }?;
        match kind(this) {
            Kind::Subclass if this.is_kind_of(NSMutableSet::class()) => {
                let Some(made) = send::init(this)? else { return Ok(None) };
                objects.iter().try_for_each(|object| send::add_object(&made, object))?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(site.is_abstract()),
            _ => holding(this, objects),
        }
    }

    "setWithObject:" / "initWithObject:" =>
    fn with_object(this, object: Id) -> Result<Option<Owned>> {
        send::init_with_objects(this, &object, 1)
    }

    "setWithObjectList:" / "initWithObjectList:" =>
    fn with_list(this, list: VaList) -> Result<Option<Owned>> { holding(this, list.objects()) }

    "setWithArray:" / "initWithArray:" => fn with_array(this, other: Any) -> Result<Option<Owned>> {
        holding(this, elements_or_none(other)?)
    }

    "setWithSet:" / "initWithSet:" => fn with_set(this, other: Any) -> Result<Option<Owned>> {
        holding(this, members_or_none(other)?)
    }
} }

const VARIADIC: &[Method<NSSet>] = &[
    variadic!(raw_class c"setWithObjects:", c"@24@0:8@16" => "setWithObjectList:"),
    variadic!(raw c"initWithObjects:", c"@24@0:8@16" => "initWithObjectList:"),
];

methods! { const READING for NSSet {
    "initWithSet:copyItems:" =>
    init copying(&self, other: Any, copies: bool) -> Result<Option<Owned>> {
        let items = members_or_none(other)?.into_iter().map(|item| copy_if(copies, item));
        holding(self, items.collect::<Result<_>>()?)
    }

    "count" => fn count(&self) -> Result<usize> { own(self, "count").map(Hashed::count) }

    "member:" => fn member(&self, object: Any) -> Result<Id> {
        let members = own(self, "member:")?;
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

    "intersectsSet:" => fn intersects(&self, other: Any) -> Result<bool> {
        any_member(self, other, true)
    }

    "isSubsetOfSet:" => fn is_subset(&self, other: Any) -> Result<bool> {
        Ok(!any_member(self, other, false)?)
    }

    "setByAddingObject:" => fn adding(&self, object: Any) -> Result<Owned> {
        union(self, [site(self, "setByAddingObject:").require(object, "object")?.retain()].into())
    }

    "setByAddingObjectsFromSet:" => fn adding_set(&self, other: Any) -> Result<Owned> {
        union(self, members_or_none(other)?)
    }

    "setByAddingObjectsFromArray:" => fn adding_array(&self, other: Any) -> Result<Owned> {
        union(self, elements_or_none(other)?)
    }

    "sortedArrayUsingDescriptors:" => fn sorted(&self, descriptors: Any) -> Result<Owned> {
        array(sorted(members(self)?, by_descriptors(descriptors)?)?)
    }

    "hash" => fn hash(&self) -> Result<usize> { send::count(self) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { has_same_members(self, other) }

    "isEqualToSet:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        has_same_members(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { description::describe(self) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if self.class() == __NSSetI::class() {
            Ok(self.retain().into_object())
        } else {
            set(members(self)?)
        }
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

    "objectEnumerator" => fn enumerator(&self) -> Result<Owned> {
        own(self, "objectEnumerator")?;
        let mutation_count = |this: &Object| storage(this).map_or(0, Hashed::mutation_count);
        enumerator::over(self, mutation_count, |this, step| {
            Ok(own(this, "objectEnumerator")?.key_at(step))
        })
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
        allocated,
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
            send::init_with_objects(allocated, to_c_array(&objects).as_ptr(), objects.len())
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
pub fn own<'a>(set: &'a Object, selector: &str) -> Result<&'a Members> {
    storage(set).ok_or_else(|| site(set, selector).is_abstract())
}

/// The members as they are now, safe from whatever then happens to the set.
pub fn members(set: &Object) -> Result<Vec<Owned>> {
    match storage(set) {
        Some(members) => Ok(members.keys()),
        None => enumerator::drain(send::object_enumerator(set)?.as_deref()),
    }
}

pub fn members_or_none(set: Any) -> Result<Vec<Owned>> {
    set.map_or(Ok(Vec::new()), members)
}

#[inline]
pub fn has(set: Any, object: &Object) -> Result<bool> {
    set.map_or(Ok(false), |set| Ok(!send::member(set, object)?.is_null()))
}

/// Whether any member of `this` is in `other`, or any is not, as `is_in` says.
fn any_member(this: &Object, other: Any, is_in: bool) -> Result<bool> {
    members(this)?.iter().try_fold(false, |found, member| Ok(found || has(other, member)? == is_in))
}

fn has_same_members(this: &Object, other: Any) -> Result<bool> {
    let Some(other) = other.filter(|other| other.is_kind_of(NSSet::class())) else {
        return Ok(false);
    };
    check_depth(this)?;
    Ok(send::count(this)? == send::count(other)? && !any_member(this, Some(other), false)?)
}
