//! Giving notice of a change: before it, and after it.

use core::sync::atomic::Ordering::Relaxed;

use super::hooking::hook;
use super::property::Key;
use super::record::{
    Begun, Hook, NSKeyValueObservationInfo, Options, Pending, Registration, Role, Watched,
};
use crate::collections::array::{array, at};
use crate::collections::dictionary::{Entries, of_kind};
use crate::collections::index_set::NSIndexSet;
use crate::collections::set::{NSSet, has, members, set};
use crate::define::cluster::Kind;
use crate::define::*;
use crate::key_value::keys::Keys;
use crate::key_value::paths::KeyPaths;
use crate::sharing::*;
use crate::text::formatting::describe;
use crate::text::string::NSString;
use crate::values::null::or_null;
use crate::values::number::number;

string_constants! {
    NSKeyValueChangeKindKey = c"kind";
    NSKeyValueChangeNewKey = c"new";
    NSKeyValueChangeOldKey = c"old";
    NSKeyValueChangeIndexesKey = c"indexes";
    NSKeyValueChangeNotificationIsPriorKey = c"notificationIsPrior";
}

// `NSKeyValueChange`.
pub const SETTING: usize = 1;
pub const INSERTION: usize = 2;
pub const REMOVAL: usize = 3;
pub const REPLACEMENT: usize = 4;

// `NSKeyValueSetMutationKind`.
pub const UNION: usize = 1;
pub const MINUS: usize = 2;
pub const INTERSECT: usize = 3;
pub const SET_SET: usize = 4;

#[derive(Clone, Copy)]
pub enum Change<'a> {
    Setting,
    /// An insertion, a removal or a replacement.
    Indexed(usize, &'a NSIndexSet),
    /// A kind of set mutation.
    Members(usize, &'a NSSet),
}

category!(NSObject (NSKeyValueObserverNotification): NOTICE);

methods! { const NOTICE for NSObject as Notice {
    "willChangeValueForKey:" => pub fn will_change(&self, key: &NSString) -> Result<()> {
        begin(self, key, Change::Setting)
    }

    "didChangeValueForKey:" => pub fn did_change(&self, key: &NSString) -> Result<()> {
        end(self, key)
    }

    "willChange:valuesAtIndexes:forKey:" =>
    pub fn will_change_indexes(
        &self,
        kind: usize,
        indexes: &NSIndexSet,
        key: &NSString,
    ) -> Result<()> {
        begin(
            self,
            key,
            if kind == SETTING { Change::Setting } else { Change::Indexed(kind, indexes) },
        )
    }

    "didChange:valuesAtIndexes:forKey:" =>
    pub fn did_change_indexes(
        &self,
        _kind: usize,
        _indexes: &NSIndexSet,
        key: &NSString,
    ) -> Result<()> {
        end(self, key)
    }

    "willChangeValueForKey:withSetMutation:usingObjects:" =>
    pub fn will_change_members(&self, key: &NSString, kind: usize, objects: &NSSet) -> Result<()> {
        begin(self, key, Change::Members(kind, objects))
    }

    "didChangeValueForKey:withSetMutation:usingObjects:" =>
    pub fn did_change_members(&self, key: &NSString, _kind: usize, _objects: &NSSet) -> Result<()> {
        end(self, key)
    }

    "observeValueForKeyPath:ofObject:change:context:" =>
    pub unsafe fn observe(
        &self,
        path: Any,
        object: Any,
        change: Any,
        context: *mut c_void,
    ) -> Result<()> {
        Err(raise!(
            NSInternalInconsistencyException,
            "{}: An -observeValueForKeyPath:ofObject:change:context: message was received but not \
             handled.\nKey path: {}\nObserved object: {}\nChange: {}\nContext: {context:p}",
            Identity(self),
            describe(path)?,
            describe(object)?,
            describe(change)?
        ))
    }
} }

fn begin(object: &Object, key: &Object, change: Change) -> Result<()> {
    let Some(info) = NSKeyValueObservationInfo::of(object) else { return Ok(()) };
    let (record, key) = (info.record(), Key::new(key)?);
    let Some(watched) = record.watched(&key) else { return Ok(()) };
    let begun =
        Begun { key, thread: ffi::thread_identity(), pending: before(object, &watched, change)? };
    record.contents.with(|contents| contents.begun.push(begun));
    Ok(())
}

/// With no change begun there is nothing to tell, as on a Mac.
fn end(object: &Object, key: &Object) -> Result<()> {
    let Some(info) = NSKeyValueObservationInfo::of(object) else { return Ok(()) };
    let (key, thread) = (Key::new(key)?, ffi::thread_identity());
    let begun = info.record().contents.with(|contents| {
        let at = contents.begun.iter().rposition(|it| it.thread == thread && it.key == key)?;
        Some(contents.begun.remove(at))
    });
    begun.map_or(Ok(()), |begun| after(&object.owned(), begun.pending))
}

/// Makes a change with notice on both sides of it. A class that overrides the messages of notice is
/// sent them. An observer may release the object, so it is kept until the end.
#[inline]
pub fn with_notice(
    object: &Object,
    watched: &Watched,
    change: Change,
    make: impl FnOnce() -> Result<()>,
) -> Result<()> {
    let (object, key) = (object.owned(), watched.property.key.name());
    match change {
        Change::Setting if !watched.property.overrides_notice => {
            let pending = before(&object, watched, change)?;
            make().and_then(|()| after(&object, pending))
        }
        Change::Setting => {
            object.will_change(key).and_then(|()| make()).and_then(|()| object.did_change(key))
        }
        Change::Indexed(kind, indexes) => {
            object.will_change_indexes(kind, indexes, key)?;
            make().and_then(|()| object.did_change_indexes(kind, indexes, key))
        }
        Change::Members(kind, objects) => {
            object.will_change_members(key, kind, objects)?;
            make().and_then(|()| object.did_change_members(key, kind, objects))
        }
    }
}

/// Notes the old values, and tells those who asked to be told beforehand.
fn before(changing: &Object, watched: &Watched, change: Change) -> Result<Vec<Pending>> {
    trace!(
        Observe,
        Some(super::subclass::original_class(changing)),
        "observe",
        "`{}` of {} will change",
        crate::key_value::names::text_of(watched.property.key.name())?,
        Identity(changing)
    );
    let mut all = Vec::with_capacity(watched.hooks.len());
    for hook in watched.hooks.iter() {
        let registration = &hook.registration;
        let mut pending =
            Pending { hook: hook.clone(), kind: SETTING, indexes: None, old: None, new: None };
        let change = if hook.role.is_value { change } else { Change::Setting };
        if registration.options.intersects(Options::OLD | Options::PRIOR)
            || !matches!(change, Change::Setting)
        {
            let Some(object) = registration.live_object(changing) else { continue };
            pending.look_ahead(&object, change)?;
            if registration.options.contains(Options::PRIOR) {
                let is_prior = (NSKeyValueChangeNotificationIsPriorKey, number(true)?);
                pending.tell(&object, Some(is_prior))?;
            }
        }
        all.push(pending);
    }
    Ok(all)
}

/// As on a Mac, the latest observer is told first. Every hook is moved before any is told.
fn after(changed: &Object, all: Vec<Pending>) -> Result<()> {
    for Pending { hook: Hook { registration, .. }, .. } in
        all.iter().filter(|it| it.hook.role.is_link)
    {
        registration.live_object(changed).map(|object| hook(registration, &object)).transpose()?;
    }
    for pending in all.iter().rev() {
        if let Some(object) = pending.hook.registration.live_object(changed) {
            pending.tell(
                &object,
                pending.new_value(&object)?.map(|new| (NSKeyValueChangeNewKey, new)),
            )?;
        }
    }
    Ok(())
}

/// Tells a new observer the value as it is.
pub fn tell_initial(registration: Arc<Registration>, object: &Object) -> Result<()> {
    let hook = Hook { registration, role: Role { is_link: false, is_value: true } };
    after(object, [Pending { hook, kind: SETTING, indexes: None, old: None, new: None }].into())
}

impl Registration {
    /// The object that it was added to, unless it has been removed or that object has gone.
    #[inline]
    fn live_object(&self, changing: &Object) -> Option<Owned> {
        if self.is_removed.load(Relaxed) {
            None
        } else if self.object_address == address(Some(changing)) {
            Some(changing.owned())
        } else {
            self.object.load()
        }
    }

    #[inline]
    fn value(&self, object: &Object) -> Result<Option<Owned>> {
        let path = self.path.name();
        if self.has_dots { object.value_for_path(path) } else { object.value_for_key(path) }
    }

    fn values_at(&self, object: &Object, indexes: &NSIndexSet) -> Result<Owned> {
        let Some(all) = self.value(object)? else { return array(Vec::new()) };
        array(
            indexes
                .ranges()
                .iter()
                .flatten()
                .map(|index| at(&all, index))
                .collect::<Result<_>>()?,
        )
    }
}

impl Pending {
    fn look_ahead(&mut self, object: &Object, change: Change) -> Result<()> {
        let registration = &self.hook.registration;
        let wants_old = registration.options.contains(Options::OLD);
        let old = match change {
            Change::Setting => wants_old.then(|| registration.value(object).map(or_null)),
            Change::Indexed(kind, indexes) => {
                (self.kind, self.indexes) = (kind, share_copy(Some(indexes))?);
                (wants_old && kind != INSERTION).then(|| registration.values_at(object, indexes))
            }
            Change::Members(kind, objects) => {
                let current = registration.value(object)?.map_or_else(|| set(Vec::new()), Ok)?;
                let current = current.treat_as::<NSSet>();
                self.kind = match kind {
                    UNION => INSERTION,
                    MINUS | INTERSECT => REMOVAL,
                    _ => REPLACEMENT,
                };
                if self.kind != REMOVAL {
                    self.new = Some(Shared(filtered(objects, current, false)?));
                }
                (wants_old && kind != UNION).then(|| filtered(current, objects, kind == MINUS))
            }
        };
        self.old = old.transpose()?.map(Shared);
        Ok(())
    }

    #[inline]
    fn new_value(&self, object: &Object) -> Result<Option<Owned>> {
        let registration = &self.hook.registration;
        match self.indexes.as_ref().and_then(|indexes| Object::downcast::<NSIndexSet>(indexes)) {
            _ if !registration.options.contains(Options::NEW) || self.kind == REMOVAL => Ok(None),
            Some(indexes) => registration.values_at(object, indexes).map(Some),
            None if self.kind == SETTING => Ok(Some(or_null(registration.value(object)?))),
            None => Ok(unshare(&self.new)),
        }
    }

    #[allow(unsafe_code)]
    fn tell(&self, object: &Object, last: Option<(&constant::Literal, Owned)>) -> Result<()> {
        let Registration { observer, path, context, .. } = &*self.hook.registration;
        let Some(observer) = observer.load() else { return Ok(()) };
        trace!(
            Observe,
            Some(super::subclass::original_class(object)),
            "deliver",
            "{} is told",
            Identity(&observer)
        );
        let entries = Entries::with_capacity(2 + usize::from(self.old.is_some()));
        let add = |key: &constant::Literal, value| entries.set(key.as_object(), value);
        add(NSKeyValueChangeKindKey, number(self.kind)?)?;
        last.map(|(key, value)| add(key, value)).transpose()?;
        unshare(&self.old).map(|old| add(NSKeyValueChangeOldKey, old)).transpose()?;
        unshare(&self.indexes).map(|it| add(NSKeyValueChangeIndexesKey, it)).transpose()?;
        let change = of_kind(Kind::Fixed, entries)?;
        // SAFETY: the context is the observer's own, which it is only given back.
        unsafe {
            observer.observe(Some(&path.0), Some(object), Some(&change), *context as *mut c_void)
        }
    }
}

/// The members of `all` that are in `other`, or else those that are not.
fn filtered(all: &NSSet, other: &NSSet, keeps_shared: bool) -> Result<Owned> {
    let mut kept = Vec::new();
    for member in members(all)? {
        if has(other, &member)? == keeps_shared {
            kept.push(member);
        }
    }
    set(kept)
}
