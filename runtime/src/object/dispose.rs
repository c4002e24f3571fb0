//! The end of an object, after `-dealloc`: ivar destructors, associations, weak slots, memory.

use core::sync::atomic::Ordering::Acquire;

use crate::class::class_object::Class;
use crate::class::id::Obj;
use crate::class::info::Info;
use crate::class::selector::Sel;
use crate::message::call::call;
use crate::message::entry::quick;
use crate::object::association;
use crate::object::zone::Zone;
use crate::platform::heap;
use crate::platform::pace::{Full, Handoff, Pace, Thrown};
use crate::refcount::side_table;
use crate::refcount::weak_slot::WeakSlot;
use bare_objc_abi::isa::Isa;
use bare_objc_abi::isa::{HAS_CXX_DTOR, NONPOINTER};

/// What `-[NSObject dealloc]` does.
///
/// # Safety
/// The object is from the heap or from a zone, and is not used again.
#[inline(always)]
pub unsafe fn dispose<P: Pace>(object: Obj) -> Result<(), P::Stop> {
    // SAFETY: the caller's promise.
    unsafe {
        if object.isa().load(Acquire).needs_no_cleanup() {
            inspect!(freeing(object, None));
            return heap::free::<P>(object.block());
        }
        P::hand_off(Handoff::Dispose(object))?;
        clean_up_and_free::<P>(object)
    }
}

#[inline(always)]
unsafe fn clean_up_and_free<P: Pace>(object: Obj) -> Result<(), P::Stop> {
    // SAFETY: the promise made to `dispose`.
    unsafe { discard_with::<P>(object, destruct_ivars::<P>(object)?) }
}

quick!(
    /// Where a quick path hands an object that it cannot just free.
    #[unsafe(no_mangle)]
    pub fn bare_objc_dispose<P>(object: Obj) {
        // SAFETY: only `dispose` and the last release hand off to here.
        unsafe { clean_up_and_free::<P>(object) }
    }
);

/// All of disposal but the freeing.
///
/// # Safety
/// The object's ivars are not used again.
pub unsafe fn destruct(object: Obj) -> Result<(), Thrown> {
    // SAFETY: the caller's promise.
    unsafe { destruct_ivars::<Full>(object) }?;
    clear_record::<Full>(object).map(drop)
}

/// Returns the isa as it is afterwards: a destructor may have made the first association.
#[inline(always)]
unsafe fn destruct_ivars<P: Pace>(object: Obj) -> Result<Isa, P::Stop> {
    let isa = object.isa().load(Acquire);
    // A raw isa has no flag to say so, and its class must be asked.
    if !isa.has(HAS_CXX_DTOR) && isa.has(NONPOINTER) {
        return Ok(isa);
    }
    P::detour()?;
    // SAFETY: the promise made to `dispose` or `destruct`.
    unsafe { run_destructors(object, Some(Class::of_isa(isa).info())) }?;
    Ok(object.isa().load(Acquire))
}

/// Runs each `.cxx_destruct`, from the class `from` up.
///
/// # Safety
/// Those classes' ivars have been constructed, and are not used again.
#[inline(always)]
pub unsafe fn run_destructors(object: Obj, mut from: Option<Info>) -> Result<(), Thrown> {
    while let Some(info) = from {
        if let Some(destructor) = info.destructor() {
            inspect!(destructing(object, info));
            // SAFETY: it takes no arguments, and the caller is done with the ivars.
            unsafe { call(destructor.imp(), [object.address(), Sel::CXX_DESTRUCT.address()]) }?;
        }
        from = info.destructing_ancestor();
    }
    Ok(())
}

/// Clears the tables of an object whose ivars are gone, and frees it.
///
/// # Safety
/// As for [`dispose`].
#[inline(always)]
pub unsafe fn discard(object: Obj) -> Result<(), Thrown> {
    // SAFETY: the caller's promise.
    unsafe { discard_with::<Full>(object, object.isa().load(Acquire)) }
}

#[inline(always)]
unsafe fn discard_with<P: Pace>(object: Obj, isa: Isa) -> Result<(), P::Stop> {
    let zone = if isa.may_have_record() { clear_record::<P>(object)? } else { None };
    inspect!(freeing(object, zone));
    // SAFETY: the block goes back to where it came from, and the caller is done with it.
    unsafe {
        match zone.filter(|_| !isa.has(NONPOINTER)) {
            Some(zone) => Ok(P::detour_for(|| zone.free(object.block()))??),
            None => heap::free::<P>(object.block()),
        }
    }
}

/// Returns the zone that the object came from, if any. It can start again after any step.
#[inline(always)]
fn clear_record<P: Pace>(object: Obj) -> Result<Option<&'static Zone>, P::Stop> {
    P::apart(
        #[inline(always)]
        move || loop {
            let mut stripe = P::lock(side_table::stripe(object.id()))?;
            let Some(mut entry) = stripe.entry(object.id()) else { return Ok(None) };
            let record = entry.record();
            inspect!(clearing(object, record));
            record.associations.consume_first(association::give_up_inline);
            if record.associations.is_empty() {
                WeakSlot::clear_all::<P>(object, record)?;
                // SAFETY: a zone outlives its objects.
                let zone = record.zone.map(|zone| unsafe { zone.cast().as_ref() });
                return entry.remove::<P>().map(|()| zone);
            }
            P::detour()?;
            let associations = core::mem::take(&mut record.associations);
            drop(stripe);
            // A value's `dealloc` may associate more, so look again afterwards.
            association::give_up_all(object.id(), associations, true)?;
        },
    )
}
