//! Stacks: a second view of heap pages, with at least 8 MiB of unmapped addresses below it.
#![allow(unsafe_code)]

use core::ops::Range;

use crate::arch::layout::STACKS;
use crate::heap;
use crate::mmu::{self, Kind};
use crate::sync::SpinLock;

/// The least that is unmapped below a stack.
pub const GUARD_SIZE: usize = 8 << 20;
/// A stack lies at the top of as many slots as it and its guard need.
const SLOT_SIZE: usize = 16 << 20;
const SLOTS: usize = (STACKS.end - STACKS.start) / SLOT_SIZE;

static TAKEN: SpinLock<[bool; SLOTS]> = SpinLock::new([false; _]);

pub struct Stack {
    addresses: Range<usize>,
}

impl Stack {
    /// # Safety
    /// `pages` are whole pages of the heap, and the caller's until the stack is dropped.
    pub unsafe fn new(pages: Range<usize>) -> Option<Self> {
        let count = slots_for(pages.len());
        let first = TAKEN.with(|taken| {
            let first = taken.windows(count).position(|slots| !slots.contains(&true))?;
            taken[first..first + count].fill(true);
            Some(first)
        })?;
        let top = STACKS.start + (first + count) * SLOT_SIZE;
        let stack = Self { addresses: top - pages.len()..top };
        // SAFETY: the slots are ours, and the pages the caller's.
        unsafe {
            mmu::map_view(stack.addresses(), pages.start, Kind::Data, heap::take_zeroed_pages)?
        };
        Some(stack)
    }

    pub fn addresses(&self) -> Range<usize> {
        self.addresses.clone()
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        // SAFETY: a stack is dropped only once nothing runs on it.
        unsafe { mmu::unmap(self.addresses()) };
        let end = (self.addresses.end - STACKS.start) / SLOT_SIZE;
        TAKEN.with(|taken| taken[end - slots_for(self.addresses.len())..end].fill(false));
    }
}

fn slots_for(size: usize) -> usize {
    (size + GUARD_SIZE).div_ceil(SLOT_SIZE)
}
