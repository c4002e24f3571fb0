//! Zeroing heap blocks. `write_bytes` would be a call, and a slow one under strict alignment.
#![allow(unsafe_code)]

use core::arch::{asm, naked_asm};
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
    // SAFETY: stores work inwards from both ends, and each runs only if `size` reaches it.
    unsafe {
        if size == 16 {
            return block.add(8).cast::<u64>().write(0);
        }
        let both_ends = |inset: usize| {
            block.add(inset).cast::<[u128; 2]>().write([0; 2]);
            block.add(size).sub(inset + 32).cast::<[u128; 2]>().write([0; 2]);
        };
        both_ends(0);
        if size > 64 {
            both_ends(32);
            if size > 128 {
                both_ends(64);
                both_ends(96);
                if size > 256 {
                    middle(block, size);
                }
            }
        }
    }
}

/// Zeroes all but the first and last 128 bytes, and may zero some of those.
///
/// # Safety
/// As for [`all_but_first_word`], and `size` is over 256.
#[inline(always)]
unsafe fn middle(block: NonNull<u8>, size: usize) {
    // SAFETY: `dc zva` zeroes the lines that hold `block + 64 * k` for `k` in
    // `2..=(size - 81) / 64`: the last ends inside the block, and within 128 bytes of its end.
    unsafe {
        asm!(
            // Jump into the run below, so as to leave just the lines that are needed.
            "adrp {entry}, {run} + {length}",
            "add {entry}, {entry}, :lo12:{run} + {length}",
            "sub {entry}, {entry}, {lines}, lsl #3",
            "adr x17, 2f",
            "br {entry}",
            "2:",
            run = sym run_of_lines,
            length = const MOST_LINES * 8,
            lines = in(reg) (size - 81 - LINE) / LINE,
            entry = out(reg) _,
            inout("x16") block.as_ptr().add(LINE) => _,
            out("x17") _,
            options(nostack, preserves_flags),
        );
    }
}

const MOST_LINES: usize = (MAX_SIZE - 81) / LINE - 1;

/// Zeroes the lines after x16's, and goes back to x17. A real call would give its callers a frame.
#[unsafe(naked)]
unsafe extern "C" fn run_of_lines() {
    naked_asm!(".rept {}", "add x16, x16, #64", "dc zva, x16", ".endr", "br x17", const MOST_LINES)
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
