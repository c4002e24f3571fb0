//! Blocks from the C heap, for the runtime's own use.

use core::ptr::NonNull;

use crate::platform::{self, MAX_CACHED_SIZE, stop};

/// A zeroed, 16-aligned block that C's `free` accepts, for where there is no way to report failure.
pub fn allocate_or_stop<T>(size: usize) -> NonNull<T> {
    platform::allocate(size).unwrap_or_else(|| out_of_memory(size)).cast()
}

#[cold]
#[inline(never)]
fn out_of_memory(size: usize) -> ! {
    stop!("out of memory: the Objective-C runtime needs {size} more bytes")
}

/// A 16-aligned block that holds rubbish, if one is at hand with no call.
#[inline(always)]
pub fn try_allocate<T>(size: usize) -> Option<NonNull<T>> {
    let size = Some(size).filter(|size| (1..=MAX_CACHED_SIZE).contains(size))?;
    // SAFETY: the size is small enough and not 0, and is rounded to a multiple of 16.
    unsafe { platform::take_cached_uninit(size.next_multiple_of(16)) }.map(NonNull::cast)
}

/// # Safety
/// The block is from the heap, and is not used again.
#[inline]
pub unsafe fn free(block: NonNull<u8>) {
    // SAFETY: the block is live, and only one of the two calls takes it.
    unsafe {
        if !platform::put_cached(block) {
            platform::free(block);
        }
    }
}
