//! Rust's global allocator.
#![allow(unsafe_code)]

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{NonNull, null_mut};

use super::front;
use super::map::GRAIN;

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: each function gives or takes a block of the size and alignment asked for.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        front::allocate_aligned(layout).map_or(null_mut(), NonNull::as_ptr)
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let block = if layout.align() <= GRAIN {
            front::allocate_zeroed(layout.size())
        } else {
            // SAFETY: the block was just allocated, with at least that size.
            front::allocate_aligned(layout)
                .inspect(|block| unsafe { block.write_bytes(0, layout.size()) })
        };
        block.map_or(null_mut(), NonNull::as_ptr)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: Rust frees only live blocks of ours, so not null, and only one call takes it.
        unsafe {
            if !front::put_cached(NonNull::new_unchecked(block)) {
                front::free(block);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: Rust passes a live block of ours, and a size that makes a valid layout.
        let new = unsafe {
            let layout = Layout::from_size_align_unchecked(size, old.align());
            front::reallocate(NonNull::new_unchecked(block), layout)
        };
        new.map_or(null_mut(), NonNull::as_ptr)
    }
}
