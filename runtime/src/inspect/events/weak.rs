//! The `weak` topic.

use crate::inspect::Traced;

use super::traced_object;
use crate::class::id::{Id, Obj};
use crate::inspect::report::tell;
use crate::inspect::{Topic, ledger};

pub fn referring_weakly(object: Obj) {
    let what = format_args!("a weak reference was made to");
    ledger::refuse_if_freed(object.id(), object.class(), what);
}

pub fn weak_listed(object: Obj, slot: usize) {
    if let Some(named) = traced_object(Topic::Weak, object) {
        tell!(
            "weak store",
            "the side table lists the slot at {=u64:#x} under {}",
            slot as u64,
            named
        );
    }
}

/// The object's stripe is locked, and so it has not been freed.
pub fn weak_unlisted(address: usize, slot: usize) {
    // SAFETY: it was listed a moment ago, and disposal must take that lock to clear the list.
    let object = unsafe { Id::from_bits(address) }.as_object();
    if let Some(named) = object.and_then(|object| traced_object(Topic::Weak, object)) {
        tell!("weak end", "the slot at {=u64:#x} leaves the list of {}", slot as u64, named);
    }
}

pub fn weak_loaded(slot: usize, target: Id, is_retained: bool) {
    let slot = slot as u64;
    match target.as_object().map(|object| traced_object(Topic::Weak, object)) {
        Some(Some(named)) if is_retained => {
            tell!("weak load", "the slot at {=u64:#x} gives {}, retained", slot, named)
        }
        Some(Some(named)) => tell!(
            "weak load",
            "the slot at {=u64:#x} gives nil, as {} is deallocating",
            slot,
            named
        ),
        None if target.is_nil() && Topic::Weak.covers_no_class() => {
            tell!("weak load", "the slot at {=u64:#x} holds nil", slot)
        }
        _ => {}
    }
}

pub fn zeroing_weak(object: Obj, slot: usize) {
    if let Some(named) =
        traced_object(Topic::Dealloc, object).or_else(|| traced_object(Topic::Weak, object))
    {
        tell!("weak", "the reference at {=u64:#x} to {} becomes nil", slot as u64, named);
    }
}
