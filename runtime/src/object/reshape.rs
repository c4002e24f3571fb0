//! Copying an object, and changing its class.

use core::sync::atomic::Ordering::{AcqRel, Relaxed};

use bare_objc_abi::isa::{HAS_CXX_DTOR, Isa, NONPOINTER, SHIFTCLS};

use super::alloc::{self, Request};
use super::ivar;
use crate::class::binding;
use crate::class::class_object::Class;
use crate::class::edit;
use crate::class::id::{Id, Obj};
use crate::class::info::Info;
use crate::class::traits::Traits;
use crate::message::initialize;
use crate::message::thrown::Thrown;
use crate::refcount::count;

/// A copy of the object's bytes, with its own hold on the ivars that ARC manages. Nil on failure.
///
/// # Safety
/// The original has at least `extra_bytes` after its ivars.
pub unsafe fn copy(original: Obj, extra_bytes: usize) -> Result<Id, Thrown> {
    let info = original.class().info();
    let request = Request { extra_bytes, runs_constructors: false, ..Request::CREATE };
    let id = alloc::create_instance(info, &request)?;
    let Some(copy) = id.as_object() else { return Ok(Id::NIL) };
    let isa_size = size_of::<Isa>();
    let length = (info.instance_size() + extra_bytes).saturating_sub(isa_size);
    // SAFETY: both have that many bytes after their isa, and the copy is a new block.
    unsafe {
        copy.block().add(isa_size).copy_from_nonoverlapping(original.block().add(isa_size), length)
    };
    // SAFETY: the copy has just been given the original's bytes.
    unsafe { ivar::fix_copy(copy, original) }.map(|()| id)
}

/// Returns the class that the object had. Zeroed memory has none, and becomes a fresh object.
///
/// # Safety
/// The object has the ivars of the new class.
#[doc(alias = "changeIsa")]
pub unsafe fn set_class(object: Obj, info: Info) -> Result<Option<Class>, Thrown> {
    // Weak loads and atomic getters count on a live object's class being initialised.
    initialize::ensure(info)?;
    if object.isa().load(Relaxed) == Isa(0) {
        // SAFETY: it has room for the class's ivars, and nobody shares memory that is not yet an object.
        unsafe { alloc::write_isa(object.block(), info, None) };
        return Ok(None);
    }
    if !object.isa().load(Relaxed).has(NONPOINTER) {
        // A class is realised through its isa, so that must happen before the isa changes.
        binding::reclassing_raw(object.class().info());
    }
    binding::reclassing(object, info);
    if info.needs_raw_isa() {
        count::make_raw(object);
    }
    loop {
        let (old, old_class) = object.isa_and_class(Relaxed);
        let mut new = old.with(SHIFTCLS, info.class.address() as u64 >> SHIFTCLS.shift);
        if old.has(NONPOINTER) {
            new = new.with(HAS_CXX_DTOR, info.traits().contains(Traits::DESTRUCTOR).into());
        }
        // SAFETY: the object has the new class's ivars, and its count is unchanged.
        if unsafe { object.isa().try_replace(old, new, AcqRel) } {
            if !old.has(NONPOINTER) && old_class.info().is_metaclass() {
                // SAFETY: an instance of a metaclass is a class.
                unsafe { Class::from_address(object.address()) }
                    .inspect(|&it| edit::isa_changed(it));
            }
            return Ok(Some(old_class));
        }
    }
}
