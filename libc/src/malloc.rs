//! The `malloc` family, and `bare/heap.h`.

use core::alloc::Layout;
use core::ffi::{c_int, c_long};
use core::ptr::{NonNull, null_mut};

use bare_objc_kernel::arch::layout::PAGE_SIZE;
use bare_objc_kernel::heap;

use crate::errno::{self, EINVAL, ENOMEM};

fn or_null(block: Option<NonNull<u8>>) -> *mut u8 {
    block.map(NonNull::as_ptr).unwrap_or_else(|| {
        ENOMEM.set();
        null_mut()
    })
}

#[unsafe(no_mangle)]
extern "C" fn malloc(size: usize) -> *mut u8 {
    #[inline(never)]
    extern "C" fn slow(size: usize) -> *mut u8 {
        or_null(heap::allocate(size))
    }
    let listed = heap::allocate_listed(size).or_else(|| heap::allocate_listed_large(size));
    listed.map_or_else(|| slow(size), NonNull::as_ptr)
}

#[unsafe(no_mangle)]
extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    #[inline(never)]
    extern "C" fn slow(size: usize) -> *mut u8 {
        or_null(heap::allocate_zeroed(size))
    }
    let size = count.saturating_mul(size);
    heap::allocate_listed_zeroed(size).map_or_else(|| slow(size), NonNull::as_ptr)
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn free(block: *mut u8) {
    // SAFETY: the caller gives the block up.
    unsafe { heap::free(block) }
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn realloc(block: *mut u8, size: usize) -> *mut u8 {
    let Some(block) = NonNull::new(block) else { return malloc(size) };
    let layout = Layout::from_size_align(size, 1).ok();
    // SAFETY: the caller gives the block up if it gets another.
    or_null(layout.and_then(|layout| unsafe { heap::reallocate(block, layout) }))
}

fn allocate_aligned(alignment: usize, size: usize) -> Option<NonNull<u8>> {
    heap::allocate_aligned(Layout::from_size_align(size, alignment).ok()?)
}

#[unsafe(no_mangle)]
pub extern "C" fn aligned_alloc(alignment: usize, size: usize) -> *mut u8 {
    if !alignment.is_power_of_two() {
        EINVAL.set();
        return null_mut();
    }
    or_null(allocate_aligned(alignment, size))
}

#[unsafe(no_mangle)]
extern "C" fn posix_memalign(result: &mut *mut u8, alignment: usize, size: usize) -> c_int {
    if !alignment.is_power_of_two() || alignment < size_of::<usize>() {
        return EINVAL.0;
    }
    errno::code(
        allocate_aligned(alignment, size).map(|block| *result = block.as_ptr()).ok_or(ENOMEM),
    )
}

extern "C" fn valloc(size: usize) -> *mut u8 {
    aligned_alloc(PAGE_SIZE, size)
}

#[unsafe(no_mangle)]
extern "C" fn malloc_size(block: *const u8) -> usize {
    heap::size_of_block(block).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn malloc_good_size(size: usize) -> usize {
    heap::good_size(size)
}

export_weak!(valloc);
export_weak!(aligned_alloc as "memalign");
export_weak!(malloc_size as "malloc_usable_size");

#[unsafe(no_mangle)]
extern "C" fn bare_heap_capacity() -> usize {
    heap::capacity()
}

#[unsafe(no_mangle)]
extern "C" fn bare_heap_live_bytes() -> usize {
    heap::live_bytes()
}

#[unsafe(no_mangle)]
extern "C" fn bare_heap_fail_after(successes: c_long) {
    heap::fail_after(successes.try_into().ok());
}

#[unsafe(no_mangle)]
extern "C" fn bare_heap_failure_is_pending() -> bool {
    heap::failure_is_pending()
}
