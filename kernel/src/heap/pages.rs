//! Whole pages for the kernel's own use. They do not count as live bytes.
#![allow(unsafe_code)]

use core::ptr::NonNull;

use super::central::{self, Holder};
use crate::arch::layout::PAGE_SIZE;
use crate::arch::zero;

/// At least `size` bytes that start a page. They are not zeroed.
pub fn take_pages(size: usize) -> Option<NonNull<u8>> {
    central::take_run(size, PAGE_SIZE, Holder::Kernel)
}

/// Like [`take_pages`], but whole pages of zeroes.
pub fn take_zeroed_pages(size: usize) -> Option<NonNull<u8>> {
    let size = size.checked_next_multiple_of(PAGE_SIZE)?;
    // SAFETY: the pages were just taken, so they are ours, aligned and `size` bytes long.
    take_pages(size).inspect(|&pages| unsafe { zero::all(pages, size) })
}

/// # Safety
/// They came from [`take_pages`] with this size, a multiple of a page, and are not used again.
pub unsafe fn give_pages(pages: NonNull<u8>, size: usize) {
    // SAFETY: `take_pages` took this run, with this size, for the kernel. The caller gives it up.
    unsafe { central::give_run(pages, size, Holder::Kernel) }
}
