//! Zeroing heap blocks. `write_bytes` would be a call, and a slow one under strict alignment.

use core::arch::asm;
use core::ptr::NonNull;

/// What one `dc zva` zeroes on every Cortex-A. Boot refuses a core that differs.
pub const LINE: usize = 64;
/// The most that [`all_but_first_word`] zeroes.
pub const MAX_SIZE: usize = 4096;

/// Whether `dc zva` is allowed, and zeroes [`LINE`] bytes.
pub fn is_supported() -> bool {
    let id: usize;
    // SAFETY: a register read.
    unsafe { asm!("mrs {}, dczid_el0", out(reg) id, options(nomem, nostack, preserves_flags)) };
    4 << (id & 0x1f) == LINE
}

/// Zeroes a block, and may or may not zero its first 8 bytes.
///
/// # Safety
/// `block` is 16-aligned and writable for `size` bytes, a multiple of 16 in `16..=MAX_SIZE`.
#[inline(always)]
pub unsafe fn all_but_first_word(block: NonNull<u8>, size: usize) {
    // SAFETY: stores work inwards from both ends, and each runs only if `size` reaches it. Past
    // 128 bytes from each end, `dc zva` zeroes the lines that hold `block + 64 * k` for `k` in
    // `2..=(size - 81) / 64`: the last ends inside the block, and within 128 bytes of its end.
    unsafe {
        asm!(
            "str xzr, [{block}, #8]",
            "cmp {size}, #16",
            "b.eq 2f",
            "movi v31.2d, #0",
            "add {at}, {block}, {size}",
            "stp q31, q31, [{block}]",
            "stp q31, q31, [{at}, #-32]",
            "cmp {size}, #64",
            "b.ls 2f",
            "stp q31, q31, [{block}, #32]",
            "stp q31, q31, [{at}, #-64]",
            "cmp {size}, #128",
            "b.ls 2f",
            "stp q31, q31, [{block}, #64]",
            "stp q31, q31, [{block}, #96]",
            "stp q31, q31, [{at}, #-128]",
            "stp q31, q31, [{at}, #-96]",
            "subs {lines}, {size}, #257",
            "b.lo 2f",
            // Jump into the run below, so as to leave just the lines that are needed.
            "add {lines}, {lines}, #(257 - 81 - 64)",
            "lsr {lines}, {lines}, #6",
            "adr {at}, 2f",
            "sub {lines}, {at}, {lines}, lsl #3",
            "add {at}, {block}, #64",
            "br {lines}",
            ".rept {most_lines}",
            "add {at}, {at}, #64",
            "dc zva, {at}",
            ".endr",
            "2:",
            block = in(reg) block.as_ptr(),
            size = in(reg) size,
            at = out(reg) _,
            lines = out(reg) _,
            out("v31") _,
            most_lines = const (MAX_SIZE - 81) / LINE - 1,
            options(nostack),
        );
    }
}

/// Zeroes a block of any size.
///
/// # Safety
/// `block` is 16-aligned and writable for `size` bytes, a multiple of 16.
pub unsafe fn all(block: NonNull<u8>, size: usize) {
    for offset in (0..size).step_by(MAX_SIZE) {
        // SAFETY: each piece lies in the block, and is aligned and sized as the block is.
        unsafe {
            let piece = block.add(offset);
            piece.cast::<u64>().write(0);
            all_but_first_word(piece, MAX_SIZE.min(size - offset));
        }
    }
}
