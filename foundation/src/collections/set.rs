//! `NSSet`. Each member has a count, which only `NSCountedSet` takes past one.
#![allow(unsafe_code)]

use super::array::{NSArray, array, elements_or_none};
use super::enumerator::{self, EnumerationState, Loop, NSEnumerator};
use super::hashed::{Hashed, Place};
use super::mutable_set::{__NSSetM, NSCountedSet, NSMutableSet};
use super::{contents, copy_if, description, from_c_array, perform_on_each, to_c_array};
use crate::define::cluster::{Kind, Maker};
use crate::define::*;

pub type Members = Hashed<usize>;
type Visitor<R = ()> = Block<(Id, Stop), R>;

class! {
    pub abstract struct NSSet: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, READING, ENUMERATING],
    }
}

/// Programs swizzle these on one private class at a time, so each has its own.
macro_rules! primitives {
    ($list:ident for $class:ident) => {
        methods! { const $list for $class {
            "count" => fn count(&self) -> usize { self.ivars().count() }

            "member:" => fn member(&self, object: Any) -> Result<Id> {
                let position = object.map_or(Ok(None), |object| self.ivars().position(object))?;
                Ok(position.map_or(NIL, |position| self.ivars().peek_key(position)))
            }

            "containsObject:" => fn contains(&self, object: Any) -> Result<bool> {
                let Some(object) = object else { return Ok(false) };
                if self.class() == $class::class() && unchanged!($list["member:"] in $class) {
                    return Ok(self.ivars().position(object)?.is_some());
                }
                has(self, object)
            }

            "objectEnumerator" => fn members(&self) -> Result<Owned> {
                $crate::collections::set::enumerate(self)
            }
        } }
    };
}
pub(super) use primitives;

class! {
    pub struct __NSSetI: NSSet {
        ivars: Members = Members::default(),
        include: [PRIMITIVES],
    }
}

primitives!(PRIMITIVES for __NSSetI);

methods! { const CONSTRUCTORS for NSSet {
    "init" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self.class()) {
            Kind::Subclass => Ok(Some(self.owned())),
            kind => of_kind(kind, Members::default()).map(Some),
        }
    }

    "set" => fn empty(class) -> Result<Option<Owned>> {
        match kind(class) {
            Kind::Subclass => Maker::from(class).init(Object::init),
            kind => of_kind(kind, Members::default()).map(Some),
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
        match kind(self.class()) {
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
    init with_object(&self, object: &Object) -> Result<Option<Owned>> {
        holding(self, [object.retain()].into())
    }

    "initWithObjects:" =>
    variadic init with_list(&self, objects: Objects) -> Result<Option<Owned>> {
        holding(self, objects.map(Object::retain).collect())
    }

    "setWithObjects:" => variadic fn with_list(class, objects: Objects) -> Result<Option<Owned>> {
        holding(class, objects.map(Object::retain).collect())
    }

    "initWithArray:" / "setWithArray:" =>
    init with_array(&self, other: Option<&NSArray>) -> Result<Option<Owned>> {
        holding(self, elements_or_none(other)?)
    }

    "initWithSet:" / "setWithSet:" =>
    init with_set(&self, other: Option<&NSSet>) -> Result<Option<Owned>> {
        match (kind(self.class()), other) {
            (Kind::Subclass, _) | (_, None) => holding(self, members_or_none(other)?),
            (kind, Some(other)) => of_kind(kind, copy_members(other)?).map(Some),
        }
    }

    "initWithSet:copyItems:" =>
    init copying(&self, other: Option<&NSSet>, copies: bool) -> Result<Option<Owned>> {
        let items = members_or_none(other)?.into_iter().map(|item| copy_if(copies, item));
        holding(self, items.collect::<Result<_>>()?)
    }
} }

methods! { const READING for NSSet {
    "count" => pub fn count(&self) -> Result<usize> { Err(is_abstract()) }
    "member:" => pub fn member(&self, _object: Any) -> Result<Id> { Err(is_abstract()) }

    "containsObject:" => fn contains(&self, object: Any) -> Result<bool> {
        object.map_or(Ok(false), |it| has(self, it))
    }

    "allObjects" => fn all(&self) -> Result<Owned> { array(members(self)?) }

    "anyObject" => fn any(&self) -> Result<Option<Owned>> {
        match storage(self) {
            Some(members) => Ok(members.key_at(0)),
            None => self.enumerator()?.map_or(Ok(None), |it| it.treat_as::<NSEnumerator>().next()),
        }
    }

    "intersectsSet:" => fn intersects(&self, other: Option<&NSSet>) -> Result<bool> {
        let Some(other) = other else { return Ok(false) };
        let (few, many) =
            if self.count()? <= other.count()? { (self, other) } else { (other, self) };
        any_member(few, |member| has(many, member))
    }

    "isSubsetOfSet:" => fn is_subset(&self, other: Option<&NSSet>) -> Result<bool> {
        Ok(!any_member(self, |member| other.map_or(Ok(true), |other| Ok(!has(other, member)?)))?)
    }

    "setByAddingObject:" => fn adding(&self, object: &Object) -> Result<Owned> {
        union(self, &[object.retain()])
    }

    "setByAddingObjectsFromSet:" => fn adding_set(&self, other: Option<&NSSet>) -> Result<Owned> {
        union(self, &members_or_none(other)?)
    }

    "setByAddingObjectsFromArray:" =>
    fn adding_array(&self, other: Option<&NSArray>) -> Result<Owned> {
        union(self, &elements_or_none(other)?)
    }

    "hash" => fn hash(&self) -> Result<usize> { self.count() }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { has_same_members(self, other) }

    "isEqualToSet:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        has_same_members(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { description::describe(self) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if self.class() == __NSSetI::class() {
            Ok(self.owned())
        } else {
            of_kind(Kind::Fixed, copy_members(self)?)
        }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        of_kind(Kind::Mutable, copy_members(self)?)
    }
} }

methods! { const ENUMERATING for NSSet {
    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: &mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the arguments are a `for in` loop's.
        unsafe { Loop::new(state, buffer, capacity) }
            .fill_with_keys(storage(self), || members(self))
    }

    "objectEnumerator" => pub fn enumerator(&self) -> Result<Owned> { Err(is_abstract()) }

    "enumerateObjectsUsingBlock:" => fn each(&self, block: &Visitor) -> Result<()> {
        visit(self, |member, stop| block.call((member.as_ptr(), stop)))
    }

    "enumerateObjectsWithOptions:usingBlock:" =>
    fn each_with(&self, _options: usize, block: &Visitor) -> Result<()> {
        visit(self, |member, stop| block.call((member.as_ptr(), stop)))
    }

    "objectsPassingTest:" => fn passing(&self, test: &Visitor<bool>) -> Result<Owned> {
        passing(self, test)
    }

    "objectsWithOptions:passingTest:" =>
    fn passing_with(&self, _options: usize, test: &Visitor<bool>) -> Result<Owned> {
        passing(self, test)
    }

    "makeObjectsPerformSelector:" => fn perform(&self, selector: Sel) -> Result<()> {
        // SAFETY: the header says that the method takes no argument.
        unsafe { perform_on_each(&members(self)?, selector, None) }
    }

    "makeObjectsPerformSelector:withObject:" =>
    fn perform_with(&self, selector: Sel, argument: Any) -> Result<()> {
        // SAFETY: the header says that the method takes an object.
        unsafe { perform_on_each(&members(self)?, selector, argument) }
    }
} }

impl Members {
    /// Adds an object that is new. Says where it is if it was there already.
    #[inline(always)]
    pub fn add(&self, object: &Object) -> Result<Option<usize>> {
        Ok(match self.place(object)? {
            Place::Taken(position) => Some(position),
            Place::Free(hash) => {
                self.push(hash, object.retain(), 1);
                None
            }
        })
    }

    fn add_all(&self, objects: &[Owned]) -> Result<()> {
        objects.iter().try_for_each(|object| self.add(object).map(drop))
    }
}

/// `NSCountedSet` counts as a subclass: it is not abstract, and stays the object that it is.
#[inline(always)]
fn kind(class: Class) -> Kind {
    Kind::of(
        class,
        &[NSSet::class(), __NSSetI::class()],
        &[NSMutableSet::class(), __NSSetM::class()],
    )
}

fn of_kind(kind: Kind, members: Members) -> Result<Owned> {
    match kind {
        Kind::Mutable => __NSSetM::with_ivars(members).map(Strong::into_object),
        _ => __NSSetI::with_ivars(members).map(Strong::into_object),
    }
}

/// What an initialiser, or a class method, returns.
fn holding<'a>(maker: impl Into<Maker<'a>>, objects: Vec<Owned>) -> Result<Option<Owned>> {
    let maker = maker.into();
    match kind(maker.class()) {
        // SAFETY: the count is that of the objects, which outlive the message.
        Kind::Subclass => maker.init(|allocated: &NSSet| unsafe {
            allocated.init_with_objects(to_c_array(&objects).as_ptr(), objects.len())
        }),
        kind => of_kind(kind, distinct(&objects)?).map(Some),
    }
}

pub fn set(objects: Vec<Owned>) -> Result<Owned> {
    of_kind(Kind::Fixed, distinct(&objects)?)
}

fn union(this: &Object, more: &[Owned]) -> Result<Owned> {
    let all = copy_members(this)?;
    all.add_all(more)?;
    of_kind(Kind::Fixed, all)
}

pub fn distinct(objects: &[Owned]) -> Result<Members> {
    let members = Members::with_capacity(objects.len().min(super::MOST_HINTED));
    members.add_all(objects).map(|()| members)
}

/// Each with a count of one.
fn copy_members(set: &Object) -> Result<Members> {
    storage(set).map_or_else(|| distinct(&members(set)?), |members| Ok(members.map(|_| Some(1))))
}

#[inline(always)]
pub fn storage(set: &Object) -> Option<&Members> {
    contents!(set, __NSSetM, __NSSetI, NSCountedSet)
}

/// An enumerator of one of our own sets.
pub fn enumerate(set: &Object) -> Result<Owned> {
    let mutation_count = |this: &Object| storage(this).map_or(0, |it| it.mutations().get());
    enumerator::over(set, mutation_count, |this, step| {
        Ok(storage(this).map_or(NIL, |it| it.peek_key(step)))
    })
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

pub fn has(set: &NSSet, object: &Object) -> Result<bool> {
    Ok(!set.member(Some(object))?.is_null())
}

/// Runs a step for each member, until one stops.
fn visit(set: &Object, mut step: impl FnMut(&Object, Stop) -> Result<()>) -> Result<()> {
    match storage(set) {
        Some(all) => all.visit(set, |at, stop| all.key_at(at).map_or(Ok(()), |it| step(&it, stop))),
        None => enumerator::until_stopped(&members(set)?, |member, stop| step(member, stop)),
    }
}

fn passing(this: &Object, test: &Visitor<bool>) -> Result<Owned> {
    let mut passed = Vec::new();
    visit(this, |member, stop| {
        test.call((member.as_ptr(), stop))
            .map(|passes| passed.extend(passes.then(|| member.retain())))
    })?;
    set(passed)
}

fn any_member(set: &Object, passes: impl Fn(&Object) -> Result<bool>) -> Result<bool> {
    let mut is_found = false;
    visit(set, |member, stop| {
        is_found = passes(member)?;
        // SAFETY: the flag lasts for this step.
        unsafe { stop.write(is_found) };
        Ok(())
    })?;
    Ok(is_found)
}

/// How often a set holds an object.
pub fn count_of(set: &NSSet, object: &Object) -> Result<usize> {
    match storage(set) {
        Some(members) => Ok(members.position(object)?.map_or(0, |at| members.count_at(at))),
        None => has(set, object).map(usize::from),
    }
}

fn has_same_members(this: &NSSet, other: Any) -> Result<bool> {
    let Some(other) = other.map(Object::treat_as::<NSSet>) else { return Ok(false) };
    if !other.passes_for::<NSSet>()? || this.count()? != other.count()? {
        return Ok(false);
    }
    check_depth(this)?;
    let is_counted = this.is_kind_of(NSCountedSet::class());
    let differs = |member: &Object| {
        Ok(count_of(other, member)? != if is_counted { count_of(this, member)? } else { 1 })
    };
    Ok(!any_member(this, differs)?)
}
