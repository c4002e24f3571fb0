//! How drivers reach registers.
#![allow(unsafe_code)]

use core::ptr::NonNull;

/// How often a register is polled before its device is given up on. A read crosses the bus, so this
/// lasts well over 100 ms on any board.
const POLL_LIMIT: u32 = 10_000_000;

/// A device's 32-bit registers, by byte offset.
pub trait Registers {
    /// Reads one register.
    fn read(&self, offset: usize) -> u32;

    /// Writes one register.
    fn write(&self, offset: usize, value: u32);

    /// Replaces the bits under `mask` with `bits`.
    fn modify(&self, offset: usize, mask: u32, bits: u32) {
        self.write(offset, self.read(offset) & !mask | bits);
    }

    /// Waits a bounded time for the bits under `mask` to clear, and says whether they did.
    fn wait_until_clear(&self, offset: usize, mask: u32) -> bool {
        (0..POLL_LIMIT).any(|_| self.read(offset) & mask == 0)
    }
}

/// What drivers need from the kernel.
pub trait Bus {
    /// A mapped device.
    type Block: Registers;

    /// Maps `size` bytes of registers. `physical` need not start a page, and may be mapped already.
    fn map(&mut self, physical: u64, size: usize) -> Self::Block;

    /// Spins for at least this many microseconds.
    fn delay_us(&mut self, microseconds: u32);

    /// Runs `work` with nothing else let in between its steps.
    fn uninterrupted(&mut self, work: impl FnOnce()) {
        work();
    }

    /// Polls until there is an answer, for at least this many microseconds of the caller's own
    /// time. So a caller that was preempted does not give up early.
    fn poll<T>(&mut self, microseconds: u32, mut answer: impl FnMut() -> Option<T>) -> Option<T> {
        answer().or_else(|| {
            (0..microseconds).find_map(|_| {
                self.delay_us(1);
                answer()
            })
        })
    }
}

/// Real, memory-mapped registers.
#[derive(Clone, Copy, Debug)]
pub struct Mmio {
    base: NonNull<u8>,
    size: usize,
}

// SAFETY: the mapping is global and permanent, and every access is one volatile load or store.
unsafe impl Send for Mmio {}
// SAFETY: a shared `Mmio` can do no more than a copy of it.
unsafe impl Sync for Mmio {}

impl Mmio {
    /// # Safety
    /// The `size` bytes at `base` are mapped for good, and hold nothing of the program's.
    pub const unsafe fn new(base: NonNull<u8>, size: usize) -> Self {
        Self { base, size }
    }

    /// The `T` at `offset`. Panics unless it is aligned, and inside the block.
    pub(crate) fn place<T>(self, offset: usize) -> *mut T {
        let place = self.base.as_ptr().wrapping_add(offset).cast::<T>();
        assert!(place.is_aligned() && self.size.saturating_sub(offset) >= size_of::<T>());
        place
    }
}

impl Registers for Mmio {
    fn read(&self, offset: usize) -> u32 {
        // SAFETY: `place` has checked that the word is aligned, and inside what `new` was given.
        unsafe { self.place::<u32>(offset).read_volatile() }
    }

    fn write(&self, offset: usize, value: u32) {
        // SAFETY: `place` has checked that the word is aligned, and inside what `new` was given.
        unsafe { self.place::<u32>(offset).write_volatile(value) }
    }
}
