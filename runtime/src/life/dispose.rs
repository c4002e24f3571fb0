//! The end of an object, after `-dealloc`: ivar destructors, associations, weak slots, memory.

use core::sync::atomic::Ordering::Acquire;

use super::zone::Zone;
use crate::data::isa::{HAS_CXX_DTOR, NONPOINTER};
use crate::data::object::{Id, Obj};
use crate::data::pace::{Full, Pace, Thrown};
use crate::data::selector::Sel;
use crate::dispatch::call::call;
use crate::dispatch::entry::throwing;
use crate::model::class::Class;
use crate::model::info::Info;
use crate::model::traits::Traits;
use crate::ownership::{arc, association};
use crate::tables::side_table;
use crate::tables::weak_slot::WeakSlot;

/// What `-[NSObject dealloc]` does.
///
/// # Safety
/// The object is from the heap or from a zone, and is not used again.
#[inline(always)]
pub unsafe fn dispose<P: Pace>(object: Obj) -> Result<(), P::Stop> {
    // SAFETY: the caller's promise, and the isa says whether there is more to do than free.
    unsafe {
        if object.isa().load(Acquire).needs_no_cleanup() {
            return arc::free::<P>(object);
        }
        P::hand_off(crate::data::pace::Handoff::Dispose(object))?;
        Ok(destruct_and_free(object)?)
    }
}

throwing!(
    /// Where a quick path hands an object that has more to do than be freed.
    #[unsafe(no_mangle)]
    fn bare_objc_dispose(object: Obj) {
        // SAFETY: only `dispose`, and the last release, hand off to here.
        unsafe {
            destruct_ivars(object)?;
            discard(object)
        }
    }
);

#[inline(never)]
unsafe fn destruct_and_free(object: Obj) -> Result<(), Thrown> {
    // SAFETY: the promise made to `dispose`.
    unsafe {
        destruct_ivars(object)?;
        discard(object)
    }
}

/// All of disposal but the freeing.
///
/// # Safety
/// The object's ivars are not used again.
pub unsafe fn destruct(object: Obj) -> Result<(), Thrown> {
    // SAFETY: the caller's promise.
    unsafe { destruct_ivars(object) }?;
    clear_record(object).map(drop)
}

#[inline(always)]
unsafe fn destruct_ivars(object: Obj) -> Result<(), Thrown> {
    let isa = object.isa().load(Acquire);
    // A raw isa has no flag to say so, and its class must be asked.
    if isa.has(HAS_CXX_DTOR) || !isa.has(NONPOINTER) {
        // SAFETY: the promise made to `dispose` or `destruct`.
        unsafe { run_destructors(object, Some(Class::of_isa(isa).info())) }?;
    }
    Ok(())
}

/// Runs each `.cxx_destruct`, from the class `from` up.
///
/// # Safety
/// Those classes' ivars have been constructed, and are not used again.
#[inline(always)]
pub unsafe fn run_destructors(object: Obj, mut from: Option<Info>) -> Result<(), Thrown> {
    while let Some(info) = from.filter(|info| info.traits().contains(Traits::DESTRUCTOR)) {
        if let Some(destructor) = info.destructor() {
            // SAFETY: it takes no arguments, and the caller is done with the ivars.
            unsafe { call(destructor.imp(), [object.address(), Sel::CXX_DESTRUCT.address()]) }?;
        }
        from = info.superclass();
    }
    Ok(())
}

/// Clears the tables of an object whose ivars are gone, and frees it.
///
/// # Safety
/// As for [`dispose`].
#[inline(always)]
pub unsafe fn discard(object: Obj) -> Result<(), Thrown> {
    // The isa is read again, as a destructor may have given the object its first association.
    let zone =
        if object.isa().load(Acquire).may_have_record() { clear_record(object)? } else { None };
    // SAFETY: the block goes back to where it came from, and the caller is done with it.
    unsafe { zone.map_or_else(|| arc::free::<Full>(object), |zone| zone.free(object.block())) }
}

/// Returns the zone that the object came from, if any.
#[inline(never)]
fn clear_record(object: Obj) -> Result<Option<&'static Zone>, Thrown> {
    let id: Id = object.id();
    loop {
        let (mut associations, mut zone) = (None, None);
        side_table::stripe(id).lock().remove_if(id, |record| {
            if !record.associations.is_empty() {
                associations = Some(core::mem::take(&mut record.associations));
                return false;
            }
            WeakSlot::clear_all(object, record);
            zone = record.zone;
            true
        });
        match associations {
            // A value's `dealloc` may associate more, so look again.
            Some(associations) => association::give_up_all(id, associations, true)?,
            // SAFETY: a zone outlives its objects.
            None => return Ok(zone.map(|zone| unsafe { zone.cast().as_ref() })),
        }
    }
}
