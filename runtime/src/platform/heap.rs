//! Taking and freeing blocks at either pace.

use core::ptr::NonNull;

use crate::platform::memory::allocate_or_stop;
use crate::platform::pace::Pace;
use crate::platform::{self, MAX_CACHED_SIZE};

/// A block for a `T`, zeroed but perhaps for its first word.
#[inline(always)]
pub fn allocate<P: Pace, T>() -> Result<NonNull<T>, P::Stop> {
    const { assert!(size_of::<T>() <= MAX_CACHED_SIZE) };
    // SAFETY: the size is a multiple of 16, and small enough.
    match unsafe { platform::take_cached(size_of::<T>().next_multiple_of(16)) } {
        Some(block) => Ok(block.cast()),
        None => P::detour_for(|| allocate_or_stop(size_of::<T>())),
    }
}

/// # Safety
/// The block is from the heap, and is not used again.
#[inline(always)]
pub unsafe fn free<P: Pace>(block: NonNull<u8>) -> Result<(), P::Stop> {
    #[cold]
    #[inline(never)]
    unsafe fn free_uncached(block: NonNull<u8>) {
        // SAFETY: the promise made to `free`.
        unsafe { platform::free(block) }
    }

    // SAFETY: the caller's promise. Only one of the two calls takes the block.
    unsafe {
        if platform::put_cached(block) { Ok(()) } else { P::detour_for(|| free_uncached(block)) }
    }
}
