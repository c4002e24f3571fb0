//! What a class says about one of its keys: how it is changed, and what else changes it.

use alloc::string::String;

use super::subclass::is_overridden;
use crate::collections::array::{NSArray, elements};
use crate::collections::equality::at_a_glance;
use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::collections::set::{members, set};
use crate::define::*;
use crate::key_value::accessors::{Access, method_for, setter};
use crate::key_value::names::{split, text_of};
use crate::messaging::signature::of_method;
use crate::sharing::*;
use crate::text::concrete::{is_fixed, string_of};
use crate::text::string::NSString;

/// One of our own immutable strings, so comparing two runs none of the program's code.
#[derive(Clone)]
pub struct Key(pub SharedObject);

impl Key {
    #[inline]
    pub fn new(name: &Object) -> Result<Self> {
        Ok(Self(Shared(if is_fixed(name) { name.owned() } else { string_of(text_of(name)?)? })))
    }

    /// The keys of a path. An operator such as `@count`, and what follows it, is not observed.
    pub fn all_in(path: &Object) -> Result<Vec<Self>> {
        let (mut keys, mut rest) = (Vec::new(), Some(path.owned()));
        while let Some(path) = rest.take() {
            let parts = split(&path)?;
            let key = parts.as_ref().map_or_else(|| path.clone(), |[key, _]| key.owned());
            rest = parts.map(|[_, rest]| rest.owned());
            if !keys.is_empty() && text_of(&key)?.starts_with('@') {
                break;
            }
            keys.push(Self::new(&key)?);
        }
        Ok(keys)
    }

    pub fn name(&self) -> &NSString {
        self.0.treat_as()
    }
}

impl PartialEq for Key {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        at_a_glance(&self.0, &other.0) == Some(true)
    }
}

/// A kind of method that changes a property. Its name is made from the key.
#[derive(Clone, Copy, PartialEq)]
pub enum Mutator {
    Set,
    InsertOne,
    InsertMany,
    RemoveOne,
    RemoveMany,
    ReplaceOne,
    ReplaceMany,
    AddMember,
    AddMembers,
    RemoveMember,
    RemoveMembers,
    Intersect,
}

const TO_MANY: [(Mutator, &str, &str); 11] = [
    (Mutator::InsertOne, "insertObject:in", "AtIndex:"),
    (Mutator::InsertMany, "insert", ":atIndexes:"),
    (Mutator::RemoveOne, "removeObjectFrom", "AtIndex:"),
    (Mutator::RemoveMany, "remove", "AtIndexes:"),
    (Mutator::ReplaceOne, "replaceObjectIn", "AtIndex:withObject:"),
    (Mutator::ReplaceMany, "replace", "AtIndexes:with"),
    (Mutator::AddMember, "add", "Object:"),
    (Mutator::AddMembers, "add", ":"),
    (Mutator::RemoveMember, "remove", "Object:"),
    (Mutator::RemoveMembers, "remove", ":"),
    (Mutator::Intersect, "intersect", ":"),
];

/// The ways in which a class's instances change a key.
pub struct Mutators {
    pub methods: Vec<(Sel, Mutator)>,
    /// It has no setter, so `setValue:forKey:` writes an ivar.
    pub has_only_ivar: bool,
}

impl Mutators {
    /// As on a Mac, only a method that returns nothing counts.
    pub fn of(class: Class, key: &Key) -> Result<Self> {
        let (text, access, mut found) = (text_of(&key.0)?, setter(class, &key.0)?, Vec::new());
        if let Access::Method(selector, _) = access {
            found.push((selector, Mutator::Set));
        }
        for (mutator, prefix, suffix) in TO_MANY {
            let mut suffix = String::from(suffix);
            if mutator == Mutator::ReplaceMany {
                suffix += &text;
                suffix
                    .get_mut("AtIndexes:with".len()..)
                    .and_then(|key| key.get_mut(..1))
                    .map(str::make_ascii_uppercase);
                suffix += ":";
            }
            found.extend(
                method_for(class, prefix, &text, &suffix)?.map(|selector| (selector, mutator)),
            );
        }
        let mut methods = Vec::new();
        for (selector, mutator) in found {
            let signature = of_method(class, selector)?;
            methods
                .extend(signature.filter(|it| it.slots[0].size == 0).map(|_| (selector, mutator)));
        }
        Ok(Self { methods, has_only_ivar: matches!(access, Access::Ivar(..)) })
    }

    pub fn find(&self, wanted: Mutator) -> Option<Sel> {
        self.methods.iter().find(|(_, mutator)| *mutator == wanted).map(|(selector, _)| *selector)
    }
}

pub struct Property {
    /// The class that an instance has when it is not observed.
    pub class: Class,
    pub key: Key,
    pub mutators: Mutators,
    /// Whether the subclass is to give notice of changes.
    pub is_automatic: bool,
    /// Whether the class has its own `willChangeValueForKey:` or `didChangeValueForKey:`.
    pub overrides_notice: bool,
    /// The key paths whose changes are changes of this key.
    pub dependencies: Vec<Vec<Key>>,
}

impl Property {
    /// Each class is asked about each key once. `reported` is what its instances say it is.
    pub fn of(class: Class, reported: Class, key: &Key) -> Result<Arc<Self>> {
        static KNOWN: SpinLock<Map<(usize, String), Arc<Property>>> =
            SpinLock::new(Map::with_hasher(rustc_hash::FxBuildHasher));
        let name = (address(Some(class.as_object())), text_of(&key.0)?);
        if let Some(known) = KNOWN.with(|known| known.get(&name).cloned()) {
            return Ok(known);
        }
        // Any string is a dictionary's key, so those are not looked for as methods, or remembered.
        let is_dictionary = class.is_subclass_of(NSMutableDictionary::class());
        let paths = match Object::paths_affecting(reported, key.name())? {
            Some(paths) if paths.is_kind_of(NSArray::class()) => elements(&paths)?,
            paths => paths.map_or(Ok(Vec::new()), |paths| members(&paths))?,
        };
        let property = Arc::new(Self {
            class,
            key: key.clone(),
            mutators: match is_dictionary {
                true => Mutators { methods: Vec::new(), has_only_ivar: false },
                false => Mutators::of(class, key)?,
            },
            is_automatic: Object::notifies_automatically(reported, key.name())?,
            overrides_notice: is_overridden(
                class,
                NSObject::class(),
                sel!("willChangeValueForKey:"),
            )? || is_overridden(
                class,
                NSObject::class(),
                sel!("didChangeValueForKey:"),
            )?,
            dependencies: paths.iter().map(|path| Key::all_in(path)).collect::<Result<_>>()?,
        });
        if !is_dictionary {
            drop(KNOWN.with(|known| known.insert(name, property.clone())));
        }
        Ok(property)
    }
}

category!(NSObject (NSKeyValueObservingCustomization): CUSTOMIZING);

methods! { const CUSTOMIZING for NSObject as Customizing {
    "automaticallyNotifiesObserversForKey:" =>
    pub fn notifies_automatically(class, key: &NSString) -> Result<bool> {
        Ok(ask(class, "automaticallyNotifiesObserversOf", key)?.unwrap_or(true))
    }

    "keyPathsForValuesAffectingValueForKey:" =>
    pub fn paths_affecting(class, key: &NSString) -> Result<Owned> {
        let paths: Option<Option<Owned>> = ask(class, "keyPathsForValuesAffecting", key)?;
        paths.flatten().map_or_else(|| set(Vec::new()), Ok)
    }
} }

/// The answer of the class method that is named for the key, if there is one.
#[allow(unsafe_code)]
fn ask<R: bare_objc_runtime::Value<Owned = R>>(
    class: Class,
    prefix: &str,
    key: &Object,
) -> Result<Option<R>> {
    let selector = method_for(class.metaclass(), prefix, &text_of(key)?, "")?;
    // SAFETY: both callers ask for the type that Apple's convention gives a method of that name.
    selector.map(|selector| unsafe { ffi::send(class, selector, ()) }).transpose()
}
