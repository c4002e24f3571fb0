//! The end of an object, which is `-[NSObject dealloc]`: ivars, associations, weak slots, memory.

use core::sync::atomic::Ordering::Acquire;

use bare_objc_abi::isa::{HAS_CXX_DTOR, NONPOINTER};

use super::zone::Zone;
use super::{association, construct};
use crate::class::id::Obj;
use crate::message::thrown::Thrown;
use crate::platform::memory;
use crate::refcount::side_table;
use crate::refcount::weak_slot::WeakSlot;

/// # Safety
/// The object is from the heap or from a zone, and is not used again.
#[doc(alias("rootDealloc", "object_dispose"))]
#[cfg_attr(fast_paths, inline(always))]
pub unsafe fn root_dealloc(object: Obj) -> Result<(), Thrown> {
    // SAFETY: nothing uses the object again, and its ivars go before it does.
    unsafe {
        destruct_ivars(object)?;
        discard(object)
    }
}

/// All of that but the freeing.
///
/// # Safety
/// The object's ivars are not used again.
#[doc(alias = "objc_destructInstance")]
pub unsafe fn destruct_instance(object: Obj) -> Result<(), Thrown> {
    // SAFETY: nothing uses the ivars again.
    unsafe { destruct_ivars(object) }?;
    clear_record(object).map(drop)
}

/// Step 1. C++ objects are destroyed, and ARC's ivars let go of what they hold.
///
/// # Safety
/// The object's ivars are not used again.
#[inline(always)]
unsafe fn destruct_ivars(object: Obj) -> Result<(), Thrown> {
    let (isa, class) = object.isa_and_class(Acquire);
    // A raw isa has no flag to say so, and its class must be asked.
    if isa.has(HAS_CXX_DTOR) || !isa.has(NONPOINTER) {
        // SAFETY: these are the object's own classes, and nothing uses the ivars again.
        unsafe { construct::destruct(object, Some(class.info())) }?;
    }
    Ok(())
}

/// Steps 2 to 4, for an object whose ivars are gone.
///
/// # Safety
/// The object is from the heap or from a zone, and is not used again.
#[inline(always)]
pub unsafe fn discard(object: Obj) -> Result<(), Thrown> {
    // Read only now, as a destructor may have made the first association.
    let isa = object.isa().load(Acquire);
    let zone = if isa.may_have_record() { clear_record(object)? } else { None };
    inspect!(freeing(object, zone));

    // 4. The memory.
    // SAFETY: the block goes back to where it came from, and nothing uses it again.
    unsafe {
        match zone {
            Some(zone) => zone.free(object.block())?,
            None => memory::free(object.block()),
        }
    }
    Ok(())
}

/// Takes the object out of the side table. Returns the zone that it came from, if any.
#[doc(alias("clearDeallocating"))]
#[inline(never)]
fn clear_record(object: Obj) -> Result<Option<&'static Zone>, Thrown> {
    loop {
        let mut stripe = side_table::stripe(object.id()).lock();
        let Some(mut entry) = stripe.entry(object.id()) else { return Ok(None) };
        let record = entry.record();
        inspect!(clearing(object, record));

        // 2. Associations. A value's `dealloc` may associate more, so look again afterwards.
        if !record.associations.is_empty() {
            association::give_up_quietly(record);
        }
        if !record.associations.is_empty() {
            drop(stripe);
            association::give_up_all(object.id(), true)?;
            continue;
        }

        // 3. Weak references become nil.
        WeakSlot::clear_all(object, record);
        let zone = Zone::of(record);
        entry.remove();
        return Ok(zone);
    }
}
