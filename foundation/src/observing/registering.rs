//! Adding and removing observers.

use core::sync::atomic::AtomicBool;

use super::change::tell_initial;
use super::hooking::hook;
use super::overrides::prepare;
use super::property::Key;
use super::record::{NSKeyValueObservationInfo, Options, Record, Registration};
use crate::collections::array::{NSArray, at};
use crate::collections::index_set::NSIndexSet;
use crate::define::*;
use crate::key_value::names::text_of;
use crate::sharing::*;
use crate::text::string::NSString;

/// A `void *` that is only ever compared, and given back.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Context(pub usize);

plain_data!(unsafe Context = "^v");

category!(NSObject (NSKeyValueObserverRegistration): REGISTERING);
category!(NSArray (NSKeyValueObserverRegistration): FOR_ELEMENTS);

methods! { const REGISTERING for NSObject as Registering {
    "addObserver:forKeyPath:options:context:" =>
    pub fn add_observer(
        &self,
        observer: &Object,
        path: &NSString,
        options: usize,
        context: Context,
    ) -> Result<()> {
        let (text, options) = (text_of(path)?, Options::from_bits_truncate(options));
        trace!(Observe, Some(super::subclass::original_class(self)), "observe",
            "{} starts to observe `{text}` of {}", Identity(observer), Identity(self));
        let path = Key::new(path)?;
        let registration = Arc::new(Registration {
            serial: next_serial(),
            observer: share_weakly(observer),
            object: share_weakly(self),
            observer_address: address(Some(observer)),
            object_address: address(Some(self)),
            keys: Key::all_in(&path.0)?,
            path,
            has_dots: text.contains('.'),
            path_has_operator: text.contains(".@"),
            options,
            context: context.0,
            prepare,
            is_removed: AtomicBool::new(false),
            hooks: SpinLock::new(Vec::new()),
        });
        hook(&registration, self)?;
        let place = (registration.observer_address, registration.serial);
        Record::for_object(self)?
            .contents
            .with(|it| it.registrations.insert(place, registration.clone()));
        if options.contains(Options::INITIAL) { tell_initial(registration, self) } else { Ok(()) }
    }

    "removeObserver:forKeyPath:" =>
    pub fn remove_observer(&self, observer: Any, path: &NSString) -> Result<()> {
        remove(self, observer, path, None)
    }

    "removeObserver:forKeyPath:context:" =>
    pub fn remove_observer_with(
        &self,
        observer: Any,
        path: &NSString,
        context: Context,
    ) -> Result<()> {
        remove(self, observer, path, Some(context.0))
    }

    "observationInfo" => fn observation_info(&self) -> Context {
        let is_observed = |info: &Strong<NSKeyValueObservationInfo>| {
            info.record().contents.with(|contents| !contents.keys.is_empty())
        };
        Context(
            NSKeyValueObservationInfo::of(self)
                .filter(is_observed)
                .map_or(0, |info| info.as_ptr() as usize),
        )
    }
} }

/// Removes the latest registration that fits.
fn remove(object: &Object, observer: Any, path: &NSString, context: Option<usize>) -> Result<()> {
    let (key, observer_address) = (Key::new(path)?, address(observer));
    let found = NSKeyValueObservationInfo::of(object).and_then(|info| {
        info.record().contents.with(|contents| {
            let mut own =
                contents.registrations.range((observer_address, 0)..=(observer_address, u64::MAX));
            let (&place, _) =
                own.rfind(|(_, it)| it.path == key && context.is_none_or(|c| c == it.context))?;
            contents.registrations.remove(&place)
        })
    });
    let Some(registration) = found else {
        let observer = observer
            .map_or("(null)".into(), |it| alloc::format!("<{} {:p}>", it.class(), it.as_ptr()));
        return Err(raise!(
            NSRangeException,
            "Cannot remove an observer {observer} for the key path \"{}\" from <{} {:p}> because it \
             is not registered as an observer.",
            text_of(path)?,
            object.reported_class()?.unwrap_or(object.class()),
            object.as_ptr()
        ));
    };
    trace!(
        Observe,
        Some(super::subclass::original_class(object)),
        "observe",
        "an observer of `{}` leaves {}",
        text_of(path)?,
        Identity(object)
    );
    registration.remove()
}

methods! { const FOR_ELEMENTS for NSArray {
    "addObserver:toObjectsAtIndexes:forKeyPath:options:context:" =>
    fn add_to_each(
        &self,
        observer: &Object,
        indexes: &NSIndexSet,
        path: &NSString,
        options: usize,
        context: Context,
    ) -> Result<()> {
        each(self, indexes, |element| element.add_observer(observer, path, options, context))
    }

    "removeObserver:fromObjectsAtIndexes:forKeyPath:" =>
    fn remove_from_each(&self, observer: Any, indexes: &NSIndexSet, path: &NSString) -> Result<()> {
        each(self, indexes, |element| element.remove_observer(observer, path))
    }

    "removeObserver:fromObjectsAtIndexes:forKeyPath:context:" =>
    fn remove_from_each_with(
        &self,
        observer: Any,
        indexes: &NSIndexSet,
        path: &NSString,
        context: Context,
    ) -> Result<()> {
        each(self, indexes, |element| element.remove_observer_with(observer, path, context))
    }
} }

fn each(array: &NSArray, indexes: &NSIndexSet, step: impl Fn(&Object) -> Result<()>) -> Result<()> {
    indexes.ranges().iter().flatten().try_for_each(|index| step(&*at(array, index)?))
}
