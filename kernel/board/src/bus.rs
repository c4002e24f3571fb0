//! How drivers reach registers.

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
}

/// Real, memory-mapped registers.
#[derive(Clone, Copy, Debug)]
pub struct Mmio(NonNull<u8>);

// SAFETY: the mapping is global and permanent, and every access is one volatile load or store.
unsafe impl Send for Mmio {}
// SAFETY: as above.
unsafe impl Sync for Mmio {}

impl Mmio {
    /// # Safety
    /// `base` is what [`Bus::map`] was asked for, mapped as Device memory for good.
    /// Nothing uses an offset that is unaligned or beyond the size asked for.
    pub const unsafe fn new(base: NonNull<u8>) -> Self {
        Self(base)
    }

    pub(crate) fn as_ptr<T>(self) -> *mut T {
        self.0.cast().as_ptr()
    }

    fn register(self, offset: usize) -> *mut u32 {
        self.0.as_ptr().wrapping_add(offset).cast()
    }
}

impl Registers for Mmio {
    fn read(&self, offset: usize) -> u32 {
        // SAFETY: `new` promises the mapping, and drivers use aligned offsets inside it.
        unsafe { self.register(offset).read_volatile() }
    }

    fn write(&self, offset: usize, value: u32) {
        // SAFETY: as in `read`.
        unsafe { self.register(offset).write_volatile(value) }
    }
}
