//! `NSDictionary`.
#![allow(unsafe_code)]

use super::array::{NSArray, array, elements_or_none};
use super::empty::__NSDictionary0;
use super::enumerator::{self, EnumerationState};
use super::equality::{equal, equal_or_nil};
use super::hashed::{Hashed, fill, visit};
use super::mutable_dictionary::{__NSDictionaryM, NSMutableDictionary};
use super::set::set;
use super::sorting::{Comparator, Order, by_block, by_selector};
use super::{contents, copy_if, copy_item, description, from_c_array, to_c_array};
use crate::algorithms::sort::sort;
use crate::define::cluster::Kind;
use crate::define::*;

/// A key and its value.
pub type Pair = (Owned, Owned);
type Visitor<R = ()> = Block<(Id, Id, Stop), R>;

class! {
    pub abstract struct NSDictionary: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, READING, ENUMERATING],
    }
}

class! {
    pub struct __NSDictionaryI: NSDictionary {
        ivars: Hashed<Owned> = Hashed::default(),
    }
}

methods! { const CONSTRUCTORS for NSDictionary {
    "init" / "dictionary" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self) {
            Kind::Subclass => Ok(Some(self.owned())),
            _ => holding(self, Vec::new()),
        }
    }

    "initWithObjects:forKeys:count:" / "dictionaryWithObjects:forKeys:count:" =>
    pub unsafe init init_with_pairs(
        &self,
        values: *const Id,
        keys: *const Id,
        count: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let (values, keys) = unsafe { (from_c_array(values, count)?, from_c_array(keys, count)?) };
        match kind(self) {
            Kind::Subclass if self.is_kind_of(NSMutableDictionary::class()) => {
                let Some(made) = self.init()? else { return Ok(None) };
                keys.iter().zip(&values).try_for_each(|(key, value)| {
                    made.treat_as::<NSMutableDictionary>().set(value, key)
                })?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(is_abstract()),
            _ => holding(self, keys.into_iter().zip(values).collect()),
        }
    }

    "initWithObject:forKey:" / "dictionaryWithObject:forKey:" =>
    init with_pair(&self, value: Id, key: Id) -> Result<Option<Owned>> {
        // SAFETY: each array is the one argument, which its sender keeps alive.
        unsafe { self.init_with_pairs(&value, &key, 1) }
    }

    "initWithObjects:forKeys:" / "dictionaryWithObjects:forKeys:" =>
    init with_arrays(
        &self,
        values: Option<&NSArray>,
        keys: Option<&NSArray>,
    ) -> Result<Option<Owned>> {
        let (values, keys) = (elements_or_none(values)?, elements_or_none(keys)?);
        if values.len() != keys.len() {
            let problem = format_args!(
                "count of objects ({}) differs from count of keys ({})",
                values.len(),
                keys.len()
            );
            return Err(invalid(problem));
        }
        holding(self, keys.into_iter().zip(values).collect())
    }

    "initWithObjectsAndKeys:" =>
    variadic init with_list(&self, objects: Objects) -> Result<Option<Owned>> {
        holding(self, listed_pairs(objects)?)
    }

    "dictionaryWithObjectsAndKeys:" =>
    variadic fn with_list(class, objects: Objects) -> Result<Option<Owned>> {
        let Some(allocated) = class.as_object().alloc()? else { return Ok(None) };
        holding(&allocated, listed_pairs(objects)?)
    }

    "initWithDictionary:" / "dictionaryWithDictionary:" =>
    init with_dictionary(&self, other: Option<&NSDictionary>) -> Result<Option<Owned>> {
        holding(self, pairs_or_none(other)?)
    }
} }

methods! { const READING for NSDictionary {
    "initWithDictionary:copyItems:" =>
    init copying(&self, other: Option<&NSDictionary>, copies: bool) -> Result<Option<Owned>> {
        let pairs = pairs_or_none(other)?
            .into_iter()
            .map(|(key, value)| Ok((key, copy_if(copies, value)?)));
        holding(self, pairs.collect::<Result<_>>()?)
    }

    "count" => pub fn count(&self) -> Result<usize> { own(self).map(Hashed::count) }

    "objectForKey:" => pub fn object_for_key(&self, key: Any) -> Result<Id> {
        let entries = own(self)?;
        key.map_or(Ok(NIL), |key| value_in(entries, key))
    }

    "objectForKeyedSubscript:" => fn subscript(&self, key: Any) -> Result<Id> {
        key.map_or(Ok(NIL), |key| peek(self, key))
    }

    "allKeys" => fn all_keys(&self) -> Result<Owned> { array(keys(self)?) }
    "allValues" => fn all_values(&self) -> Result<Owned> { array(values(self)?) }

    "allKeysForObject:" => fn keys_for(&self, wanted: Any) -> Result<Owned> {
        let key_if_wanted = |(key, value): Pair| {
            equal_or_nil(wanted, Some(&value)).map(|is| is.then_some(key)).transpose()
        };
        array(pairs(self)?.into_iter().filter_map(key_if_wanted).collect::<Result<_>>()?)
    }

    "objectsForKeys:notFoundMarker:" =>
    fn objects_for(&self, keys: Option<&NSArray>, marker: &Object) -> Result<Owned> {
        let value = |key: &Owned| Ok(get(self, key)?.unwrap_or_else(|| marker.retain()));
        array(elements_or_none(keys)?.iter().map(value).collect::<Result<_>>()?)
    }

    "keysSortedByValueUsingSelector:" => fn by_selector(&self, it: Sel) -> Result<Owned> {
        keys_by_value(self, by_selector(it))
    }

    "keysSortedByValueUsingComparator:" => fn by_block(&self, it: &Comparator) -> Result<Owned> {
        keys_by_value(self, by_block(it))
    }

    "hash" => fn hash(&self) -> Result<usize> { self.count() }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { has_same_pairs(self, other) }

    "isEqualToDictionary:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        has_same_pairs(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { description::describe(self) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if self.class() == __NSDictionaryI::class() {
            Ok(self.owned())
        } else {
            dictionary(pairs(self)?)
        }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        mutable(pairs(self)?)
    }
} }

methods! { const ENUMERATING for NSDictionary {
    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: *mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the arguments are a `for in` loop's.
        unsafe { fill(storage(self), state, buffer, capacity, || keys(self)) }
    }

    "keyEnumerator" => pub fn key_enumerator(&self) -> Result<Owned> {
        own(self)?;
        enumerator::over(self, mutation_count, |this, step| Ok(own(this)?.key_at(step)))
    }

    "objectEnumerator" => fn value_enumerator(&self) -> Result<Owned> {
        let values = values(self)?;
        enumerator::over(self, mutation_count, move |_, step| {
            Ok(id_of(values.get(step).map(|value| &**value)))
        })
    }

    "keysOfEntriesPassingTest:" => fn passing(&self, test: &Visitor<bool>) -> Result<Owned> {
        let mut passed = Vec::new();
        visit(self, storage(self), pairs(self)?, |(key, value), stop| {
            let passes = test.call((key.as_ptr(), value.as_ptr(), stop))?;
            passed.extend(passes.then_some(key));
            Ok(())
        })?;
        set(passed)
    }

    "enumerateKeysAndObjectsWithOptions:usingBlock:" =>
    fn each_with(&self, _options: usize, block: &Visitor) -> Result<()> {
        visit_pairs(self, block)
    }

    "enumerateKeysAndObjectsUsingBlock:" => fn each(&self, block: &Visitor) -> Result<()> {
        visit_pairs(self, block)
    }
} }

/// Each value comes before its key.
fn listed_pairs(mut objects: Objects) -> Result<Vec<Pair>> {
    let pair = || {
        let value = objects.next()?.retain();
        let key =
            objects.next().ok_or_else(|| invalid("second object of each pair must be non-nil"));
        Some(key.map(|key| (key.retain(), value)))
    };
    core::iter::from_fn(pair).collect()
}

fn visit_pairs(this: &Object, block: &Visitor) -> Result<()> {
    visit(this, storage(this), pairs(this)?, |(key, value), stop| {
        block.call((key.as_ptr(), value.as_ptr(), stop))
    })
}

#[inline]
fn kind(allocated: &Object) -> Kind {
    let mutable = [NSMutableDictionary::class(), __NSDictionaryM::class()];
    Kind::of(
        allocated.class(),
        &[NSDictionary::class(), __NSDictionaryI::class(), __NSDictionary0::class()],
        &mutable,
    )
}

/// What an initialiser returns.
fn holding(allocated: &Object, pairs: Vec<Pair>) -> Result<Option<Owned>> {
    match kind(allocated) {
        Kind::Fixed => dictionary(pairs).map(Some),
        Kind::Mutable => mutable(pairs).map(Some),
        Kind::Subclass => {
            let (keys, values) =
                (pairs.iter().map(|pair| &pair.0), pairs.iter().map(|pair| &pair.1));
            // SAFETY: the count is that of the objects, which outlive the message.
            unsafe {
                allocated.treat_as::<NSDictionary>().init_with_pairs(
                    to_c_array(values).as_ptr(),
                    to_c_array(keys).as_ptr(),
                    pairs.len(),
                )
            }
        }
    }
}

pub fn dictionary(pairs: Vec<Pair>) -> Result<Owned> {
    __NSDictionaryI::with_ivars(entries_of(pairs)?).map(Strong::into_object)
}

fn mutable(pairs: Vec<Pair>) -> Result<Owned> {
    __NSDictionaryM::with_ivars(entries_of(pairs)?).map(Strong::into_object)
}

fn entries_of(pairs: Vec<Pair>) -> Result<Hashed<Owned>> {
    let entries = Hashed::with_capacity(pairs.len());
    pairs.into_iter().try_for_each(|(key, value)| put(&entries, &key, value))?;
    Ok(entries)
}

#[inline]
pub fn put(entries: &Hashed<Owned>, key: &Object, value: Owned) -> Result<()> {
    entries.insert(key, value, copy_item, core::mem::replace)
}

#[inline(always)]
fn storage(dictionary: &Object) -> Option<&Hashed<Owned>> {
    contents!(dictionary, __NSDictionaryM, __NSDictionaryI)
}

/// The contents, for a primitive that a subclass must override.
#[inline]
pub fn own(dictionary: &Object) -> Result<&Hashed<Owned>> {
    storage(dictionary).ok_or_else(is_abstract)
}

fn mutation_count(dictionary: &Object) -> usize {
    storage(dictionary).map_or(0, Hashed::mutation_count)
}

#[inline]
fn value_at(entries: &Hashed<Owned>, position: usize) -> Id {
    entries.value_at(position, |value| value.as_ptr()).unwrap_or(NIL)
}

#[inline]
fn value_in(entries: &Hashed<Owned>, key: &Object) -> Result<Id> {
    Ok(entries.position(key)?.map_or(NIL, |position| value_at(entries, position)))
}

/// A value, which is good until the dictionary next changes.
#[inline]
pub fn peek(dictionary: &Object, key: &Object) -> Result<Id> {
    storage(dictionary).map_or_else(
        || dictionary.treat_as::<NSDictionary>().object_for_key(Some(key)),
        |entries| value_in(entries, key),
    )
}

pub fn get(dictionary: &Object, key: &Object) -> Result<Option<Owned>> {
    // SAFETY: nothing has run since the dictionary gave it.
    Ok(unsafe { keep(peek(dictionary, key)?) })
}

pub fn keys(dictionary: &Object) -> Result<Vec<Owned>> {
    match storage(dictionary) {
        Some(entries) => Ok(entries.keys()),
        None => {
            enumerator::drain(dictionary.treat_as::<NSDictionary>().key_enumerator()?.as_deref())
        }
    }
}

fn values(dictionary: &Object) -> Result<Vec<Owned>> {
    Ok(pairs(dictionary)?.into_iter().map(|(_, value)| value).collect())
}

/// The pairs as they are now, safe from whatever then happens to the dictionary.
pub fn pairs(dictionary: &Object) -> Result<Vec<Pair>> {
    let pair = |(position, key): (usize, Owned)| {
        let value = match storage(dictionary) {
            // SAFETY: nothing has run since the table gave it.
            Some(entries) => unsafe { keep(value_at(entries, position)) },
            None => get(dictionary, &key)?,
        };
        Ok((key, require(value, "a key's value")?))
    };
    keys(dictionary)?.into_iter().enumerate().map(pair).collect()
}

pub fn pairs_or_none(dictionary: Option<&NSDictionary>) -> Result<Vec<Pair>> {
    dictionary.map_or(Ok(Vec::new()), |dictionary| pairs(dictionary))
}

fn keys_by_value(dictionary: &Object, order: impl Order) -> Result<Owned> {
    let pairs = pairs(dictionary)?;
    let mut borrowed: Vec<&Pair> = pairs.iter().collect();
    sort(&mut borrowed, &mut |first, second| Ok(order(&first.1, &second.1)? > 0))?;
    array(borrowed.into_iter().map(|(key, _)| key.clone()).collect())
}

fn has_same_pairs(this: &Object, other: Any) -> Result<bool> {
    let Some(other) = other.filter(|other| other.is_kind_of(NSDictionary::class())) else {
        return Ok(false);
    };
    if this.treat_as::<NSDictionary>().count()? != other.treat_as::<NSDictionary>().count()? {
        return Ok(false);
    }
    check_depth(this)?;
    for (key, value) in pairs(this)? {
        if !get(other, &key)?.map_or(Ok(false), |others| equal(&value, &others))? {
            return Ok(false);
        }
    }
    Ok(true)
}
