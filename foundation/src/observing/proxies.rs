//! `mutableArrayValueForKey:` and `mutableSetValueForKey:`: collections that hold nothing, and make
//! each change to their owner's property in a way that its observers are told of.
//!
//! As Apple documents, a change goes through the to-many accessors if there are any. Else it is made
//! to a copy, which is given to the setter. Else it is made to the ivar's own collection.
#![allow(unsafe_code)]

use bare_objc_runtime::Arguments;

use super::change::{
    Change, INSERTION, INTERSECT, MINUS, REMOVAL, REPLACEMENT, SET_SET, UNION, with_notice,
};
use super::overrides::{automatic, indexes_in, one_index};
use super::property::{Key, Mutator, Property};
use super::subclass::{call_original, original_class};
use crate::collections::array::{self, NSArray, at, elements, elements_or_none};
use crate::collections::index_set::NSIndexSet;
use crate::collections::mutable_array::NSMutableArray;
use crate::collections::mutable_set::NSMutableSet;
use crate::collections::set::{NSSet, has, members, members_or_none, set};
use crate::define::method::senders;
use crate::define::*;
use crate::key_value::keys::{Keys, allows_ivars};
use crate::key_value::names::text_of;
use crate::key_value::paths::KeyPaths;
use crate::sharing::Arc;
use crate::text::concrete::string_of;
use crate::text::string::NSString;

senders! { NSObject as MutableCopying:
    "mutableCopy" [pub fn mutable_copy] (&self) (Owned)
}

category!(NSObject (NSKeyValueCollectionProxies): PROXIES);

methods! { const PROXIES for NSObject as Proxies {
    "mutableArrayValueForKey:" => pub fn array_proxy(&self, key: &NSString) -> Result<Owned> {
        NSKeyValueMutableArray::with_ivars(Some(Relation::new(self, key)?)).map(Strong::into_object)
    }

    "mutableSetValueForKey:" => pub fn set_proxy(&self, key: &NSString) -> Result<Owned> {
        NSKeyValueMutableSet::with_ivars(Some(Relation::new(self, key)?)).map(Strong::into_object)
    }

    "mutableArrayValueForKeyPath:" =>
    fn array_at_path(&self, path: &NSString) -> Result<Option<Owned>> {
        at_path(self, path, Object::array_proxy)
    }

    "mutableSetValueForKeyPath:" =>
    fn set_at_path(&self, path: &NSString) -> Result<Option<Owned>> {
        at_path(self, path, Object::set_proxy)
    }
} }

fn at_path(
    object: &Object,
    path: &NSString,
    proxy: fn(&Object, &NSString) -> Result<Option<Owned>>,
) -> Result<Option<Owned>> {
    let text = text_of(path)?;
    let Some((start, key)) = text.rsplit_once('.') else { return proxy(object, path) };
    let (owner, key) = (object.value_for_path(string_of(start)?.treat_as())?, string_of(key)?);
    owner.map_or(Ok(None), |owner| proxy(&owner, key.treat_as()))
}

pub struct Relation {
    owner: Owned,
    property: Arc<Property>,
}

impl Relation {
    fn new(owner: &Object, key: &Object) -> Result<Self> {
        let class = original_class(owner);
        let property =
            Property::of(class, owner.reported_class()?.unwrap_or(class), &Key::new(key)?)?;
        Ok(Self { owner: owner.owned(), property })
    }

    fn value(&self) -> Result<Option<Owned>> {
        self.owner.value_for_key(self.property.key.name())
    }

    fn accessor(&self, mutator: Mutator) -> Option<Sel> {
        self.property.mutators.find(mutator)
    }

    fn has_either(&self, mutators: [Mutator; 2]) -> bool {
        mutators.into_iter().any(|mutator| self.accessor(mutator).is_some())
    }

    /// The accessor gives notice, if any is due.
    ///
    /// # Safety
    /// These are the arguments that its name calls for.
    unsafe fn send(&self, accessor: Sel, arguments: impl Arguments) -> Result<()> {
        // SAFETY: it was found among the owner's methods, and returns nothing.
        unsafe { ffi::send(&*self.owner, accessor, arguments) }
    }

    /// Edits the property's collection, or a copy, or else a new `Empty`. The setter is called past
    /// the notifying subclass, so that observers are told of this change, and not of a new value.
    fn edit<Empty: ClassType>(
        &self,
        change: Change,
        edit: impl Fn(&Object) -> Result<()>,
    ) -> Result<()> {
        let Property { class, key, mutators, .. } = &*self.property;
        let (owner, current) = (&*self.owner, self.value()?);
        let in_place = mutators.has_only_ivar && allows_ivars(owner)?;
        let kept = current.as_ref().filter(|it| in_place && it.is_kind_of(Empty::class()));
        let make = || {
            if let Some(collection) = kept {
                return edit(collection);
            }
            let copy = current.as_ref().map(|it| it.mutable_copy()).transpose()?.flatten();
            let copy = copy.map_or_else(|| Empty::new().map(Strong::into_object), Ok)?;
            edit(&copy)?;
            // SAFETY: a collection's setter takes an object, and `setValue:forKey:` two.
            unsafe {
                match (mutators.find(Mutator::Set), sel!("setValue:forKey:")) {
                    (Some(setter), _) => call_original(*class, setter, (owner, setter, &*copy)),
                    (None, by_key) => {
                        call_original(*class, by_key, (owner, by_key, &*copy, &**key.0))
                    }
                }
            }
        };
        match automatic(owner, Some(&key.0))? {
            Some(watched) => with_notice(owner, &watched, change, make),
            None => make(),
        }
    }
}

fn attached(relation: &Option<Relation>) -> Result<&Relation> {
    relation.as_ref().ok_or_else(is_abstract)
}

class! {
    struct NSKeyValueMutableArray: NSMutableArray {
        ivars: Option<Relation> = None,
        include: [ARRAY],
    }
}

methods! { const ARRAY for NSKeyValueMutableArray {
    "count" => fn count(&self) -> Result<usize> {
        attached(self.ivars())?.value()?.map_or(Ok(0), |all| array::count(&all))
    }

    "objectAtIndex:" => fn object_at(&self, index: usize) -> Result<Owned> {
        at(&*attached(self.ivars())?.value()?.ok_or_else(|| no_element(index, 0))?, index)
    }

    "insertObject:atIndex:" => fn insert(&self, object: &Object, index: usize) -> Result<()> {
        self.change(INSERTION, &*one_index(index)?, &[object.owned()])
    }

    "removeObjectAtIndex:" => fn remove(&self, index: usize) -> Result<()> {
        self.change(REMOVAL, &*one_index(index)?, &[])
    }

    "replaceObjectAtIndex:withObject:" =>
    fn replace(&self, index: usize, object: &Object) -> Result<()> {
        self.change(REPLACEMENT, &*one_index(index)?, &[object.owned()])
    }

    "insertObjects:atIndexes:" =>
    fn insert_all(&self, objects: &NSArray, indexes: &NSIndexSet) -> Result<()> {
        self.change(INSERTION, indexes, &elements(objects)?)
    }

    "removeObjectsAtIndexes:" => fn remove_all(&self, indexes: &NSIndexSet) -> Result<()> {
        self.change(REMOVAL, indexes, &[])
    }

    "replaceObjectsAtIndexes:withObjects:" =>
    fn replace_all(&self, indexes: &NSIndexSet, objects: &NSArray) -> Result<()> {
        self.change(REPLACEMENT, indexes, &elements(objects)?)
    }

    "addObjectsFromArray:" => fn add_all(&self, other: Option<&NSArray>) -> Result<()> {
        let (added, end) = (elements_or_none(other)?, array::count(self)?);
        self.change(INSERTION, &*indexes_in(end..end + added.len())?, &added)
    }

    "removeAllObjects" => fn clear(&self) -> Result<()> {
        self.change(REMOVAL, &*indexes_in(0..array::count(self)?)?, &[])
    }
} }

impl NSKeyValueMutableArray {
    fn change(&self, kind: usize, indexes: &NSIndexSet, objects: &[Owned]) -> Result<()> {
        let relation = attached(self.ivars())?;
        let places: Vec<_> = indexes.ranges().iter().flatten().collect();
        let count = array::count(self)? + if kind == INSERTION { places.len() } else { 0 };
        match places.last() {
            _ if kind != REMOVAL && objects.len() != places.len() => {
                return Err(invalid("the counts of objects and of indexes differ"));
            }
            Some(&last) if last >= count => return Err(no_element(last, count)),
            Some(_) => {}
            None => return Ok(()),
        }
        if relation.has_either([Mutator::InsertOne, Mutator::InsertMany])
            && relation.has_either([Mutator::RemoveOne, Mutator::RemoveMany])
        {
            return self.use_accessors(kind, indexes, &places, objects);
        }
        relation.edit::<NSMutableArray>(Change::Indexed(kind, indexes), |array| {
            let (array, mut pairs) =
                (array.treat_as::<NSMutableArray>(), places.iter().zip(objects));
            match kind {
                INSERTION => {
                    pairs.try_for_each(|(&index, object)| array.insert(Some(object), index))
                }
                REPLACEMENT => {
                    pairs.try_for_each(|(&index, object)| array.replace_at(index, object))
                }
                _ => places.iter().rev().try_for_each(|&index| array.remove_at(index)),
            }
        })
    }

    fn use_accessors(
        &self,
        kind: usize,
        indexes: &NSIndexSet,
        places: &[usize],
        objects: &[Owned],
    ) -> Result<()> {
        let relation = attached(self.ivars())?;
        let [one, many] = match kind {
            INSERTION => [Mutator::InsertOne, Mutator::InsertMany],
            REMOVAL => [Mutator::RemoveOne, Mutator::RemoveMany],
            _ => [Mutator::ReplaceOne, Mutator::ReplaceMany],
        }
        .map(|mutator| relation.accessor(mutator));
        let (all, mut pairs) = (array::array(objects.into())?, places.iter().zip(objects));
        // SAFETY: each accessor is given the arguments that its name calls for.
        unsafe {
            match (kind, one.filter(|_| places.len() == 1 || many.is_none()), many) {
                (INSERTION, Some(one), _) => {
                    pairs.try_for_each(|(&at, it)| relation.send(one, (&**it, at)))
                }
                (INSERTION, _, Some(many)) => relation.send(many, (&*all, indexes)),
                (REMOVAL, Some(one), _) => {
                    places.iter().rev().try_for_each(|&at| relation.send(one, (at,)))
                }
                (REMOVAL, _, Some(many)) => relation.send(many, (indexes,)),
                (_, Some(one), _) => {
                    pairs.try_for_each(|(&at, it)| relation.send(one, (at, &**it)))
                }
                (_, _, Some(many)) => relation.send(many, (indexes, &*all)),
                (_, None, None) => {
                    self.use_accessors(REMOVAL, indexes, places, &[])?;
                    self.use_accessors(INSERTION, indexes, places, objects)
                }
            }
        }
    }
}

class! {
    struct NSKeyValueMutableSet: NSMutableSet {
        ivars: Option<Relation> = None,
        include: [SET],
    }
}

methods! { const SET for NSKeyValueMutableSet {
    "count" => fn count(&self) -> Result<usize> { self.current()?.treat_as::<NSSet>().count() }

    "member:" => fn member(&self, object: Any) -> Result<Id> {
        self.current()?.treat_as::<NSSet>().member(object)
    }

    "objectEnumerator" => fn enumerator(&self) -> Result<Option<Owned>> {
        self.current()?.treat_as::<NSSet>().enumerator()
    }

    "addObject:" => fn add(&self, object: &Object) -> Result<()> {
        self.change(UNION, [object.owned()].into())
    }

    "removeObject:" => fn remove(&self, object: &Object) -> Result<()> {
        self.change(MINUS, [object.owned()].into())
    }

    "unionSet:" => fn union(&self, other: Option<&NSSet>) -> Result<()> {
        self.change(UNION, members_or_none(other)?)
    }

    "minusSet:" => fn minus(&self, other: Option<&NSSet>) -> Result<()> {
        self.change(MINUS, members_or_none(other)?)
    }

    "setSet:" => fn set_all(&self, other: Option<&NSSet>) -> Result<()> {
        self.change(SET_SET, members_or_none(other)?)
    }

    "removeAllObjects" => fn clear(&self) -> Result<()> { self.change(INTERSECT, Vec::new()) }

    "intersectSet:" => fn intersect(&self, other: Option<&NSSet>) -> Result<()> {
        self.change(INTERSECT, members_or_none(other)?)
    }

    "addObjectsFromArray:" => fn add_all(&self, other: Option<&NSArray>) -> Result<()> {
        self.change(UNION, elements_or_none(other)?)
    }
} }

impl NSKeyValueMutableSet {
    fn current(&self) -> Result<Owned> {
        attached(self.ivars())?.value()?.map_or_else(|| set(Vec::new()), Ok)
    }

    fn change(&self, kind: usize, objects: Vec<Owned>) -> Result<()> {
        let (relation, given) = (attached(self.ivars())?, set(objects.clone())?);
        let given = given.treat_as::<NSSet>();
        let (adding, removing) = (
            [Mutator::AddMember, Mutator::AddMembers],
            [Mutator::RemoveMember, Mutator::RemoveMembers],
        );
        let added = if kind == UNION || kind == SET_SET { &objects[..] } else { &[] };
        let mut removed = if kind == MINUS { objects.clone() } else { Vec::new() };
        if kind == INTERSECT || kind == SET_SET {
            for member in members(&*self.current()?)? {
                removed.extend((!has(given, &member)?).then_some(member));
            }
        }
        if !relation.has_either(adding) || !relation.has_either(removing) {
            return relation.edit::<NSMutableSet>(Change::Members(kind, given), |set| {
                let set = set.treat_as::<NSMutableSet>();
                removed.iter().try_for_each(|member| set.remove(member))?;
                added.iter().try_for_each(|member| set.add(member))
            });
        }
        match relation.accessor(Mutator::Intersect).filter(|_| kind == INTERSECT) {
            // SAFETY: `intersect<Key>:` takes a set.
            Some(intersect) => unsafe { relation.send(intersect, (given,)) },
            None => self
                .use_accessors(removing, &removed)
                .and_then(|()| self.use_accessors(adding, added)),
        }
    }

    fn use_accessors(&self, mutators: [Mutator; 2], objects: &[Owned]) -> Result<()> {
        let relation = attached(self.ivars())?;
        let [one, many] = mutators.map(|mutator| relation.accessor(mutator));
        // SAFETY: the first kind takes an object, and the second a set.
        unsafe {
            match (one, many) {
                (Some(one), _) if objects.len() <= 1 || many.is_none() => {
                    objects.iter().try_for_each(|object| relation.send(one, (&**object,)))
                }
                (_, Some(many)) if !objects.is_empty() => {
                    relation.send(many, (&*set(objects.into())?,))
                }
                _ => Ok(()),
            }
        }
    }
}
