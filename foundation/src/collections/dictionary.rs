//! `NSDictionary`.
#![allow(unsafe_code)]

use super::array::{NSArray, array, elements_or_none};
use super::empty::__NSDictionary0;
use super::enumerator::{self, EnumerationState, Loop};
use super::equality::{equal, equal_or_nil};
use super::hashed::{Hashed, Place};
use super::mutable_dictionary::{__NSDictionaryM, NSMutableDictionary};
use super::set::set;
use super::sorting::{Comparator, Order, by_block, by_selector};
use super::{contents, copy_if, copy_item, description, from_c_array, non_nil, to_c_array};
use crate::algorithms::sort::sort;
use crate::define::cluster::{Kind, Maker};
use crate::define::*;
use crate::text::concrete::is_fixed;

/// A key and its value.
pub type Pair = (Owned, Owned);
pub type Entries = Hashed<Owned>;
type Visitor<R = ()> = Block<(Id, Id, Stop), R>;

class! {
    pub abstract struct NSDictionary: NSObject {
        protocols: [NS_COPYING, NS_MUTABLE_COPYING, NS_FAST_ENUMERATION],
        include: [CONSTRUCTORS, READING, ENUMERATING],
    }
}

/// Programs swizzle these on one private class at a time, so each has its own.
macro_rules! primitives {
    ($class:ident) => {
        methods! { const PRIMITIVES for $class {
            "count" => fn count(&self) -> usize { self.ivars().count() }
            "objectForKey:" => fn get(&self, key: Any) -> Result<Id> { self.ivars().peek(key) }

            "objectForKeyedSubscript:" => fn subscript(&self, key: Any) -> Result<Id> {
                self.ivars().peek(key)
            }

            "keyEnumerator" => fn keys(&self) -> Result<Owned> {
                $crate::collections::dictionary::enumerate(self, Entries::peek_key)
            }
        } }
    };
}
pub(super) use primitives;

class! {
    pub struct __NSDictionaryI: NSDictionary {
        ivars: Entries = Entries::default(),
        include: [PRIMITIVES],
    }
}

primitives!(__NSDictionaryI);

methods! { const CONSTRUCTORS for NSDictionary {
    "init" => init empty(&self) -> Result<Option<Owned>> {
        match kind(self.class()) {
            Kind::Subclass => Ok(Some(self.owned())),
            kind => of_kind(kind, Entries::default()).map(Some),
        }
    }

    "dictionary" => fn empty(class) -> Result<Option<Owned>> {
        match kind(class) {
            Kind::Subclass => Maker::from(class).init(Object::init),
            kind => of_kind(kind, Entries::default()).map(Some),
        }
    }

    "initWithObjects:forKeys:count:" =>
    pub unsafe init init_with_pairs(
        &self,
        values: *const Id,
        keys: *const Id,
        count: usize,
    ) -> Result<Option<Owned>> {
        // SAFETY: the sender counted them.
        let (values, keys) = unsafe { (from_c_array(values, count)?, from_c_array(keys, count)?) };
        let pairs = keys.into_iter().zip(values);
        match kind(self.class()) {
            Kind::Subclass if self.is_kind_of(NSMutableDictionary::class()) => {
                let Some(made) = self.init()? else { return Ok(None) };
                let filled = made.treat_as::<NSMutableDictionary>();
                pairs.into_iter().try_for_each(|(key, value)| filled.set(&value, &key))?;
                Ok(Some(made))
            }
            Kind::Subclass => Err(is_abstract()),
            _ => holding(self, pairs.collect()),
        }
    }

    "dictionaryWithObjects:forKeys:count:" =>
    fn with_pairs(
        class,
        values: *const Id,
        keys: *const Id,
        count: usize,
    ) -> Result<Option<Owned>> {
        let kind @ (Kind::Fixed | Kind::Mutable) = kind(class) else {
            // SAFETY: these are the arguments that the initialiser takes too.
            return Maker::from(class)
                .init(|it: &NSDictionary| unsafe { it.init_with_pairs(values, keys, count) });
        };
        // SAFETY: the sender counted them, and keeps each alive.
        let (values, keys) = unsafe { (non_nil(values, count)?, non_nil(keys, count)?) };
        let entries = Entries::with_capacity(count);
        keys.iter()
            .zip(values)
            .try_for_each(|(key, value)| entries.add_pair(key, value.retain()))?;
        of_kind(kind, entries).map(Some)
    }

    "initWithObject:forKey:" / "dictionaryWithObject:forKey:" =>
    init with_pair(&self, object: &Object, key: &Object) -> Result<Option<Owned>> {
        holding(self, [(key.retain(), object.retain())].into())
    }

    "initWithObjects:forKeys:" / "dictionaryWithObjects:forKeys:" =>
    init with_arrays(
        &self,
        values: Option<&NSArray>,
        keys: Option<&NSArray>,
    ) -> Result<Option<Owned>> {
        let (values, keys) = (elements_or_none(values)?, elements_or_none(keys)?);
        let (objects, count) = (values.len(), keys.len());
        if objects != count {
            return Err(invalid(format_args!(
                "count of objects ({objects}) differs from count of keys ({count})"
            )));
        }
        holding(self, keys.into_iter().zip(values).collect())
    }

    "initWithObjectsAndKeys:" =>
    variadic init with_list(&self, objects: Objects) -> Result<Option<Owned>> {
        holding(self, listed_pairs(objects)?)
    }

    "dictionaryWithObjectsAndKeys:" =>
    variadic fn with_list(class, objects: Objects) -> Result<Option<Owned>> {
        holding(class, listed_pairs(objects)?)
    }

    "initWithDictionary:" / "dictionaryWithDictionary:" =>
    init with_dictionary(&self, other: Option<&NSDictionary>) -> Result<Option<Owned>> {
        match (kind(self.class()), other) {
            (Kind::Subclass, _) | (_, None) => holding(self, pairs_or_none(other)?),
            (kind, Some(other)) => of_kind(kind, copy_entries(other)?).map(Some),
        }
    }

    "initWithDictionary:copyItems:" =>
    init copying(&self, other: Option<&NSDictionary>, copies: bool) -> Result<Option<Owned>> {
        let pairs = pairs_or_none(other)?
            .into_iter()
            .map(|(key, value)| Ok((key, copy_if(copies, value)?)));
        holding(self, pairs.collect::<Result<_>>()?)
    }
} }

methods! { const READING for NSDictionary {
    "count" => pub fn count(&self) -> Result<usize> { Err(is_abstract()) }
    "objectForKey:" => pub fn object_for_key(&self, _key: Any) -> Result<Id> { Err(is_abstract()) }

    "objectForKeyedSubscript:" => fn subscript(&self, key: Any) -> Result<Id> {
        self.object_for_key(key)
    }

    "allKeys" => fn all_keys(&self) -> Result<Owned> { array(keys(self)?) }
    "allValues" => fn all_values(&self) -> Result<Owned> { array(values(self)?) }

    "allKeysForObject:" => fn keys_for(&self, wanted: Any) -> Result<Owned> {
        let mut found = Vec::new();
        visit(self, |key, value, _| {
            equal_or_nil(wanted, Some(value)).map(|is| found.extend(is.then(|| key.retain())))
        })?;
        array(found)
    }

    "objectsForKeys:notFoundMarker:" =>
    fn objects_for(&self, keys: Option<&NSArray>, marker: &Object) -> Result<Owned> {
        let value = |key: &Owned| Ok(get(self, key)?.unwrap_or_else(|| marker.retain()));
        array(elements_or_none(keys)?.iter().map(value).collect::<Result<_>>()?)
    }

    "getObjects:andKeys:count:" =>
    fn get_pairs(&self, values: *mut Id, keys: *mut Id, count: usize) -> Result<()> {
        for (index, (key, value)) in pairs(self)?.into_iter().take(count).enumerate() {
            for (buffer, object) in
                [(keys, key), (values, value)].into_iter().filter(|it| !it.0.is_null())
            {
                // A program's subclass may have made the object only for this.
                let object = if storage(self).is_some() {
                    object.as_ptr()
                } else {
                    ffi::autorelease(object)
                };
                // SAFETY: a buffer that is not null has room for `count` objects.
                unsafe { buffer.add(index).write(object) };
            }
        }
        Ok(())
    }

    "keysSortedByValueUsingSelector:" => fn by_selector(&self, comparison: Sel) -> Result<Owned> {
        // SAFETY: the header says that it names a comparison.
        keys_by_value(self, unsafe { by_selector(comparison) })
    }

    "keysSortedByValueUsingComparator:" =>
    fn by_block(&self, comparator: &Comparator) -> Result<Owned> {
        keys_by_value(self, by_block(comparator))
    }

    "keysSortedByValueWithOptions:usingComparator:" =>
    fn by_block_with(&self, _options: usize, comparator: &Comparator) -> Result<Owned> {
        keys_by_value(self, by_block(comparator))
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
            of_kind(Kind::Fixed, copy_entries(self)?)
        }
    }

    "mutableCopyWithZone:" => fn mutable_copy(&self, _zone: Zone) -> Result<Owned> {
        of_kind(Kind::Mutable, copy_entries(self)?)
    }
} }

methods! { const ENUMERATING for NSDictionary {
    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: &mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the arguments are a `for in` loop's.
        unsafe { Loop::new(state, buffer, capacity) }.fill_with_keys(storage(self), || keys(self))
    }

    "keyEnumerator" => pub fn key_enumerator(&self) -> Result<Owned> { Err(is_abstract()) }

    "objectEnumerator" => fn value_enumerator(&self) -> Result<Owned> {
        match storage(self) {
            Some(_) => enumerate(self, Entries::peek_value),
            None => enumerator::listing(self, values(self)?),
        }
    }

    "keysOfEntriesPassingTest:" => fn passing(&self, test: &Visitor<bool>) -> Result<Owned> {
        keys_passing(self, test)
    }

    "keysOfEntriesWithOptions:passingTest:" =>
    fn passing_with(&self, _options: usize, test: &Visitor<bool>) -> Result<Owned> {
        keys_passing(self, test)
    }

    "enumerateKeysAndObjectsUsingBlock:" => fn each(&self, block: &Visitor) -> Result<()> {
        visit(self, |key, value, stop| block.call((key.as_ptr(), value.as_ptr(), stop)))
    }

    "enumerateKeysAndObjectsWithOptions:usingBlock:" =>
    fn each_with(&self, _options: usize, block: &Visitor) -> Result<()> {
        visit(self, |key, value, stop| block.call((key.as_ptr(), value.as_ptr(), stop)))
    }
} }

impl Entries {
    /// A value, which is good until the dictionary next changes.
    #[inline(always)]
    pub fn peek(&self, key: Any) -> Result<Id> {
        let Some(key) = key else { return Ok(NIL) };
        Ok(self.position(key)?.map_or(NIL, |position| self.peek_value(position)))
    }

    /// A key that is there already stays.
    #[inline(always)]
    pub fn set(&self, key: &Object, value: Owned) -> Result<()> {
        match self.place(key)? {
            Place::Taken(position) => drop(self.replace_value(position, value)),
            Place::Free(hash) if is_fixed(key) => self.push(hash, key.retain(), value),
            Place::Free(hash) => self.push(hash, self.unchanged_by(|| copy_item(key))?, value),
        }
        Ok(())
    }

    /// For a dictionary that is being made. Of two pairs with equal keys, the later stays whole.
    #[inline]
    fn add_pair(&self, key: &Object, value: Owned) -> Result<()> {
        let key = copy_item(key)?;
        match self.place(&key)? {
            Place::Taken(at) => drop((self.replace_key(at, key), self.replace_value(at, value))),
            Place::Free(hash) => self.push(hash, key, value),
        }
        Ok(())
    }
}

/// An enumerator of the keys or the values of one of our own dictionaries.
pub fn enumerate(dictionary: &Object, item_at: fn(&Entries, usize) -> Id) -> Result<Owned> {
    let mutation_count = |this: &Object| storage(this).map_or(0, |it| it.mutations().get());
    enumerator::over(dictionary, mutation_count, move |this, step| {
        Ok(storage(this).map_or(NIL, |entries| item_at(entries, step)))
    })
}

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

/// Runs a step for each key and its value, until one stops.
fn visit(this: &Object, mut step: impl FnMut(&Object, &Object, Stop) -> Result<()>) -> Result<()> {
    let Some(entries) = storage(this) else {
        return enumerator::until_stopped(&pairs(this)?, |(key, value), stop| {
            step(key, value, stop)
        });
    };
    entries.visit(this, |position, stop| {
        match entries.key_at(position).zip(entries.value_at(position)) {
            Some((key, value)) => step(&key, &value, stop),
            None => Ok(()),
        }
    })
}

fn keys_passing(this: &Object, test: &Visitor<bool>) -> Result<Owned> {
    let mut passed = Vec::new();
    visit(this, |key, value, stop| {
        let passes = test.call((key.as_ptr(), value.as_ptr(), stop))?;
        passed.extend(passes.then(|| key.retain()));
        Ok(())
    })?;
    set(passed)
}

#[inline(always)]
fn kind(class: Class) -> Kind {
    let fixed = [NSDictionary::class(), __NSDictionaryI::class(), __NSDictionary0::class()];
    Kind::of(class, &fixed, &[NSMutableDictionary::class(), __NSDictionaryM::class()])
}

pub fn of_kind(kind: Kind, entries: Entries) -> Result<Owned> {
    match kind {
        Kind::Mutable => __NSDictionaryM::with_ivars(entries).map(Strong::into_object),
        _ => __NSDictionaryI::with_ivars(entries).map(Strong::into_object),
    }
}

/// What an initialiser, or a class method, returns.
fn holding<'a>(maker: impl Into<Maker<'a>>, pairs: Vec<Pair>) -> Result<Option<Owned>> {
    let maker = maker.into();
    match kind(maker.class()) {
        Kind::Subclass => maker.init(|allocated: &NSDictionary| {
            let keys = to_c_array(pairs.iter().map(|pair| &pair.0));
            let values = to_c_array(pairs.iter().map(|pair| &pair.1));
            // SAFETY: the count is that of the pairs, which outlive the message.
            unsafe { allocated.init_with_pairs(values.as_ptr(), keys.as_ptr(), pairs.len()) }
        }),
        kind => of_kind(kind, entries_of(pairs)?).map(Some),
    }
}

pub fn dictionary(pairs: Vec<Pair>) -> Result<Owned> {
    of_kind(Kind::Fixed, entries_of(pairs)?)
}

pub fn entries_of(pairs: Vec<Pair>) -> Result<Entries> {
    let entries = Entries::with_capacity(pairs.len());
    pairs.into_iter().try_for_each(|(key, value)| entries.add_pair(&key, value))?;
    Ok(entries)
}

fn copy_entries(dictionary: &Object) -> Result<Entries> {
    match storage(dictionary) {
        Some(entries) => Ok(entries.map(|position| entries.value_at(position))),
        None => entries_of(pairs(dictionary)?),
    }
}

#[inline(always)]
pub fn storage(dictionary: &Object) -> Option<&Entries> {
    contents!(dictionary, __NSDictionaryM, __NSDictionaryI)
}

/// A value, which is good until the dictionary next changes.
pub fn peek(dictionary: &Object, key: &Object) -> Result<Id> {
    match storage(dictionary) {
        Some(entries) => entries.peek(Some(key)),
        None => dictionary.treat_as::<NSDictionary>().object_for_key(Some(key)),
    }
}

pub fn get(dictionary: &Object, key: &Object) -> Result<Option<Owned>> {
    // SAFETY: it is nil or an object, and nothing has run since the dictionary gave it.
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
    match storage(dictionary) {
        Some(entries) => Ok((0..entries.count()).filter_map(|at| entries.value_at(at)).collect()),
        None => {
            let value = |key: &Owned| require(get(dictionary, key)?, "a key's value");
            keys(dictionary)?.iter().map(value).collect()
        }
    }
}

/// The pairs as they are now, safe from whatever then happens to the dictionary.
pub fn pairs(dictionary: &Object) -> Result<Vec<Pair>> {
    if storage(dictionary).is_some() {
        return Ok(keys(dictionary)?.into_iter().zip(values(dictionary)?).collect());
    }
    let pair = |key: Owned| require(get(dictionary, &key)?, "a key's value").map(|it| (key, it));
    keys(dictionary)?.into_iter().map(pair).collect()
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

fn has_same_pairs(this: &NSDictionary, other: Any) -> Result<bool> {
    let Some(other) = other else { return Ok(false) };
    if !other.passes_for::<NSDictionary>()?
        || this.count()? != other.treat_as::<NSDictionary>().count()?
    {
        return Ok(false);
    }
    check_depth(this)?;
    let mut are_equal = true;
    visit(this, |key, value, stop| {
        are_equal = get(other, key)?.map_or(Ok(false), |others| equal(value, &others))?;
        // SAFETY: the flag lasts for this step.
        unsafe { stop.write(!are_equal) };
        Ok(())
    })?;
    Ok(are_equal)
}
