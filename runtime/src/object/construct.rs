//! The methods that the compiler writes to build and destroy ivars: C++ objects, and ARC's.

use crate::class::id::Obj;
use crate::class::info::Info;
use crate::class::selector::Sel;
use crate::class::traits::Traits;
use crate::message::call::call;
use crate::message::thrown::Thrown;

/// Runs each `.cxx_construct`, from the root class down. If one fails or throws, destroys what the
/// classes above it built. Returns whether all succeeded.
///
/// # Safety
/// The object is a kind of this class, and its ivars are zeroed memory.
#[doc(alias = "object_cxxConstructFromClass")]
#[inline]
pub unsafe fn construct(object: Obj, info: Info) -> Result<bool, Thrown> {
    if !info.traits().contains(Traits::CONSTRUCTOR) {
        return Ok(true);
    }
    // SAFETY: the same object, whose ivars are still zeroed.
    unsafe { run_constructors(object, info) }
}

/// # Safety
/// As for [`construct`].
#[inline(never)]
unsafe fn run_constructors(object: Obj, info: Info) -> Result<bool, Thrown> {
    // SAFETY: the object is a kind of the superclass too, and nothing has been built yet.
    if !info.superclass().map_or(Ok(true), |superclass| unsafe { construct(object, superclass) })? {
        return Ok(false);
    }
    let Some(constructor) = info.constructor() else { return Ok(true) };
    inspect!(constructing(object, info));
    // SAFETY: it takes no arguments, and returns the object or nil.
    let built = unsafe { call(constructor, [object.address(), Sel::CXX_CONSTRUCT.address()]) };
    if !matches!(built, Ok(1..)) {
        // SAFETY: the superclasses' ivars were constructed above, and the object is given up.
        unsafe { destruct(object, info.destructing_ancestor()) }?;
    }
    built.map(|returned| returned != 0)
}

/// Runs each `.cxx_destruct`, from the class `from` up.
///
/// # Safety
/// Those classes' ivars have been constructed, and are not used again.
#[doc(alias = "object_cxxDestructFromClass")]
#[cfg_attr(fast_paths, inline(always))]
pub unsafe fn destruct(object: Obj, mut from: Option<Info>) -> Result<(), Thrown> {
    while let Some(info) = from {
        if let Some(destructor) = info.destructor() {
            inspect!(destructing(object, info));
            // SAFETY: it takes no arguments, and the caller is done with the ivars.
            unsafe { call(destructor, [object.address(), Sel::CXX_DESTRUCT.address()]) }?;
        }
        from = info.destructing_ancestor();
    }
    Ok(())
}
