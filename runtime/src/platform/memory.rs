//! Blocks from the C heap for the runtime's own use, where there is no way to report failure.

use core::ptr::NonNull;

use crate::platform::{self, stop};

/// A zeroed, 16-aligned block that C's `free` accepts.
pub fn allocate_or_stop<T>(size: usize) -> NonNull<T> {
    platform::allocate(size).unwrap_or_else(|| out_of_memory(size)).cast()
}

#[cold]
#[inline(never)]
fn out_of_memory(size: usize) -> ! {
    stop!("out of memory: the Objective-C runtime needs {size} more bytes")
}
