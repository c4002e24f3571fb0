//! The heap, which serves objects, C's `malloc` and Rust's `alloc` alike.
//!
//! A block comes from the caller's own free list (`cache`) if it can. Behind the lists and a lock
//! (`central`), blocks of up to 4096 bytes are cut from `spans`, and larger ones are `runs` of their
//! own. A block has no header: its address gives its size (`map`).

mod cache;
mod central;
mod countdown;
mod map;
mod runs;
mod spans;

use core::alloc::{GlobalAlloc, Layout};
use core::ptr::{NonNull, null_mut};

use crate::arch::layout::{self, ADDRESS_BITS, PAGE_SIZE};
use crate::arch::zero;
use crate::crash;
pub(crate) use cache::Local;
use cache::{Class, List};
use central::Holder;
#[cfg(feature = "inspect")]
pub(crate) use central::nth_cache;
pub use central::{fail_after, failure_is_pending, live_bytes};
pub(crate) use central::{init, is_refused, register, unregister};
#[cfg(feature = "inspect")]
pub(crate) use countdown::Countdown;
use map::{GRAIN, MAX_SMALL, Tag, UNIT};

const _: () = assert!(MAX_SMALL == zero::MAX_SIZE);
const _: () = assert!(MAX_SMALL >= bare_objc_runtime::platform::MAX_CACHED_SIZE);

#[inline(always)]
fn list(class: Class) -> &'static List {
    Local::current().cache.list(class)
}

/// The bytes that the heap has to hand out, free or not.
pub fn capacity() -> usize {
    map::bounds().len()
}

/// The size of the block that a request for `size` bytes gets.
#[inline]
pub fn good_size(size: usize) -> usize {
    size.max(1).checked_next_multiple_of(GRAIN).unwrap_or(size)
}

/// The size of the block that starts at `block`, if one does.
#[inline]
pub fn size_of_block(block: *const u8) -> Option<usize> {
    small_block_size(block.addr()).or_else(|| map::large_size(block.addr()))
}

#[inline(always)]
fn small_block_size(address: usize) -> Option<usize> {
    let size = map::small_size(address);
    (address >> ADDRESS_BITS == 0 && map::starts_small_block(address, size)).then_some(size)
}

/// A block from the caller's list, zeroed but for its first 8 bytes. It makes no call.
///
/// # Safety
/// `size` is a multiple of 16, at most 4096.
#[inline(always)]
pub unsafe fn take_cached(size: usize) -> Option<NonNull<u8>> {
    // SAFETY: the caller's promise. The list for size 0 never has a block to zero.
    unsafe {
        let block = list(Class::small(size)).pop()?;
        zero::all_but_first_word(block, size);
        Some(block)
    }
}

/// Frees a small block to the caller's list, and says whether there was room. It makes no call.
///
/// # Safety
/// If `block` is in a span, it is a live block, and is not used again once freed.
#[inline(always)]
pub unsafe fn put_cached(block: NonNull<u8>) -> bool {
    // SAFETY: the table gives the block's class, or else class 0, whose list never has room.
    unsafe { list(Class::small(map::small_size(block.addr().get()))).push(block) }
}

/// A 16-aligned block of at least `size` bytes.
#[inline(always)]
pub fn allocate(size: usize) -> Option<NonNull<u8>> {
    allocate_listed(size).or_else(|| allocate_slow(size))
}

/// Like [`allocate`], but only a small block, and only from the caller's list. It makes no call.
#[inline(always)]
pub fn allocate_listed(size: usize) -> Option<NonNull<u8>> {
    // SAFETY: rounding up keeps the size small.
    list(unsafe { Class::small(small_rounded(size)?) }).pop()
}

#[inline(always)]
fn small_rounded(size: usize) -> Option<usize> {
    (size <= MAX_SMALL).then(|| (size + GRAIN - 1) & !(GRAIN - 1))
}

/// Like [`allocate_listed`], for a large block.
#[inline(always)]
pub fn allocate_listed_large(size: usize) -> Option<NonNull<u8>> {
    let block = list(Class::large(size)?).pop()?;
    // SAFETY: the list's runs are as big as this size needs.
    Some(unsafe { mark_live(block, (size + GRAIN - 1) & !(GRAIN - 1)) })
}

#[inline(never)]
fn allocate_slow(size: usize) -> Option<NonNull<u8>> {
    allocate_listed_large(size).or_else(|| allocate_unlisted(size))
}

#[inline(never)]
fn allocate_unlisted(size: usize) -> Option<NonNull<u8>> {
    let size = good_size(size);
    if size > MAX_SMALL {
        return allocate_run(size, UNIT);
    }
    // SAFETY: `good_size` has rounded it. The list may have a block, if the size was 0.
    let class = unsafe { Class::small(size) };
    list(class).pop().or_else(|| if is_refused() { None } else { central::refill(class) })
}

#[inline(never)]
fn allocate_run(size: usize, alignment: usize) -> Option<NonNull<u8>> {
    if is_refused() {
        return None;
    }
    let run = central::take_run(size.checked_next_multiple_of(UNIT)?, alignment, Holder::Program)?;
    // SAFETY: the run was just taken for this size.
    Some(unsafe { mark_live(run, size) })
}

/// # Safety
/// The caller owns `run`, whose size is `size` rounded up to the unit.
#[inline(always)]
unsafe fn mark_live(run: NonNull<u8>, size: usize) -> NonNull<u8> {
    // SAFETY: the caller's promise.
    unsafe { map::set_tag(run.addr().get(), Tag::Block(size)) };
    run
}

/// A zeroed, 16-aligned block of at least `size` bytes.
#[inline]
pub fn allocate_zeroed(size: usize) -> Option<NonNull<u8>> {
    allocate_listed_zeroed(size).or_else(|| allocate_zeroed_slow(size))
}

/// Like [`allocate_listed`], but zeroed.
#[inline(always)]
pub fn allocate_listed_zeroed(size: usize) -> Option<NonNull<u8>> {
    // SAFETY: rounding up keeps the size small, and a block has a first word.
    unsafe {
        let block = take_cached(small_rounded(size)?)?;
        block.cast::<u64>().write(0);
        Some(block)
    }
}

#[inline(never)]
fn allocate_zeroed_slow(size: usize) -> Option<NonNull<u8>> {
    // SAFETY: the block is ours, and that big.
    allocate_slow(size).inspect(|&block| unsafe { zero::all(block, good_size(size)) })
}

/// A block with this layout.
#[inline]
pub fn allocate_aligned(layout: Layout) -> Option<NonNull<u8>> {
    if layout.align() <= GRAIN {
        return allocate(layout.size());
    }
    match layout.pad_to_align().size().max(layout.align()) {
        // Spans are aligned, so a small block is aligned to whatever divides its size.
        padded @ ..=MAX_SMALL => allocate(padded),
        _ => {
            allocate_run(good_size(layout.size()).max(MAX_SMALL + GRAIN), layout.align().max(UNIT))
        }
    }
}

/// Frees a block, or does nothing with null. Anything else stops the program.
///
/// # Safety
/// The block is not used again, and has not been freed already. That is caught only at times.
#[inline(always)]
pub unsafe fn free(block: *mut u8) {
    if let Some(size) = small_block_size(block.addr()) {
        // SAFETY: it is a small block of this size, so not null, and the caller gives it up.
        unsafe {
            let (list, block) = (list(Class::small(size)), NonNull::new_unchecked(block));
            if !list.starts_with(block) && list.push(block) {
                return;
            }
        }
    }
    // SAFETY: the caller's promise.
    unsafe { free_slow(block) }
}

/// # Safety
/// As for [`free`].
#[inline(never)]
unsafe fn free_slow(block: *mut u8) {
    let Some(block) = NonNull::new(block) else { return };
    // SAFETY: the tag says which block it is, and the caller gives it up.
    unsafe {
        let Some(size) = map::large_size(block.addr().get()) else { return free_small(block) };
        map::set_tag(block.addr().get(), Tag::Used);
        match Class::large(size) {
            Some(class) if list(class).push(block) => {}
            Some(class) => central::overflow(class, block),
            None => central::give_run(block, size.next_multiple_of(UNIT), Holder::Program),
        }
    }
}

/// # Safety
/// As for [`free`].
#[inline(never)]
unsafe fn free_small(block: NonNull<u8>) {
    let address = block.addr().get();
    // SAFETY: the table says which block it is, and the caller gives it up.
    unsafe {
        match small_block_size(address).map(|size| Class::small(size)) {
            Some(class) if !list(class).starts_with(block) => central::overflow(class, block),
            _ => refuse("free", address),
        }
    }
}

/// Gives a block a new size, by moving it if need be. On failure the old block stays as it was.
///
/// # Safety
/// As for [`free`], if the result is another block. `block` has the alignment of `layout`.
pub unsafe fn reallocate(block: NonNull<u8>, layout: Layout) -> Option<NonNull<u8>> {
    let Some(old) = size_of_block(block.as_ptr()) else { refuse("realloc", block.addr().get()) };
    let size = layout.size();
    if size <= old && good_size(size) > old / 2 {
        return Some(block);
    }
    // Past a few lines a block grows by at least half, so that growing it in small steps takes linear time.
    let roomy = (old > 256 && (old..old + old / 2).contains(&size))
        .then(|| allocate_aligned(Layout::from_size_align(old + old / 2, layout.align()).ok()?));
    let Some(new) = roomy.flatten().or_else(|| allocate_aligned(layout)) else {
        return (size <= old).then_some(block);
    };
    // SAFETY: both blocks are ours, apart, and at least this big.
    unsafe {
        copy_grains(block, new, old.min(good_size(size)));
        free(block.as_ptr());
    }
    Some(new)
}

/// # Safety
/// As for `copy_nonoverlapping`, with both blocks and `size` aligned to the grain.
#[inline(always)]
unsafe fn copy_grains(from: NonNull<u8>, to: NonNull<u8>, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { from.cast::<u128>().copy_to_nonoverlapping(to.cast(), size / GRAIN) };
}

#[cold]
#[inline(never)]
fn refuse(operation: &str, address: usize) -> ! {
    let cause = if small_block_size(address).is_some() {
        "it was freed already"
    } else if map::bounds().contains(&address) {
        "it is not the start of a live block: it points inside one, or was freed already"
    } else if layout::STACKS.contains(&address) {
        "it is on a stack, not from the heap"
    } else if layout::image().contains(&address) {
        "it is static data, not from the heap"
    } else {
        "it is not from the heap"
    };
    crash::fatal(format_args!("cannot {operation} {address:#x}: {cause}"))
}

/// Whole pages for the kernel's own use. They are not zeroed, and do not count as live bytes.
pub(crate) fn take_pages(size: usize) -> Option<NonNull<u8>> {
    central::take_run(size, PAGE_SIZE, Holder::Kernel)
}

/// Like [`take_pages`], but zeroed.
pub(crate) fn take_zeroed_pages(size: usize) -> Option<NonNull<u8>> {
    // SAFETY: the pages are ours.
    take_pages(size).inspect(|&pages| unsafe { zero::all(pages, size) })
}

/// # Safety
/// They came from [`take_pages`] with this size, and are not used again.
pub(crate) unsafe fn give_pages(pages: NonNull<u8>, size: usize) {
    // SAFETY: the caller's promise.
    unsafe { central::give_run(pages, size, Holder::Kernel) }
}

struct Allocator;

#[cfg_attr(not(feature = "inspect"), global_allocator)]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: each function gives or takes a block of the size and alignment asked for.
unsafe impl GlobalAlloc for Allocator {
    #[inline(never)]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        allocate_aligned(layout).map_or(null_mut(), NonNull::as_ptr)
    }

    #[inline(never)]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        let block = if layout.align() <= GRAIN {
            allocate_zeroed(layout.size())
        } else {
            // SAFETY: the block is ours, and at least that big.
            allocate_aligned(layout)
                .inspect(|&block| unsafe { zero::all(block, good_size(layout.size())) })
        };
        block.map_or(null_mut(), NonNull::as_ptr)
    }

    #[inline(never)]
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: Rust frees only live blocks of ours.
        unsafe {
            if !put_cached(NonNull::new_unchecked(block)) {
                free_slow(block);
            }
        }
    }

    unsafe fn realloc(&self, block: *mut u8, old: Layout, size: usize) -> *mut u8 {
        // SAFETY: Rust passes a live block of ours, and a size that makes a valid layout.
        let new = unsafe {
            let layout = Layout::from_size_align_unchecked(size, old.align());
            reallocate(NonNull::new_unchecked(block), layout)
        };
        new.map_or(null_mut(), NonNull::as_ptr)
    }
}
