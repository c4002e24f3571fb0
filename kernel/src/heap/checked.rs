//! The heap as the `inspect` feature has it: under `--check`, the runtime's ledger stands in front.
//!
//! Each function here takes the place of its namesake in the plain heap, and has the same contract.
#![allow(unsafe_code)]

use core::alloc::Layout;
use core::ptr::NonNull;

use bare_objc_runtime::inspect::ledger;

use super::blocks as plain;
use super::countdown::Countdown;

/// [`fail_after`]'s count. The plain heap's would count the ledger's own allocations.
static COUNTDOWN: Countdown = Countdown::off();

/// Declines, so that every block takes the long way.
///
/// # Safety
/// None.
pub unsafe fn take_cached(_size: usize) -> Option<NonNull<u8>> {
    None
}

/// Declines likewise.
///
/// # Safety
/// None.
pub unsafe fn put_cached(_block: NonNull<u8>) -> bool {
    false
}

/// Declines likewise.
///
/// # Safety
/// None.
pub unsafe fn put_cached_sized(_block: NonNull<u8>, _size: usize) -> bool {
    false
}

/// Declines likewise.
pub fn allocate_listed(_size: usize) -> Option<NonNull<u8>> {
    None
}

pub use {allocate_listed as allocate_listed_large, allocate_listed as allocate_listed_zeroed};

/// A 16-aligned block of at least `size` bytes.
pub fn allocate(size: usize) -> Option<NonNull<u8>> {
    allocate_aligned(Layout::from_size_align(size, 1).ok()?)
}

/// Like [`allocate`], but zeroed.
pub fn allocate_zeroed(size: usize) -> Option<NonNull<u8>> {
    if !ledger::is_watching() {
        return plain::allocate_zeroed(size);
    }
    // SAFETY: the block is ours, and that big.
    allocate(size).inspect(|block| unsafe { block.write_bytes(0, size) })
}

/// A block with this layout.
pub fn allocate_aligned(layout: Layout) -> Option<NonNull<u8>> {
    match ledger::is_watching() {
        true if is_refused() => None,
        true => ledger::allocate(layout),
        false => plain::allocate_aligned(layout),
    }
}

/// Frees a block, or does nothing with null.
///
/// # Safety
/// The block is not used again.
pub unsafe fn free(block: *mut u8) {
    // SAFETY: the caller gives the block up, and only one of the two takes it.
    unsafe {
        if !ledger::free(block.addr()) {
            plain::free(block);
        }
    }
}

/// Gives a block a new size, by moving it if need be.
///
/// # Safety
/// As for [`free`], if the result is another block.
pub unsafe fn reallocate(block: NonNull<u8>, layout: Layout) -> Option<NonNull<u8>> {
    if ledger::is_watching() && is_refused() {
        return None;
    }
    // SAFETY: the caller gives the block up if it gets another, and only one of the two moves it.
    unsafe {
        ledger::reallocate(block.addr().get(), layout)
            .unwrap_or_else(|| plain::reallocate(block, layout))
    }
}

/// The size of the block that starts at `block`, if one does.
pub fn size_of_block(block: *const u8) -> Option<usize> {
    ledger::usable_size(block.addr()).or_else(|| plain::size_of_block(block))
}

/// The bytes in live blocks.
pub fn live_bytes() -> usize {
    ledger::live_bytes().unwrap_or_else(plain::live_bytes)
}

/// For tests: lets `successes` more allocations succeed, then fails one. `None` calls that off.
pub fn fail_after(successes: Option<usize>) {
    if !ledger::is_watching() {
        return plain::fail_after(successes);
    }
    COUNTDOWN.set(successes);
}

/// Whether the failure that [`fail_after`] asked for is still to come.
pub fn failure_is_pending() -> bool {
    COUNTDOWN.is_running() || plain::failure_is_pending()
}

pub fn is_refused() -> bool {
    COUNTDOWN.refuses() || plain::is_refused()
}
