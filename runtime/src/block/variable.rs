//! What a block captures: objects, other blocks, and `__block` variables.

use core::cell::Cell;
use core::ptr::NonNull;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Relaxed};

use super::copy::{BlockRef, HAS_HELPERS, ON_HEAP, copy, copy_to_heap, counted};
use crate::class::id::Id;
use crate::class::metadata::Imp;
use crate::message::call::call;
use crate::message::thrown::Thrown;
use crate::platform;
use crate::refcount::retain::{release, retain};

/// What a helper says that a captured field is.
pub const FIELD_OBJECT: u32 = 3;
const FIELD_BLOCK: u32 = 7;
const FIELD_VARIABLE: u32 = 8;
const FIELD_WEAK_VARIABLE: u32 = FIELD_VARIABLE | 16;

/// The header of a `__block` variable. The helpers are there only if the flags say so.
#[repr(C)]
struct Variable {
    /// On the heap, how many blocks and frames use it. On the stack, nothing.
    owners: AtomicUsize,
    /// Where the variable lives now: here, until a block that uses it is copied.
    forwarding: *mut Variable,
    flags: u32,
    size: u32,
    keep: Imp,
    destroy: Imp,
}

/// Moves a `__block` variable to the heap if it is not there yet, and adds an owner.
///
/// # Safety
/// `variable` is one, and is alive.
#[doc(alias = "_Block_byref_copy")]
unsafe fn share_variable(variable: *mut Variable) -> Result<usize, Thrown> {
    // SAFETY: the caller passes a variable, whose header says how large it is and what it has.
    unsafe {
        let home = (*variable).forwarding;
        if (*home).flags & ON_HEAP != 0 {
            (*home).owners.fetch_add(1, Relaxed);
            inspect!(variable_shared(home as usize));
            return Ok(home as usize);
        }
        let moved = copy_to_heap(NonNull::new_unchecked(home.cast()), (*home).size as usize)
            .cast::<Variable>()
            .as_ptr();
        // One owner is the block being copied, and the other the frame.
        (*moved).owners = AtomicUsize::new(2);
        (*moved).flags |= ON_HEAP;
        ((*moved).forwarding, (*home).forwarding) = (moved, moved);
        inspect!(variable_moved(home as usize, moved as usize));
        if (*home).flags & HAS_HELPERS != 0 {
            call((*home).keep, [moved as usize, home as usize]).inspect_err(|_| {
                (*home).forwarding = home;
                platform::free(NonNull::new_unchecked(moved.cast()));
            })?;
        }
        Ok(moved as usize)
    }
}

/// # Safety
/// `variable` is one, and the caller gives up its hold on it.
#[doc(alias = "_Block_byref_release")]
unsafe fn release_variable(variable: *mut Variable) -> Result<(), Thrown> {
    // SAFETY: the caller passes a variable that it is an owner of, and only the last one frees it.
    unsafe {
        let home = (*variable).forwarding;
        if (*home).flags & ON_HEAP == 0 || (*home).owners.fetch_sub(1, AcqRel) != 1 {
            return Ok(());
        }
        inspect!(variable_freed(home as usize));
        if (*home).flags & HAS_HELPERS != 0 {
            call((*home).destroy, [home as usize])?;
        }
        platform::free(NonNull::new_unchecked(home.cast()));
        Ok(())
    }
}

/// What a copy helper calls for each captured field.
///
/// # Safety
/// `value` is what `kind` says.
#[doc(alias = "_Block_object_assign")]
#[inline]
pub unsafe fn assign_field(field: &Cell<usize>, value: usize, kind: u32) -> Result<(), Thrown> {
    // SAFETY: each arm takes the value for what its kind says that it is.
    field.set(unsafe {
        match kind {
            FIELD_OBJECT => retain(Id::from_bits(value)).map(|_| value)?,
            FIELD_BLOCK => copy(BlockRef::new(Id::from_bits(value)))?.bits(),
            FIELD_VARIABLE | FIELD_WEAK_VARIABLE => share_variable(value as *mut Variable)?,
            // Without ARC, a `__block` variable does not own the object in it.
            _ => value,
        }
    });
    Ok(())
}

/// What a dispose helper, or the end of a `__block` variable's scope, calls.
///
/// # Safety
/// `value` is what `kind` says, and the caller gives up its hold on it.
#[doc(alias = "_Block_object_dispose")]
#[inline]
pub unsafe fn dispose_field(value: usize, kind: u32) -> Result<(), Thrown> {
    // SAFETY: each arm takes the value for what its kind says that it is, and ends that one hold.
    unsafe {
        match kind {
            FIELD_OBJECT => release(Id::from_bits(value)),
            FIELD_BLOCK => release(counted(BlockRef::new(Id::from_bits(value)))),
            FIELD_VARIABLE | FIELD_WEAK_VARIABLE => release_variable(value as *mut Variable),
            _ => Ok(()),
        }
    }
}
