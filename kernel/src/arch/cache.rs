//! Cache maintenance, for memory shared with something that does not snoop the caches.
#![allow(unsafe_code)]

use core::arch::asm;
use core::ops::Range;
use core::ptr::NonNull;

use aarch64_cpu::asm::barrier;

/// The address of every line of `line_size` bytes that `bytes` touches.
pub fn lines(bytes: Range<usize>, line_size: usize) -> impl Iterator<Item = usize> {
    (bytes.start & !(line_size - 1)..bytes.end).step_by(line_size)
}

/// Writes these bytes out to memory and drops them from every cache, then waits for that.
/// Do it before a device, or a core with its MMU off, reads them, and again before reading a reply.
pub fn clean_and_invalidate(start: *const u8, length: usize) {
    for line in lines(start.addr()..start.addr() + length, smallest_line()) {
        // SAFETY: no value changes. An unmapped address faults, which stops the program.
        unsafe { asm!("dc civac, {}", in(reg) line, options(nostack, preserves_flags)) };
    }
    barrier::dsb(barrier::SY);
}

/// Stores a word for a parked core, which waits for an event and reads with its caches off.
///
/// # Safety
/// `slot` is aligned and writable.
pub(crate) unsafe fn store_and_signal(slot: NonNull<u64>, value: u64) {
    // SAFETY: the store is to an aligned, writable word, and the rest changes no value.
    unsafe {
        asm!(
            "str {value}, [{slot}]",
            "dc civac, {slot}",
            "dsb sy",
            "sev",
            slot = in(reg) slot.as_ptr(),
            value = in(reg) value,
            options(nostack, preserves_flags),
        );
    }
}

fn smallest_line() -> usize {
    let ctr: usize;
    // SAFETY: a register read.
    unsafe { asm!("mrs {}, ctr_el0", out(reg) ctr, options(nomem, nostack, preserves_flags)) };
    4 << (ctr >> 16 & 0xf) // DminLine, in words
}
