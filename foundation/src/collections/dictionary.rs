//! `NSDictionary`.

use super::array::{array, elements_or_none};
use super::empty::__NSDictionary0;
use super::enumerator::{self, EnumerationState};
use super::hashed::{Hashed, fill, visit};
use super::mutable_dictionary::{__NSDictionaryM, NSMutableDictionary};
use super::set::set;
use super::sorting::{Comparator, Order, by_block, by_selector};
use super::{contents, copy_if, copy_item, description, from_c_array, to_c_array};
use crate::messaging::key_path::DICTIONARY_KEYS;
use crate::plain::sort::sort;
use crate::support::cluster::Kind;
use crate::support::equality::{equal, equal_or_nil};
use crate::support::raise::check_depth;
use crate::support::*;

/// A key and its value.
pub type Pair = (Owned, Owned);
type Visitor<R = ()> = Block<(Id, Id, Stop), R>;

class! {
    pub unsafe struct NSDictionary: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, VARIADIC, READING, ENUMERATING, DICTIONARY_KEYS],
    }
}

class! {
    pub unsafe struct __NSDictionaryI: NSDictionary {
        ivars: Hashed<Owned> = Hashed::default(),
    }
}

constructors! { const CONSTRUCTORS for NSDictionary {
    "dictionary" / "init" => fn empty(this) -> Result<Option<Owned>> {
        match kind(this) {
            Kind::Subclass => Ok(Some(this.retain().into_object())),
            _ => holding(this, Vec::new()),
        }
    }

    "dictionaryWithObjects:forKeys:count:" / "initWithObjects:forKeys:count:" =>
    fn with_c_arrays(
        this,
        values: *const Id,
        keys: *const Id,
        count: usize,
    ) -> Result<Option<Owned>> {
        let site = site(this, "initWithObjects:forKeys:count:");
        // SAFETY: the sender counted them.
        let (values, keys) =
            unsafe { (from_c_array(site, values, count)?, from_c_array(site, keys, count)?) };
        match kind(this) {
            Kind::Subclass if this.is_kind_of(NSMutableDictionary::class()) => {
                let Some(made) = send::init(this)? else { return Ok(None) };
                keys.iter()
                    .zip(&values)
                    .try_for_each(|(key, value)| send::set_object(&made, value, key))?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(site.is_abstract()),
            _ => holding(this, keys.into_iter().zip(values).collect()),
        }
    }

    "dictionaryWithObject:forKey:" / "initWithObject:forKey:" =>
    fn with_pair(this, value: Id, key: Id) -> Result<Option<Owned>> {
        send::init_with_pairs(this, &value, &key, 1)
    }

    "dictionaryWithObjects:forKeys:" / "initWithObjects:forKeys:" =>
    fn with_arrays(this, values: Any, keys: Any) -> Result<Option<Owned>> {
        let (values, keys) = (elements_or_none(values)?, elements_or_none(keys)?);
        if values.len() != keys.len() {
            let problem = format_args!(
                "count of objects ({}) differs from count of keys ({})",
                values.len(),
                keys.len()
            );
            return Err(site(this, "initWithObjects:forKeys:").invalid(problem));
        }
        holding(this, keys.into_iter().zip(values).collect())
    }

    "dictionaryWithPairList:" / "initWithPairList:" =>
    fn with_list(this, list: VaList) -> Result<Option<Owned>> {
        let objects = list.objects();
        let (pairs, []) = objects.as_chunks() else {
            return Err(site(this, "initWithObjectsAndKeys:")
                .invalid("second object of each pair must be non-nil"));
        };
        holding(this, pairs.iter().map(|[value, key]| (key.clone(), value.clone())).collect())
    }

    "dictionaryWithDictionary:" / "initWithDictionary:" =>
    fn with_dictionary(this, other: Any) -> Result<Option<Owned>> {
        holding(this, pairs_or_none(other)?)
    }
} }

const VARIADIC: &[Method<NSDictionary>] = &[
    variadic!(
        raw_class c"dictionaryWithObjectsAndKeys:", c"@24@0:8@16" => "dictionaryWithPairList:"
    ),
    variadic!(raw c"initWithObjectsAndKeys:", c"@24@0:8@16" => "initWithPairList:"),
];

methods! { const READING for NSDictionary {
    "initWithDictionary:copyItems:" =>
    init copying(&self, other: Any, copies: bool) -> Result<Option<Owned>> {
        let pairs = pairs_or_none(other)?
            .into_iter()
            .map(|(key, value)| Ok((key, copy_if(copies, value)?)));
        holding(self, pairs.collect::<Result<_>>()?)
    }

    "count" => fn count(&self) -> Result<usize> { own(self, "count").map(Hashed::count) }

    "objectForKey:" => fn object_for_key(&self, key: Any) -> Result<Id> {
        let entries = own(self, "objectForKey:")?;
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
    fn objects_for(&self, keys: Any, marker: Any) -> Result<Owned> {
        let marker = site(self, "objectsForKeys:notFoundMarker:").require(marker, "the marker")?;
        let value = |key: &Owned| Ok(get(self, key)?.unwrap_or_else(|| marker.retain()));
        array(elements_or_none(keys)?.iter().map(value).collect::<Result<_>>()?)
    }

    "keysSortedByValueUsingSelector:" => fn by_selector(&self, it: Sel) -> Result<Owned> {
        keys_by_value(self, by_selector(it))
    }

    "keysSortedByValueUsingComparator:" => fn by_block(&self, it: &Comparator) -> Result<Owned> {
        keys_by_value(self, by_block(it))
    }

    "hash" => fn hash(&self) -> Result<usize> { send::count(self) }
    "isEqual:" => fn is_equal(&self, other: Any) -> Result<bool> { has_same_pairs(self, other) }

    "isEqualToDictionary:" => fn is_equal_to(&self, other: Any) -> Result<bool> {
        has_same_pairs(self, other)
    }

    "description" => fn description(&self) -> Result<Owned> { description::describe(self) }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> {
        if self.class() == __NSDictionaryI::class() {
            Ok(self.retain().into_object())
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

    "keyEnumerator" => fn key_enumerator(&self) -> Result<Owned> {
        own(self, "keyEnumerator")?;
        enumerator::over(self, mutation_count, |this, step| {
            Ok(own(this, "keyEnumerator")?.key_at(step))
        })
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
    fn each_with(&self, _options: usize, block: &Visitor) -> Result<()> { visit_pairs(self, block) }

    "enumerateKeysAndObjectsUsingBlock:" => fn each(&self, block: &Visitor) -> Result<()> {
        visit_pairs(self, block)
    }
} }

fn visit_pairs(this: &Object, block: &Visitor) -> Result<()> {
    visit(this, storage(this), pairs(this)?, |(key, value), stop| {
        block.call((key.as_ptr(), value.as_ptr(), stop))
    })
}

#[inline]
fn kind(allocated: &Object) -> Kind {
    let mutable = [NSMutableDictionary::class(), __NSDictionaryM::class()];
    Kind::of(
        allocated,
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
            send::init_with_pairs(
                allocated,
                to_c_array(values).as_ptr(),
                to_c_array(keys).as_ptr(),
                pairs.len(),
            )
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
pub fn own<'a>(dictionary: &'a Object, selector: &str) -> Result<&'a Hashed<Owned>> {
    storage(dictionary).ok_or_else(|| site(dictionary, selector).is_abstract())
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
    storage(dictionary)
        .map_or_else(|| send::object_for_key(dictionary, key), |entries| value_in(entries, key))
}

pub fn get(dictionary: &Object, key: &Object) -> Result<Option<Owned>> {
    // SAFETY: nothing has run since the dictionary gave it.
    Ok(unsafe { keep(peek(dictionary, key)?) })
}

pub fn keys(dictionary: &Object) -> Result<Vec<Owned>> {
    match storage(dictionary) {
        Some(entries) => Ok(entries.keys()),
        None => enumerator::drain(send::key_enumerator(dictionary)?.as_deref()),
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
        Ok((key, site(dictionary, "objectForKey:").require(value, "a key's value")?))
    };
    keys(dictionary)?.into_iter().enumerate().map(pair).collect()
}

pub fn pairs_or_none(dictionary: Any) -> Result<Vec<Pair>> {
    dictionary.map_or(Ok(Vec::new()), pairs)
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
    if send::count(this)? != send::count(other)? {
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
