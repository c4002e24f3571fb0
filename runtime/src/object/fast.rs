//! The fast paths of `alloc` and `dealloc`. Each does its job with no call, or changes nothing.
//!
//! For most classes, the four steps of creating an instance come down to two answers that the
//! class holds ready: a block size and an isa.

use core::sync::atomic::Ordering::Acquire;

use super::dealloc::root_dealloc;
use crate::class::class_object::{Class, Shortcuts};
use crate::class::id::{Id, Obj};
use crate::message::known::send_dealloc;
use crate::message::thrown::Thrown;
use crate::platform;
use crate::refcount::fast::try_release_last;
use crate::refcount::retain::release;

/// `[class alloc]`.
#[inline(always)]
pub fn try_alloc(class: Class) -> Option<Id> {
    if class.has_custom_alloc() { None } else { try_create(class) }
}

/// `[[class alloc] init]`, if nothing overrides either.
#[inline(always)]
pub fn try_alloc_init(class: Class) -> Option<Id> {
    if class.allows(Shortcuts::ALLOC_INIT) { try_create(class) } else { None }
}

/// `class_createInstance(class, 0)`.
#[inline(always)]
pub fn try_create(class: Class) -> Option<Id> {
    // SAFETY: it is the class's own answer.
    unsafe { try_create_sized(class, class.cached_size()) }
}

/// The same with extra bytes, or without running constructors.
#[inline(always)]
pub fn try_create_with(class: Class, extra_bytes: usize, runs_constructors: bool) -> Option<Id> {
    if extra_bytes == 0 && runs_constructors {
        return try_create(class);
    }
    let info = class.info_if_realized().filter(|info| info.is_initialized())?;
    // SAFETY: it is the class's own answer, and the class is initialised.
    unsafe { try_create_sized(class, info.cached_size(extra_bytes, runs_constructors)) }
}

/// The same, for a caller that knows the class's layout, and constructs the ivars itself.
///
/// # Safety
/// The class's ivars end at `ivars_end`, are aligned to at most 16, and it needs no raw isa.
#[inline(always)]
pub unsafe fn try_create_known(class: Class, ivars_end: usize, extra_bytes: usize) -> Option<Id> {
    let size = ivars_end.next_multiple_of(8).checked_add(extra_bytes)?;
    // A class has no shortcuts until it is initialised.
    let fits = size <= platform::MAX_CACHED_SIZE && class.allows(Shortcuts::all());
    // SAFETY: a cached block of that size holds the ivars and the extra bytes.
    fits.then(|| unsafe { try_create_sized(class, size.next_multiple_of(16)) })?
}

/// # Safety
/// `size` is 0, or the size of a cached block that is all an instance of this class needs.
#[inline(always)]
unsafe fn try_create_sized(class: Class, size: usize) -> Option<Id> {
    // SAFETY: the platform may be asked for such a size. Its block is new, and holds an instance.
    unsafe { platform::take_cached(size).map(|block| Obj::install(block, class.fresh_isa()).id()) }
}

/// `-[NSObject dealloc]`, if freeing the block is all there is to it.
///
/// # Safety
/// The object is from the heap or from a zone, and is not used again if this returns true.
#[inline(always)]
pub unsafe fn try_dealloc(object: Obj) -> bool {
    // SAFETY: an object in a zone has a raw isa, and so needs cleaning up. This is the heap's.
    object.isa().load(Acquire).needs_no_cleanup() && unsafe { platform::put_cached(object.block()) }
}

/// The rest of a release that `try_release` has declined, for a caller in Rust. It skips a send
/// that could only reach `-[NSObject dealloc]`.
///
/// # Safety
/// The caller gives up a count that it owns.
#[inline(always)]
pub unsafe fn finish_release(id: Id) -> Result<(), Thrown> {
    // SAFETY: whichever release succeeds takes the count, and only the last one deallocates.
    unsafe {
        match fast!(try_release_last(id)) {
            Some((object, class)) if class.has_custom_dealloc() => send_dealloc(object),
            Some((object, _)) => root_dealloc(object),
            None => release(id),
        }
    }
}
