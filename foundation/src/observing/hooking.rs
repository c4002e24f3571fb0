//! Following a registration's key path, and hooking it to everything on the way.

use core::sync::atomic::Ordering::Relaxed;

use super::property::{Key, Property};
use super::record::{HOOKING, Hook, Preparer, Record, Registration, Role};
use super::subclass::{exchange_class, original_class};
use crate::collections::array::NSArray;
use crate::collections::set::NSSet;
use crate::define::*;
use crate::key_value::keys::Keys;
use crate::sharing::*;
use crate::text::formatting::describe;

struct Stop {
    object: Owned,
    record: Arc<Record>,
    property: Arc<Property>,
    subclass: Option<Class>,
    role: Role,
}

struct Walk {
    stops: Vec<Stop>,
    prepare: Preparer,
}

impl Walk {
    /// `role` is that of the last key.
    fn follow(&mut self, object: &Object, keys: &[Key], role: Role) -> Result<()> {
        check_depth(object)?;
        let [key, rest @ ..] = keys else { return Ok(()) };
        let own_role = if rest.is_empty() { role } else { Role { is_link: true, is_value: false } };
        if let Some(property) = self.visit(object, key, own_role)? {
            // A link's dependencies are links: their changes give it another value.
            let role = Role { is_value: false, ..own_role };
            property.dependencies.iter().try_for_each(|path| self.follow(object, path, role))?;
        }
        let next = if rest.is_empty() { None } else { object.value_for_key(key.name())? };
        // A tagged pointer never changes, and a proxy cannot be subclassed for notice.
        let next = next.filter(|next| next.isa().is_some() && next.is_kind_of(NSObject::class()));
        next.map_or(Ok(()), |next| self.follow(&next, rest, role))
    }

    /// Gives the key's property, unless its dependencies have been followed in this role already.
    fn visit(&mut self, object: &Object, key: &Key, role: Role) -> Result<Option<Arc<Property>>> {
        let is_here = |stop: &&mut Stop| *stop.object == *object && stop.property.key == *key;
        if let Some(stop) = self.stops.iter_mut().find(is_here) {
            let becomes_link = role.is_link && !stop.role.is_link;
            stop.role.is_link |= role.is_link;
            stop.role.is_value |= role.is_value;
            return Ok(becomes_link.then(|| stop.property.clone()));
        }
        if object.is_kind_of(NSArray::class()) || object.is_kind_of(NSSet::class()) {
            return Err(raise!(
                NSInvalidArgumentException,
                "[{} addObserver:forKeyPath:options:context:] is not supported. Key path: {}",
                Identity(object),
                describe(Some(key.name()))?
            ));
        }
        let class = original_class(object);
        let property = Property::of(class, object.reported_class()?.unwrap_or(class), key)?;
        let subclass = (self.prepare)(&property)?;
        let (object, record) = (object.owned(), Record::for_object(object)?);
        self.stops.push(Stop { object, record, property: property.clone(), subclass, role });
        Ok(Some(property))
    }
}

/// Hooks a registration to what its path now leads to from `object`, and unhooks it from the rest.
pub fn hook(registration: &Arc<Registration>, object: &Object) -> Result<()> {
    let is_whole = !registration.path_has_operator;
    let mut walk = Walk { stops: Vec::new(), prepare: registration.prepare };
    walk.follow(object, &registration.keys, Role { is_link: false, is_value: is_whole })?;

    let mut released = Vec::new();
    let _hooking = HOOKING.lock();
    if registration.is_removed.load(Relaxed) {
        return Ok(());
    }
    for Stop { object, record, property, subclass, role } in &walk.stops {
        record.hook(property, Hook { registration: registration.clone(), role: *role });
        if let &Some(subclass) = subclass {
            record.contents.with(|contents| contents.classes = Some((subclass, property.class)));
            exchange_class(object, property.class, subclass)?;
        }
    }
    let new =
        walk.stops.iter().map(|stop| (stop.record.clone(), stop.property.key.clone())).collect();
    for (record, key) in registration.hooks.with(|hooks| core::mem::replace(hooks, new)) {
        let is_kept = |stop: &Stop| Arc::ptr_eq(&stop.record, &record) && stop.property.key == key;
        if !walk.stops.iter().any(is_kept) {
            released.push(record.unhook(&key, registration.serial)?);
        }
    }
    Ok(())
}
