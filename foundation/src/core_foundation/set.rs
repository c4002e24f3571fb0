//! Sets.

use super::callbacks::read;
use super::*;
use crate::collections::mutable_set::NSMutableSet;
use crate::collections::set::{NSSet, members};
use crate::tables::entries::{Entries, enumerator};
use crate::tables::functions::{Functions, Item};

class! {
    pub struct __NSCFSet: NSMutableSet {
        ivars: Entries = Entries::of_members(Functions::OPAQUE),
        include: [PRIMITIVES],
    }
}

methods! { const PRIMITIVES for __NSCFSet {
    "count" => fn count(&self) -> usize { self.ivars().count() }
    "member:" => fn member(&self, item: Item) -> Result<Item> { self.ivars().member(item) }

    "objectEnumerator" => fn members(&self) -> Result<Owned> {
        enumerator(self, |it: &Self| it.ivars(), |it| it.key)
    }

    "addObject:" => fn add(&self, item: Item) -> Result<()> { self.ivars().add(item) }
    "removeObject:" => fn remove(&self, item: Item) -> Result<()> { self.ivars().remove(item) }
    "removeAllObjects" => fn clear(&self) { self.ivars().clear() }
} }

fn own(set: &Object) -> Option<&Entries> {
    set.downcast::<__NSCFSet>().map(|it| it.ivars())
}

fn member(set: &Object, item: Item) -> Result<Id> {
    // SAFETY: the caller of each function passes an item that suits the set.
    unsafe { send!(set, "member:", item) }
}

fn add(set: &Object, item: Item) -> Result<()> {
    // SAFETY: the caller of each function passes an item that suits the set.
    unsafe { send!(set, "addObject:", item) }
}

fn remove(set: &Object, item: Item) -> Result<()> {
    // SAFETY: the caller of each function passes an item that suits the set.
    unsafe { send!(set, "removeObject:", item) }
}

/// They are good until the set next changes.
fn all(set: &Object) -> Result<Vec<Id>> {
    Ok(match own(set) {
        Some(entries) => entries.each().map(|it| it.key.item.id()).collect(),
        None => members(set)?.iter().map(|it| it.as_ptr()).collect(),
    })
}

functions! { unsafe extern "C" {
    fn CFSetCreateMutable(
        _allocator: Allocator,
        _limit: usize,
        callbacks: *const c_void,
    ) -> Result<Id> {
        // SAFETY: these are a set's callbacks.
        created(__NSCFSet::with_ivars(Entries::of_members(unsafe { read(callbacks, true) })))
    }

    fn CFSetGetCount(set: &NSSet) -> Result<usize> {
        set.count()
    }

    fn CFSetGetValue(set: &Object, item: Item) -> Result<Id> {
        member(set, item)
    }

    fn CFSetAddValue(set: &Object, item: Item) -> Result<()> {
        add(set, item)
    }

    fn CFSetRemoveValue(set: &Object, item: Item) -> Result<()> {
        remove(set, item)
    }

    fn CFSetRemoveAllValues(set: &NSMutableSet) -> Result<()> {
        set.clear()
    }

    fn CFSetContainsValue(set: &Object, item: Item) -> Result<bool> {
        match own(set) {
            Some(entries) => Ok(entries.get(item)?.is_some()),
            None => Ok(!member(set, item)?.is_null()),
        }
    }

    fn CFSetSetValue(set: &Object, item: Item) -> Result<()> {
        if member(set, item)? != item.id() {
            remove(set, item)?;
        }
        add(set, item)
    }

    fn CFSetGetValues(set: &Object, buffer: *mut Id) -> Result<()> {
        // SAFETY: the caller has room for every item.
        all(set).map(|items| unsafe { copy_out(&items, buffer) })
    }

    fn CFSetApplyFunction(set: &Object, function: Function, context: *mut c_void) -> Result<()> {
        // SAFETY: an applier takes an item and the context.
        all(set)?
            .into_iter()
            .try_for_each(|item| unsafe { ffi::catching(function.0, (item, context)) })
    }
} }
