//! Allocating and freeing blocks: from the caller's lists if they can, and else under the lock.
#![allow(unsafe_code)]

use core::alloc::Layout;
use core::ptr::NonNull;

use super::cache::{Class, List, Local};
use super::central::{self, Holder};
pub use super::central::{fail_after, failure_is_pending, is_refused, live_bytes};
use super::map::{self, GRAIN, MAX_SMALL, Tag, UNIT};
use crate::arch::layout::{self, ADDRESS_BITS};
use crate::arch::{cpu, zero};
use crate::crash;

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
    // SAFETY: `size` names a small class, whose list holds free, aligned blocks of just that size.
    // The list for size 0 never has a block to zero.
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
#[cfg_attr(feature = "inspect", expect(dead_code))]
pub unsafe fn put_cached(block: NonNull<u8>) -> bool {
    // SAFETY: the table gives the block's class, or else class 0, whose list never has room.
    unsafe { list(Class::small(map::small_size(block.addr().get()))).push(block) }
}

/// The same, for a caller that knows the block's size.
///
/// # Safety
/// `block` is a live block of `size` bytes, at most 4096, and is not used again once freed.
#[inline(always)]
#[cfg_attr(feature = "inspect", expect(dead_code))]
pub unsafe fn put_cached_sized(block: NonNull<u8>, size: usize) -> bool {
    // SAFETY: a small block's size names its class.
    unsafe { list(Class::small(size)).push(block) }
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
    let class = Class::large(size)?;
    let block = cpu::masked(|| list(class).pop())?;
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
    let run = central::take_run(size, alignment, Holder::Program)?;
    // SAFETY: the run was just taken for this size.
    Some(unsafe { mark_live(run, size) })
}

/// # Safety
/// The caller owns `run`, whose size is `size` rounded up to the unit.
#[inline(always)]
unsafe fn mark_live(run: NonNull<u8>, size: usize) -> NonNull<u8> {
    // SAFETY: a run lies in the heap, and only its owner, the caller, writes its first tag.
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
    // SAFETY: the caller gives the block up, and no list has taken it.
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
            Some(class) if cpu::masked(|| list(class).push(block)) => {}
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
    // A countdown is of allocations, so every one has to be made.
    let is_run = old.min(size) > MAX_SMALL && size <= capacity() && !failure_is_pending();
    // SAFETY: it is a live large block of size `old`, the caller's, and its alignment is kept.
    let resize =
        |may_move_to| is_run.then(|| unsafe { resize_run(block, old, size, may_move_to) })?;
    if let Some(block) = resize(None) {
        return Some(block);
    }
    // Past a few lines a block grows by at least half, so that growing it in small steps takes linear time.
    let roomy = (old > 256 && (old..old + old / 2).contains(&size))
        .then(|| allocate_aligned(Layout::from_size_align(old + old / 2, layout.align()).ok()?));
    let Some(new) = roomy.flatten().or_else(|| allocate_aligned(layout)) else {
        return if size <= old { Some(block) } else { resize(Some(layout.align().max(UNIT))) };
    };
    // SAFETY: both blocks are ours, apart, and at least this big.
    unsafe {
        copy_grains(block, new, old.min(good_size(size)));
        free(block.as_ptr());
    }
    Some(new)
}

/// Resizes a large block within its run and the free runs beside it. It moves down only if it must,
/// and `may_move_to` gives an alignment.
///
/// # Safety
/// It is the caller's, and of size `old`. `size` is a large block's, and no bigger than the heap.
#[inline(never)]
unsafe fn resize_run(
    block: NonNull<u8>,
    old: usize,
    size: usize,
    may_move_to: Option<usize>,
) -> Option<NonNull<u8>> {
    let mut run = block.addr().get()..block.addr().get() + old.next_multiple_of(UNIT);
    let needed = size.next_multiple_of(UNIT);
    // SAFETY: the run is the caller's, and a widened one holds both the old block and the new. The
    // end is given up only once the contents have left it.
    unsafe {
        if needed > run.len() {
            run = central::widen_run(run, needed, may_move_to)?;
        }
        let new = NonNull::new_unchecked(run.start as *mut u8);
        if new != block {
            block.cast::<u128>().copy_to(new.cast(), old / GRAIN);
        }
        central::shorten_run(run, needed);
        Some(mark_live(new, good_size(size)))
    }
}

/// # Safety
/// As for `copy_nonoverlapping`, with both blocks and `size` aligned to the grain.
#[inline(always)]
unsafe fn copy_grains(from: NonNull<u8>, to: NonNull<u8>, size: usize) {
    // SAFETY: both blocks hold `size` bytes and are apart, and the grain aligns a `u128`.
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
