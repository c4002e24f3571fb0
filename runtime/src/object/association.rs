//! Associated objects. No user code runs while a side-table lock is held.

use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::isa::HAS_ASSOC;

use super::fast_attached::try_give_up;
use super::property;
use crate::class::id::Id;
use crate::class::traits::Traits;
use crate::message::known::send_copy;
use crate::message::thrown::Thrown;
use crate::platform::stop;
use crate::refcount::autorelease::autorelease;
use crate::refcount::retain::{release, retain};
use crate::refcount::side_table::{self, Association, Record};

/// The bits of an `objc_AssociationPolicy`.
pub const OWNS: usize = 1;
pub const COPIES: usize = 2;
pub const IS_ATOMIC: usize = 1 << 8;
/// The value survives `objc_removeAssociatedObjects`, and is the last to go when its owner dies.
pub const OUTLASTS: usize = 1 << 16;

#[inline]
fn find(owner: Id, key: usize) -> Association {
    let mut stripe = side_table::stripe(owner).lock();
    stripe.find(owner).and_then(|record| record.associations.get(key)).unwrap_or_default()
}

#[doc(alias = "_object_get_associative_reference")]
pub fn get(owner: Id, key: usize) -> Result<Id, Thrown> {
    let Association { value, policy } = find(owner, key);
    if policy & IS_ATOMIC == 0 {
        return Ok(value);
    }
    // The retain may need another stripe, so it is done under a lock that comes before them.
    let lock = property::lock_for(owner.bits());
    let value = property::read_retained(lock, || find(owner, key).value)?;
    // SAFETY: the count is the one just taken.
    unsafe { autorelease(value) }
}

/// A nil value removes the association.
#[doc(alias = "_object_set_associative_reference")]
pub fn set(owner: Id, key: usize, value: Id, policy: usize) -> Result<(), Thrown> {
    let Some(info) = owner.class().map(|class| class.info()) else { return Ok(()) };
    if info.traits().contains(Traits::FORBIDS_ASSOCIATIONS) {
        stop!("class {} does not allow associated objects, and {owner:p} was given one", info.name);
    }
    let value = match policy & (OWNS | COPIES) {
        OWNS => retain(value)?,
        0 | COPIES => value,
        _ => send_copy(value)?,
    };
    let mut stripe = side_table::stripe(owner).lock();
    let old = if value.is_nil() {
        stripe.find(owner).and_then(|record| record.associations.remove(key)).unwrap_or_default()
    } else {
        mark(owner);
        let entry = stripe.find_or_add(owner).associations.entry(key, Association::NONE);
        core::mem::replace(entry, Association { value, policy })
    };
    drop(stripe);
    if old.policy & IS_ATOMIC != 0 {
        wait_for_getters(owner);
    }
    // SAFETY: the old association is out of the table, so its count is ours.
    unsafe { release(owned(old)) }
}

#[inline]
pub fn mark(owner: Id) {
    if let Some(object) = owner.as_object() {
        object.isa().mark(object.isa().load(Relaxed), HAS_ASSOC);
    }
}

/// The value if the association has a count of it, and otherwise nil.
#[inline]
pub fn owned(Association { value, policy }: Association) -> Id {
    if policy & OWNS != 0 { value } else { Id::NIL }
}

/// Returns once no atomic getter is still retaining a value that it read before this call.
fn wait_for_getters(owner: Id) {
    drop(property::lock_for(owner.bits()).lock());
}

/// Ends as many of a dying object's associations as it can under the lock, which runs no code.
#[inline(never)]
pub fn give_up_quietly(record: &mut Record) {
    // SAFETY: `consume_inline` removes each association that is given up.
    record.associations.consume_inline(|association| fast!(unsafe { try_give_up(association) }));
}

/// Takes an object's associations out of the table, and then releases them. After a throw,
/// the rest leak.
#[doc(alias = "_object_remove_assocations")]
#[inline(never)]
pub fn give_up_all(owner: Id, is_dying: bool) -> Result<(), Thrown> {
    let taken = side_table::stripe(owner).lock().find(owner).map(|it| it.associations.take());
    let (Some(mut taken), mut outcome) = (taken, Ok(())) else { return Ok(()) };
    if !is_dying {
        wait_for_getters(owner);
    }
    taken.drain(|key, mut association| {
        if association.policy & OUTLASTS != 0 {
            // Put it back. A dying owner looks again, and then finds an ordinary association.
            association.policy &= if is_dying { !OUTLASTS } else { !0 };
            let mut stripe = side_table::stripe(owner).lock();
            let entry = stripe.find_or_add(owner).associations.entry(key, Association::NONE);
            if entry.value.is_nil() {
                core::mem::swap(entry, &mut association);
            }
        }
        if outcome.is_ok() {
            // SAFETY: the association is out of the table, so its count is ours.
            outcome = unsafe { release(owned(association)) };
        }
    });
    outcome
}
