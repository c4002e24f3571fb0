//! Who is observing what: the record that an observed object has, and the registrations in it.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_kernel::lock::Mutex;

use super::property::{Key, Property};
use super::subclass::exchange_class;
use crate::define::*;
use crate::sharing::*;
use crate::text::concrete::string_of;
use crate::text::formatting::describe;

bitflags::bitflags! {
    /// `NSKeyValueObservingOptions`.
    #[derive(Clone, Copy)]
    pub struct Options: usize {
        const NEW = 1;
        const OLD = 2;
        const INITIAL = 4;
        const PRIOR = 8;
    }
}

/// Gives the notifying subclass its methods for a property, and gives the subclass if it needs one.
/// Those methods give notice, and notice moves hooks, so hooking reaches them only through this.
pub type Preparer = fn(&Property) -> Result<Option<Class>>;

/// One call of `addObserver:`. It owns neither the observer nor the object.
pub struct Registration {
    pub serial: u64,
    pub observer: Shared<Weak<Object>>,
    pub object: Shared<Weak<Object>>,
    /// These two are known even while they are deallocating.
    pub observer_address: usize,
    pub object_address: usize,
    pub path: Key,
    pub keys: Vec<Key>,
    /// Whether the path is more than one key.
    pub has_dots: bool,
    /// The keys then lead to what the operator works on, and not to the value.
    pub path_has_operator: bool,
    pub options: Options,
    pub context: usize,
    pub prepare: Preparer,
    pub is_removed: AtomicBool,
    /// Where it is hooked now. It changes under [`HOOKING`].
    pub hooks: SpinLock<Vec<(Arc<Record>, Key)>>,
}

/// What a change of one key of one object means to a registration.
#[derive(Clone, Copy, PartialEq)]
pub struct Role {
    /// The key leads on to other objects, whose hooks must then be moved.
    pub is_link: bool,
    /// The key's value is the very one that is observed, so a to-many change is passed on as such.
    pub is_value: bool,
}

#[derive(Clone)]
pub struct Hook {
    pub registration: Arc<Registration>,
    pub role: Role,
}

/// One key of an object, and all that is hooked to it.
#[derive(Clone)]
pub struct Watched {
    pub property: Arc<Property>,
    pub hooks: Roster<Hook>,
}

/// A change that is under way, as one registration will be told of it.
pub struct Pending {
    pub hook: Hook,
    pub kind: usize,
    pub indexes: Option<SharedObject>,
    pub old: Option<SharedObject>,
    /// For a set, what will be added is known beforehand.
    pub new: Option<SharedObject>,
}

/// A `willChange…` that awaits its `didChange…` on the same thread.
pub struct Begun {
    pub key: Key,
    pub thread: usize,
    pub pending: Vec<Pending>,
}

#[derive(Default)]
pub struct Contents {
    pub keys: Vec<Watched>,
    /// Those that were added to this object, by their observers' addresses and serial numbers.
    pub registrations: BTreeMap<(usize, u64), Arc<Registration>>,
    pub begun: Vec<Begun>,
    /// The class that it was given, and the one that it had.
    pub classes: Option<(Class, Class)>,
}

pub struct Record {
    object: Shared<Weak<Object>>,
    pub contents: SpinLock<Contents>,
}

/// Is held while hooks and classes are changed, which runs none of the program's code.
pub static HOOKING: Mutex<()> = Mutex::new(());

/// Ties a record to the life of its object.
pub struct Tie(pub Arc<Record>);

impl Drop for Tie {
    /// An object that dies while it is observed takes its registrations with it.
    fn drop(&mut self) {
        let contents = self.0.contents.with(core::mem::take);
        for registration in contents.registrations.values() {
            registration.remove().unwrap_or_else(|raised| raised.terminate());
        }
    }
}

class! {
    pub struct NSKeyValueObservationInfo: NSObject where Self: Sync {
        ivars: Tie = Tie(Record::new(Weak::default())),
        include: [METHODS],
    }
}

methods! { const METHODS for NSKeyValueObservationInfo {
    "description" => fn description(&self) -> Result<Owned> {
        let all: Vec<_> =
            self.record().contents.with(|it| it.registrations.values().cloned().collect());
        let line = |registration: &Arc<Registration>| {
            let Registration { observer_address, path, options, context, .. } = &**registration;
            let [new, old, prior] = [Options::NEW, Options::OLD, Options::PRIOR]
                .map(|option| if options.contains(option) { "YES" } else { "NO" });
            Ok(format!(
                "<NSKeyValueObservance {:p}: Observer: {observer_address:#x}, Key path: {}, \
                 Options: <New: {new}, Old: {old}, Prior: {prior}> Context: {context:#x}>\n",
                *registration,
                describe(Some(path.name()))?
            ))
        };
        let lines = all.iter().map(line).collect::<Result<String>>()?;
        string_of(format!("<{} {:p}> (\n{lines})", self.class(), self.as_ptr()))
    }
} }

static RECORDS: Association<NSKeyValueObservationInfo> = Association::new();

impl NSKeyValueObservationInfo {
    #[inline]
    pub fn of(object: &Object) -> Option<Strong<Self>> {
        RECORDS.get(object)
    }

    #[inline]
    pub fn record(&self) -> &Arc<Record> {
        &self.ivars().0
    }
}

impl Record {
    fn new(object: Weak<Object>) -> Arc<Self> {
        Arc::new(Self { object: Shared(object), contents: SpinLock::new(Contents::default()) })
    }

    /// The object's record, which is made if it has none, and then lasts as long as it does.
    pub fn for_object(object: &Object) -> Result<Arc<Self>> {
        let make = || {
            let info = NSKeyValueObservationInfo::with_ivars(Tie(Self::new(Weak::new(object))))?;
            RECORDS.get_or_set(object, info)
        };
        Ok(NSKeyValueObservationInfo::of(object).map_or_else(make, Ok)?.record().clone())
    }

    #[inline]
    pub fn watched(&self, key: &Key) -> Option<Watched> {
        self.contents
            .with(|contents| contents.keys.iter().find(|it| it.property.key == *key).cloned())
    }

    pub fn hook(&self, property: &Arc<Property>, hook: Hook) {
        self.contents.with(|Contents { keys, .. }| {
            let known = keys.iter().position(|it| it.property.key == property.key);
            let at = known.unwrap_or_else(|| {
                keys.push(Watched { property: property.clone(), hooks: Roster::default() });
                keys.len() - 1
            });
            keys[at].hooks.insert(hook.registration.serial, hook)
        });
    }

    /// With its last hook, the object loses its notifying class. It is then returned, for the
    /// caller to release once [`HOOKING`] is open.
    pub fn unhook(&self, key: &Key, serial: u64) -> Result<Option<Owned>> {
        let (_removed, classes) = self.contents.with(|Contents { keys, classes, .. }| {
            let at = keys.iter().position(|it| it.property.key == *key);
            let hook = at.and_then(|at| keys[at].hooks.remove(serial));
            let emptied = at.filter(|&at| keys[at].hooks.is_empty()).map(|at| keys.swap_remove(at));
            ((hook, emptied), classes.take_if(|_| keys.is_empty()))
        });
        let Some((subclass, original)) = classes else { return Ok(None) };
        let object = self.object.load();
        object.iter().try_for_each(|object| exchange_class(object, subclass, original))?;
        Ok(object)
    }
}

impl Registration {
    pub fn remove(&self) -> Result<()> {
        let hooking = HOOKING.lock();
        self.is_removed.store(true, Relaxed);
        let hooks = self.hooks.with(core::mem::take);
        let unhook = |(record, key): &(Arc<Record>, Key)| record.unhook(key, self.serial);
        let objects: Vec<_> = hooks.iter().map(unhook).collect();
        drop(hooking);
        objects.into_iter().try_for_each(|object| object.map(drop))
    }
}
