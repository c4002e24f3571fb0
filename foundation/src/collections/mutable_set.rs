//! `NSMutableSet` and `NSCountedSet`.

use alloc::format;

use super::array::{NSArray, elements_or_none};
use super::hashed::Hashed;
use super::set::{Members, NSSet, add, has, members, members_or_none, own, storage};
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;

class! {
    pub abstract struct NSMutableSet: NSSet {
        include: [CONSTRUCTORS, CHANGING],
    }
}

class! {
    pub struct __NSSetM: NSMutableSet {
        ivars: Members = Hashed::default(),
    }
}

class! {
    pub struct NSCountedSet: NSMutableSet {
        ivars: Members = Hashed::default(),
        include: [COUNTING],
    }
}

methods! { const CONSTRUCTORS for NSMutableSet {
    "initWithCapacity:" / "setWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }
} }

methods! { const CHANGING for NSMutableSet {
    "addObject:" => pub fn add(&self, object: &Object) -> Result<()> {
        add(own(self)?, object, 1, |_, _| ())
    }

    "removeObject:" => pub fn remove(&self, object: &Object) -> Result<()> {
        let members = own(self)?;
        if let Some(position) = members.position(object)? {
            match members.value_at(position, |&count| count) {
                Some(2..) => members.update_at(position, |count| *count -= 1),
                _ => members.remove_at(position),
            }
        }
        Ok(())
    }

    "addObjectsFromArray:" => fn add_all(&self, other: Option<&NSArray>) -> Result<()> {
        add_each(self, &elements_or_none(other)?)
    }

    "unionSet:" => fn union(&self, other: Option<&NSSet>) -> Result<()> {
        add_each(self, &members_or_none(other)?)
    }

    "minusSet:" => fn minus(&self, other: Option<&NSSet>) -> Result<()> {
        members_or_none(other)?.iter().try_for_each(|member| self.remove(member))
    }

    "intersectSet:" => fn intersect(&self, other: Option<&NSSet>) -> Result<()> {
        members(self)?
            .iter()
            .try_for_each(|member| if has(other, member)? { Ok(()) } else { expel(self, member) })
    }

    "setSet:" => fn set_all(&self, other: Option<&NSSet>) -> Result<()> {
        let wanted = members_or_none(other)?;
        clear(self)?;
        add_each(self, &wanted)
    }

    "removeAllObjects" => fn remove_everything(&self) -> Result<()> { clear(self) }
} }

methods! { const COUNTING for NSCountedSet {
    "addObject:" => fn add(&self, object: &Object) -> Result<()> {
        add(self.ivars(), object, 1, |count, more| *count += more)
    }

    "countForObject:" => fn count_for(&self, object: Any) -> Result<usize> {
        let position = object.map_or(Ok(None), |object| self.ivars().position(object))?;
        Ok(position.map_or(0, |position| self.count_at(position)))
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Strong<NSCountedSet>> {
        self.duplicate()
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Strong<NSCountedSet>> {
        self.duplicate()
    }

    "description" => fn description(&self) -> Result<Owned> {
        check_depth(self)?;
        let entry =
            |(member, count): (Owned, usize)| Ok(format!("{} [{count}]", describe(Some(&member))?));
        let entries = self.counts().into_iter().map(entry).collect::<Result<Vec<_>>>()?;
        string_of(format!("{} ({})", Identity(self), entries.join(", ")))
    }
} }

impl NSCountedSet {
    fn count_at(&self, position: usize) -> usize {
        self.ivars().value_at(position, |&count| count).unwrap_or(0)
    }

    fn counts(&self) -> Vec<(Owned, usize)> {
        self.ivars().keys().into_iter().zip((0..).map(|position| self.count_at(position))).collect()
    }

    fn duplicate(&self) -> Result<Strong<Self>> {
        let copy = Hashed::default();
        self.counts()
            .iter()
            .try_for_each(|(member, count)| add(&copy, member, *count, |_, _| ()))?;
        Self::with_ivars(copy)
    }
}

fn add_each(set: &Object, objects: &[Owned]) -> Result<()> {
    objects.iter().try_for_each(|object| set.treat_as::<NSMutableSet>().add(object))
}

/// Removes a member, whatever its count.
fn expel(set: &Object, member: &Object) -> Result<()> {
    let Some(members) = storage(set) else { return set.treat_as::<NSMutableSet>().remove(member) };
    members.position(member).map(|found| found.map_or((), |position| members.remove_at(position)))
}

fn clear(set: &Object) -> Result<()> {
    match storage(set) {
        Some(members) => members.clear(),
        None => members(set)?.iter().try_for_each(|member| expel(set, member))?,
    }
    Ok(())
}
