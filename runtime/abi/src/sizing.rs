//! How many bytes an object takes: step 1 of creating an instance.

/// The alignment of every object, and the size of the smallest.
pub const BLOCK_ALIGNMENT: usize = 16;

/// The largest instance size that objc4's 13-bit field can cache.
pub const MAX_CACHED_INSTANCE_SIZE: usize = 0x1ff0;

/// The ivars' size rounded up to a whole word.
#[doc(alias = "class_getInstanceSize")]
#[inline]
pub const fn instance_size(ivars_size: u32) -> usize {
    (ivars_size as usize + 7) & !7
}

/// The size to ask the allocator for, or `None` if it overflows.
///
/// With a cached instance size the sum is rounded up to 16. Without one it is only raised to 16.
#[doc(alias = "instanceSize")]
#[inline]
pub const fn allocation_size(instance_size: usize, extra_bytes: usize) -> Option<usize> {
    let Some(sum) = instance_size.checked_add(extra_bytes) else { return None };
    if sum < BLOCK_ALIGNMENT {
        Some(BLOCK_ALIGNMENT)
    } else if instance_size <= MAX_CACHED_INSTANCE_SIZE {
        let Some(padded) = sum.checked_add(BLOCK_ALIGNMENT - 1) else { return None };
        Some(padded & !(BLOCK_ALIGNMENT - 1))
    } else {
        Some(sum)
    }
}
