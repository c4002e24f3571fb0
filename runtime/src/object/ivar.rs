//! Reading and writing an object's ivars by reflection, as their ownership demands.

use core::cell::Cell;

use crate::class::id::{Id, Obj};
use crate::class::lookup::ManagedIvars;
use crate::class::metadata::ClassFlags;
use crate::message::thrown::Thrown;
use crate::refcount::autorelease;
use crate::refcount::retain::{retain, store_strong};
use crate::refcount::weak::{self, IfRefused};
use crate::refcount::weak_slot::WeakSlot;

#[derive(Clone, Copy, PartialEq)]
pub enum Ownership {
    Strong,
    Weak,
    Unretained,
}

/// `None` if the class that declares the ivar was compiled without ARC, and so does not say.
fn ownership(object: Obj, offset: usize) -> Option<Ownership> {
    let declarer =
        object.class().info().lineage().find(|info| info.instance_start as usize <= offset)?;
    let managed = ManagedIvars::of(declarer)?;
    if managed.strong().any(|strong| strong == offset) {
        Some(Ownership::Strong)
    } else if managed.weak().any(|weak| weak == offset) {
        Some(Ownership::Weak)
    } else {
        declarer.flags.contains(ClassFlags::COMPILED_WITH_ARC).then_some(Ownership::Unretained)
    }
}

/// # Safety
/// The object has a `T` at `offset`, and stays allocated for `'a`.
#[inline(always)]
pub unsafe fn at<'a, T>(object: Obj, offset: usize) -> &'a T {
    // SAFETY: a `T` is there, inside an object that is alive.
    unsafe { object.block().add(offset).cast().as_ref() }
}

/// # Safety
/// The object has an ivar of at least a word at `offset`.
pub unsafe fn get(object: Obj, offset: usize) -> Result<Id, Thrown> {
    // SAFETY: the layout says which type the ivar has, and a weak load's count goes to the pool.
    unsafe {
        match ownership(object, offset) {
            Some(Ownership::Weak) => autorelease::autorelease(weak::load(at(object, offset))?),
            _ => Ok(object.block().add(offset).cast().read_unaligned()),
        }
    }
}

/// # Safety
/// As for [`get`]. If the ivar's ownership is not known, it is `assumed`.
pub unsafe fn set(object: Obj, offset: usize, value: Id, assumed: Ownership) -> Result<(), Thrown> {
    // SAFETY: the layout, or else the caller, says which type the ivar has.
    unsafe {
        match ownership(object, offset).unwrap_or(assumed) {
            Ownership::Strong => store_strong(at(object, offset), value)?,
            Ownership::Weak => _ = weak::store(at(object, offset), value, IfRefused::Stop)?,
            Ownership::Unretained => object.block().add(offset).cast().write_unaligned(value),
        }
    }
    Ok(())
}

/// Gives a copy its own counts and its own weak references.
///
/// # Safety
/// `copy` is new, and has the class and the bytes of `original`.
pub unsafe fn fix_copy(copy: Obj, original: Obj) -> Result<(), Thrown> {
    for managed in original.class().info().lineage().filter_map(ManagedIvars::of) {
        for offset in managed.strong() {
            // SAFETY: the layout says that a strong reference is there.
            retain(unsafe { at::<Cell<Id>>(copy, offset) }.get())?;
        }
        for offset in managed.weak() {
            // SAFETY: the layout says that a weak reference is there, in both.
            unsafe { at::<WeakSlot>(copy, offset).initialize_from(at(original, offset)) };
        }
    }
    Ok(())
}
