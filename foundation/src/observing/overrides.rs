//! The methods of the notifying subclass, each of which gives notice round the original's.
#![allow(unsafe_code, clippy::too_many_arguments)]

use super::change::{
    Change, INSERTION, INTERSECT, MINUS, REMOVAL, REPLACEMENT, UNION, with_notice,
};
use super::property::{Key, Mutator, Property};
use super::record::{NSKeyValueObservationInfo, Watched};
use super::subclass::{add_method, call_original, original_class, subclass_of};
use crate::algorithms::ranges::Ranges;
use crate::collections::dictionary::keys;
use crate::collections::index_set::{NSIndexSet, index_set};
use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::collections::set::set;
use crate::define::*;
use crate::text::string::NSString;

/// See [`Preparer`](super::record::Preparer).
pub fn prepare(property: &Property) -> Result<Option<Class>> {
    let Property { class, mutators, is_automatic, .. } = property;
    if !is_automatic || class.is_metaclass() {
        return Ok(None);
    }
    let setters =
        mutators.methods.iter().map(|&(selector, _)| (selector, _NSSetValueAndNotify as *const ()));
    let mut overrides: Vec<_> = setters.collect();
    if mutators.has_only_ivar {
        overrides.push((sel!("setValue:forKey:"), _NSSetIvarAndNotify as *const ()));
    }
    if class.is_subclass_of(NSMutableDictionary::class()) {
        overrides.push((sel!("setObject:forKey:"), _NSSetEntryAndNotify as *const ()));
        overrides.push((sel!("removeObjectForKey:"), _NSRemoveEntryAndNotify as *const ()));
        overrides.push((sel!("removeAllObjects"), _NSRemoveAllEntriesAndNotify as *const ()));
    }
    // As on a Mac, the class changes even if the key has no setter.
    let subclass = subclass_of(*class)?;
    for (selector, function) in overrides {
        // SAFETY: each function passes its arguments on to the method that it is listed for.
        unsafe {
            add_method(
                subclass,
                selector,
                function,
                class.method_encoding(selector)?.unwrap_or_default(),
            )
        }?;
    }
    Ok(Some(subclass))
}

/// The key, if it is observed and its class leaves the notice to us.
pub fn automatic(object: &Object, key: Any) -> Result<Option<Watched>> {
    let key = key.filter(|key| key.is_kind_of(NSString::class()));
    let Some((info, key)) = NSKeyValueObservationInfo::of(object).zip(key) else { return Ok(None) };
    Ok(info.record().watched(&Key::new(key)?).filter(|watched| watched.property.is_automatic))
}

fn set_with_notice(
    object: &Object,
    watched: Option<Watched>,
    make: impl FnOnce() -> Result<()>,
) -> Result<()> {
    match watched {
        Some(watched) => with_notice(object, &watched, Change::Setting, make),
        None => make(),
    }
}

#[inline]
fn watched_by_selector(object: &Object, selector: Sel) -> Option<(Watched, Mutator)> {
    NSKeyValueObservationInfo::of(object)?.record().contents.with(|contents| {
        contents.keys.iter().filter(|watched| watched.property.is_automatic).find_map(|watched| {
            let mut methods = watched.property.mutators.methods.iter();
            methods.find(|method| method.0 == selector).map(|method| (watched.clone(), method.1))
        })
    })
}

pub fn indexes_in(range: Range<usize>) -> Result<Strong<NSIndexSet>> {
    index_set(Ranges::from(range))?.downcast().map_err(|_| is_abstract())
}

pub fn one_index(index: usize) -> Result<Strong<NSIndexSet>> {
    indexes_in(NSRange { location: index, length: 1 }.within(NOT_FOUND)?)
}

/// # Safety
/// The two words are the arguments of a method of this kind.
#[inline(never)]
unsafe fn change_many(
    object: &Object,
    watched: &Watched,
    mutator: Mutator,
    [first, second]: [usize; 2],
    make: &dyn Fn() -> Result<()>,
) -> Result<()> {
    // SAFETY: it is called only for a word that the mutator's convention makes an object, or nil.
    let argument = |word: usize| unsafe { Object::from_ptr(word as Id) };
    let indexed = |kind, indexes: Option<&NSIndexSet>| match indexes {
        Some(indexes) => with_notice(object, watched, Change::Indexed(kind, indexes), make),
        None => make(),
    };
    let members = |kind, objects: Any| match objects {
        Some(objects) => {
            with_notice(object, watched, Change::Members(kind, objects.treat_as()), make)
        }
        None => make(),
    };
    let many = |word| argument(word).and_then(Object::downcast);
    let alone = || argument(first).map(|member| set([member.owned()].into())).transpose();
    match mutator {
        Mutator::Set => with_notice(object, watched, Change::Setting, make),
        Mutator::InsertOne => indexed(INSERTION, Some(&*one_index(second)?)),
        Mutator::InsertMany => indexed(INSERTION, many(second)),
        Mutator::RemoveOne => indexed(REMOVAL, Some(&*one_index(first)?)),
        Mutator::RemoveMany => indexed(REMOVAL, many(first)),
        Mutator::ReplaceOne => indexed(REPLACEMENT, Some(&*one_index(first)?)),
        Mutator::ReplaceMany => indexed(REPLACEMENT, many(first)),
        Mutator::AddMember => members(UNION, alone()?.as_deref()),
        Mutator::AddMembers => members(UNION, argument(first)),
        Mutator::RemoveMember => members(MINUS, alone()?.as_deref()),
        Mutator::RemoveMembers => members(MINUS, argument(first)),
        Mutator::Intersect => members(INTERSECT, argument(first)),
    }
}

functions! { unsafe extern "C" {
    /// Stands for a setter of any type. AAPCS64 puts one value, or its address, in two integer
    /// registers or four floating-point ones, and these are passed on as they came.
    fn _NSSetValueAndNotify(
        object: &Object,
        selector: Sel,
        x2: usize,
        x3: usize,
        d0: f64,
        d1: f64,
        d2: f64,
        d3: f64,
    ) -> Result<()> {
        // SAFETY: the class is the object's original one, and the arguments are the sender's.
        let make = |class| unsafe { call_original(class, selector, (object, selector, x2, x3, d0, d1, d2, d3)) };
        match watched_by_selector(object, selector) {
            None => make(original_class(object)),
            Some((watched, Mutator::Set)) => {
                with_notice(object, &watched, Change::Setting, || make(watched.property.class))
            }
            // SAFETY: the selector is this mutator's, so those are its arguments.
            Some((watched, mutator)) => unsafe {
                change_many(object, &watched, mutator, [x2, x3], &|| make(watched.property.class))
            },
        }
    }

    /// `setValue:forKey:`, which gives notice only where no setter will.
    fn _NSSetIvarAndNotify(object: &Object, selector: Sel, value: Any, key: Any) -> Result<()> {
        let watched = automatic(object, key)?.filter(|it| it.property.mutators.has_only_ivar);
        // SAFETY: the arguments are the sender's.
        let make = || unsafe { call_original(original_class(object), selector, (object, selector, value, key)) };
        set_with_notice(object, watched, make)
    }

    fn _NSSetEntryAndNotify(object: &Object, selector: Sel, value: Any, key: Any) -> Result<()> {
        // SAFETY: the arguments are the sender's.
        let make = || unsafe { call_original(original_class(object), selector, (object, selector, value, key)) };
        set_with_notice(object, automatic(object, key)?, make)
    }

    fn _NSRemoveEntryAndNotify(object: &Object, selector: Sel, key: Any) -> Result<()> {
        // SAFETY: the arguments are the sender's.
        let make = || unsafe { call_original(original_class(object), selector, (object, selector, key)) };
        set_with_notice(object, automatic(object, key)?, make)
    }

    fn _NSRemoveAllEntriesAndNotify(object: &Object, _selector: Sel) -> Result<()> {
        let dictionary = object.owned();
        keys(&dictionary)?.iter().try_for_each(|key| dictionary.treat_as::<NSMutableDictionary>().remove(key))
    }
} }
