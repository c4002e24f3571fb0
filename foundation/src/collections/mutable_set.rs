//! `NSMutableSet` and `NSCountedSet`.

use alloc::format;

use super::array::{NSArray, elements_or_none};
use super::set::{Members, NSSet, count_of, has, members, members_or_none, primitives, storage};
use crate::define::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;

class! {
    pub abstract struct NSMutableSet: NSSet {
        include: [METHODS],
    }
}

class! {
    pub struct __NSSetM: NSMutableSet {
        ivars: Members = Members::default(),
        include: [PRIMITIVES, CHANGING],
    }
}

class! {
    pub struct NSCountedSet: NSMutableSet {
        ivars: Members = Members::default(),
        include: [COUNTED_PRIMITIVES, COUNTING],
    }
}

primitives!(PRIMITIVES for __NSSetM);
primitives!(COUNTED_PRIMITIVES for NSCountedSet);

methods! { const CHANGING for __NSSetM {
    "addObject:" => fn add(&self, object: &Object) -> Result<()> {
        self.ivars().add(object).map(drop)
    }

    "removeObject:" => fn remove(&self, object: &Object) -> Result<()> { self.expel(object) }
} }

methods! { const METHODS for NSMutableSet {
    "initWithCapacity:" / "setWithCapacity:" =>
    init with_capacity(&self, _hint: usize) -> Result<Option<Owned>> {
        self.init()
    }

    "addObject:" => pub fn add(&self, _object: &Object) -> Result<()> { Err(is_abstract()) }
    "removeObject:" => pub fn remove(&self, _object: &Object) -> Result<()> { Err(is_abstract()) }

    "addObjectsFromArray:" => fn add_all(&self, other: Option<&NSArray>) -> Result<()> {
        self.add_each(&elements_or_none(other)?)
    }

    "unionSet:" => fn union(&self, other: Option<&NSSet>) -> Result<()> {
        self.add_each(&members_or_none(other)?)
    }

    "minusSet:" => fn minus(&self, other: Option<&NSSet>) -> Result<()> {
        let Some(other) = other else { return Ok(()) };
        let fewer = if self.count()? < other.count()? { &**self } else { other };
        let remove =
            |it: &Owned| if fewer == other || has(other, it)? { self.remove(it) } else { Ok(()) };
        members(fewer)?.iter().try_for_each(remove)
    }

    "intersectSet:" => fn intersect(&self, other: Option<&NSSet>) -> Result<()> {
        let stays = |member: &Object| other.map_or(Ok(false), |other| has(other, member));
        members(self)?
            .iter()
            .try_for_each(|member| if stays(member)? { Ok(()) } else { self.expel(member) })
    }

    "setSet:" => fn set_all(&self, other: Option<&NSSet>) -> Result<()> {
        let wanted = members_or_none(other)?;
        self.clear()?;
        self.add_each(&wanted)
    }

    "removeAllObjects" => pub fn clear(&self) -> Result<()> {
        match storage(self) {
            Some(members) => members.clear(),
            None => members(self)?.iter().try_for_each(|member| self.remove(member))?,
        }
        Ok(())
    }
} }

impl NSMutableSet {
    fn add_each(&self, objects: &[Owned]) -> Result<()> {
        objects.iter().try_for_each(|object| self.add(object))
    }

    /// Removes a member, whatever its count.
    fn expel(&self, member: &Object) -> Result<()> {
        let Some(members) = storage(self) else { return self.remove(member) };
        members
            .position(member)
            .map(|found| found.map_or((), |position| members.remove_at(position)))
    }
}

methods! { const COUNTING for NSCountedSet {
    "addObject:" => fn add(&self, object: &Object) -> Result<()> {
        let members = self.ivars();
        if let Some(position) = members.add(object)? {
            members.replace_value(position, members.count_at(position) + 1);
        }
        Ok(())
    }

    "removeObject:" => fn remove(&self, object: &Object) -> Result<()> {
        let members = self.ivars();
        match members.position(object)?.map(|position| (position, members.count_at(position))) {
            Some((position, count @ 2..)) => _ = members.replace_value(position, count - 1),
            Some((position, _)) => members.remove_at(position),
            None => {}
        }
        Ok(())
    }

    "countForObject:" => fn count_for(&self, object: Any) -> Result<usize> {
        object.map_or(Ok(0), |object| count_of(self, object))
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Strong<NSCountedSet>> {
        self.duplicate()
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Strong<NSCountedSet>> {
        self.duplicate()
    }

    "description" => fn description(&self) -> Result<Owned> {
        check_depth(self)?;
        let entry = |member: &Owned| {
            Ok(format!("{} [{}]", describe(Some(member))?, count_of(self, member)?))
        };
        let entries = self.ivars().keys().iter().map(entry).collect::<Result<Vec<_>>>()?;
        string_of(format!("{} ({})", Identity(self), entries.join(", ")))
    }
} }

impl NSCountedSet {
    fn duplicate(&self) -> Result<Strong<Self>> {
        Self::with_ivars(self.ivars().map(|position| Some(self.ivars().count_at(position))))
    }
}
