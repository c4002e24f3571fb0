//! The `retain` topic. An event comes just before its change, while the caller's count keeps the
//! object alive.

use core::ptr::NonNull;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_abi::isa::{DEALLOCATING, EXTRA_RC, HAS_SIDETABLE_RC, Isa, NONPOINTER};

use super::traced_object;
use crate::class::id::{AtomicIsa, Obj};
use crate::inspect::Topic;
use crate::inspect::report::{Named, tell};
use crate::refcount::count;
use crate::refcount::side_table::Stripe;

fn counted(isa: &AtomicIsa) -> Option<(Named, Isa)> {
    // SAFETY: an isa is the start of its object.
    let object = unsafe { Obj::from_block(NonNull::from(isa).cast()) };
    let named = traced_object(Topic::Retain, object)?;
    Some((named, isa.load(Relaxed))).filter(|(_, isa)| isa.has(NONPOINTER))
}

/// What the isa can say of the count, and its name.
fn inline_count(isa: Isa) -> (&'static str, u64) {
    match isa.has(HAS_SIDETABLE_RC) || isa.has(DEALLOCATING) {
        true => ("extra_rc", isa.get(EXTRA_RC)),
        false => ("count", isa.get(EXTRA_RC) + 1),
    }
}

pub fn retaining(isa: &AtomicIsa) {
    if let Some((object, isa)) = counted(isa).filter(|(_, isa)| isa.retained().1 == 0) {
        let (what, count) = inline_count(isa);
        tell!("retain", "{} {=str} {=u64} → {=u64}", object, what, count, count + 1);
    }
}

pub fn retaining_if_alive(isa: &AtomicIsa) {
    if !isa.load(Relaxed).has(DEALLOCATING) {
        retaining(isa);
    }
}

/// This one comes after the change, with the stripe still locked.
pub fn retained_in_table(object: Obj, stripe: &mut Stripe) {
    if let Some(named) = traced_object(Topic::Retain, object) {
        let kept = stripe.find(object.id()).map_or(0, |record| record.retains);
        let before = kept + object.isa().load(Relaxed).get(EXTRA_RC);
        let after = before + 1;
        tell!(
            "retain",
            "{} count {=u64} → {=u64}: {=u64} in the side table",
            named,
            before,
            after,
            kept
        );
    }
}

pub fn releasing(isa: &AtomicIsa) {
    if let Some((object, isa)) = counted(isa).filter(|(_, isa)| isa.has(EXTRA_RC)) {
        let (what, count) = inline_count(isa);
        tell!("release", "{} {=str} {=u64} → {=u64}", object, what, count, count - 1);
    }
}

pub fn releasing_from_table(object: Obj) {
    if let Some(named) = traced_object(Topic::Retain, object)
        && let count @ 2.. = count::count(object)
    {
        tell!("release", "{} count {=u64} → {=u64}, from the side table", named, count, count - 1);
    }
}
