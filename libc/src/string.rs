//! The string functions that musl does a byte or a word at a time, done sixteen bytes at a time.
//!
//! A string's length is not known until its end is seen, so these read past it. That cannot fault
//! so long as no load reaches into a page that holds none of the string.

use core::arch::aarch64::{
    uint8x16_t, vceqq_u8, vceqzq_u8, vdupq_n_u8, vget_lane_u64, vornq_u8, vorrq_u8,
    vreinterpret_u64_u8, vreinterpretq_u16_u8, vshrn_n_u16,
};
use core::arch::asm;
use core::ffi::c_int;
use core::ptr::{self, null};

use bare_objc_kernel::arch::layout::PAGE_SIZE;

const BLOCK: usize = size_of::<uint8x16_t>();

/// In assembly, since Rust may not read beyond an object, and here splits unaligned loads up.
///
/// # Safety
/// The sixteen bytes from `OFFSET` past `address` are mapped.
#[inline(always)]
unsafe fn load<const OFFSET: usize>(address: *const u8) -> uint8x16_t {
    let block;
    // SAFETY: they are mapped, and memory here allows unaligned loads.
    unsafe {
        asm!(
            "ldr {:q}, [{}, #{}]", out(vreg) block, in(reg) address, const OFFSET,
            options(pure, readonly, nostack, preserves_flags),
        );
    }
    block
}

/// The bytes of a block that passed a test: four bits for each, the first lowest.
#[derive(Clone, Copy)]
struct Matches(u64);

impl Matches {
    #[inline]
    #[target_feature(enable = "neon")]
    fn new(lanes: uint8x16_t) -> Self {
        Self(vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(vreinterpretq_u16_u8(lanes), 4)), 0))
    }

    #[inline(always)]
    fn first_from(self, skipped: usize) -> Option<usize> {
        let rest = self.0 >> (4 * skipped);
        (rest != 0).then(|| rest.trailing_zeros() as usize / 4)
    }
}

/// How far from `start` the first byte is that passes `test`. It may be past `limit`, if none
/// before that does.
///
/// # Safety
/// The bytes from `start` are readable as far as that one, or `limit`, which is not 0.
#[inline(always)]
unsafe fn find(
    start: *const u8,
    limit: Option<usize>,
    test: impl Fn(uint8x16_t) -> uint8x16_t,
) -> usize {
    let skipped = start.addr() % BLOCK;
    let mut block = start.wrapping_sub(skipped);
    // SAFETY: each block is aligned, and so lies in one page, and holds a byte that is readable.
    unsafe {
        if let Some(index) = Matches::new(test(load::<0>(block))).first_from(skipped) {
            return index;
        }
        let distance = |block: *const u8, blocks| block.addr() + blocks * BLOCK - start.addr();
        let next = |block| Matches::new(test(load::<BLOCK>(block))).first_from(0);
        let after_next = |block| Matches::new(test(load::<{ 2 * BLOCK }>(block))).first_from(0);
        // The last block that may be read. One test of it serves two blocks.
        let last = limit.map(|limit| start.addr().saturating_add(limit - 1) & !(BLOCK - 1));
        while last.is_none_or(|last| block.addr() < last - BLOCK) {
            if let Some(index) = next(block) {
                return distance(block, 1) + index;
            }
            if let Some(index) = after_next(block) {
                return distance(block, 2) + index;
            }
            block = block.wrapping_add(2 * BLOCK);
        }
        let index = if Some(block.addr()) == last { None } else { next(block) };
        index.map_or(usize::MAX, |index| distance(block, 1) + index)
    }
}

/// Compares two strings as far as `limit`.
///
/// # Safety
/// Each is readable as far as its zero, or `limit`.
#[inline(always)]
unsafe fn compare(one: *const u8, other: *const u8, limit: Option<usize>) -> c_int {
    let fits = |address: *const u8| address.addr() % PAGE_SIZE <= PAGE_SIZE - BLOCK;
    let is_within = |index| limit.is_none_or(|limit| index < limit);
    let mut index = 0;
    // SAFETY: neither string has ended before `index`, and a block is loaded only if it lies in the
    // page of the byte there.
    unsafe {
        while is_within(index) {
            let (a, b) = (one.add(index), other.add(index));
            if fits(a) && fits(b) {
                let (a, b) = (load::<0>(a), load::<0>(b));
                let ends = Matches::new(vornq_u8(vceqzq_u8(a), vceqq_u8(a, b)));
                let Some(offset) = ends.first_from(0) else {
                    index += BLOCK;
                    continue;
                };
                index += offset;
                break;
            } else if *a != *b || *a == 0 {
                break;
            }
            index += 1;
        }
        if is_within(index) {
            c_int::from(*one.add(index)) - c_int::from(*other.add(index))
        } else {
            0
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strlen(text: *const u8) -> usize {
    // SAFETY: a string is readable as far as its zero.
    unsafe { find(text, None, |block| vceqzq_u8(block)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __strchrnul(text: *const u8, wanted: c_int) -> *const u8 {
    // SAFETY: a string is readable as far as its zero, which ends the search.
    unsafe {
        let wanted = vdupq_n_u8(wanted as u8);
        text.add(find(text, None, |block| vorrq_u8(vceqzq_u8(block), vceqq_u8(block, wanted))))
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn memchr(bytes: *const u8, wanted: c_int, size: usize) -> *const u8 {
    if size == 0 {
        return null();
    }
    // SAFETY: C makes them readable as far as the match, or `size`.
    let index = unsafe { find(bytes, Some(size), |it| vceqq_u8(it, vdupq_n_u8(wanted as u8))) };
    if index < size { bytes.wrapping_add(index) } else { null() }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strrchr(mut text: *const u8, wanted: c_int) -> *const u8 {
    let mut last = null();
    // SAFETY: what follows a byte of a string, unless that is its zero, is a string too.
    unsafe {
        loop {
            text = __strchrnul(text, wanted);
            if *text == 0 {
                return if wanted as u8 == 0 { text } else { last };
            }
            (last, text) = (text, text.add(1));
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strcmp(one: *const u8, other: *const u8) -> c_int {
    // SAFETY: a string is readable as far as its zero.
    unsafe { compare(one, other, None) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strncmp(one: *const u8, other: *const u8, most: usize) -> c_int {
    // SAFETY: C makes each readable as far as its zero, or `most`.
    unsafe { compare(one, other, Some(most)) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn strcpy(to: *mut u8, from: *const u8) -> *mut u8 {
    // SAFETY: the caller passes a string, and separate room for it and its zero.
    unsafe { ptr::copy_nonoverlapping(from, to, find(from, None, |it| vceqzq_u8(it)) + 1) };
    to
}

export_weak!(__strchrnul as "strchrnul");
