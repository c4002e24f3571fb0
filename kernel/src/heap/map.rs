//! From an address to what the heap has there. Blocks have no header, so these tables stand in.
#![allow(unsafe_code)]

use core::arch::asm;
use core::ops::Range;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicU16, AtomicU32, AtomicUsize};

use crate::arch::layout::{ADDRESS_BITS, HEAP, PAGE_SIZE, SIZE_TABLE};
use crate::mmu::{self, Kind, Table};

/// Every block's size and address are multiples of this.
pub const GRAIN: usize = 16;
/// The largest block that comes from a span.
pub const MAX_SMALL: usize = 4096;
/// The size and alignment of a span: a run that is cut into small blocks of one size.
pub const SPAN_SIZE: usize = 64 << 10;
/// Every run's size and address are multiples of this.
pub const UNIT: usize = 1024;

const SPANS_IN_ADDRESS_SPACE: usize = (1 << ADDRESS_BITS) / SPAN_SIZE;
/// How many bytes of addresses one page of the size table describes.
const SIZE_PAGE_REACH: usize = PAGE_SIZE / size_of::<u16>() * SPAN_SIZE;

/// The first address that the heap hands out.
static START: AtomicUsize = AtomicUsize::new(0);
/// Where the tag for address 0 would be.
static TAGS: AtomicUsize = AtomicUsize::new(0);

/// What a unit is. Only the first and last units of a run say anything.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tag {
    /// Inside a run.
    Nothing,
    /// An end of a run that is in use.
    Used,
    /// The start of a live large block of this size.
    Block(usize),
    /// An end of a free run of this size.
    Free(usize),
}

/// The bytes of tables that a heap of `size` bytes needs.
pub fn tables_size(size: usize) -> usize {
    size.div_ceil(SIZE_PAGE_REACH) * PAGE_SIZE + (size / UNIT + 2) * size_of::<AtomicU32>()
}

/// Sets up the tables for a heap of `memory`, which hands out the part from `start` on.
///
/// # Safety
/// Boot calls it once. The first [`tables_size`] bytes of `memory` are zeroed and its own.
pub unsafe fn init(memory: Range<usize>, start: usize) -> Option<()> {
    static NO_SPANS: Table = Table::new();
    let described = HEAP.end / SIZE_PAGE_REACH - memory.len().div_ceil(SIZE_PAGE_REACH)
        ..HEAP.end / SIZE_PAGE_REACH;
    let zeroes = mmu::physical_address((&raw const NO_SPANS).cast())?;
    for index in 0..(1 << ADDRESS_BITS) / SIZE_PAGE_REACH {
        let page = SIZE_TABLE + index * PAGE_SIZE;
        let (physical, kind) = if described.contains(&index) {
            let backing = memory.start + (index - described.start) * PAGE_SIZE;
            (mmu::physical_address(backing as *const u8)?, Kind::Data)
        } else {
            (zeroes, Kind::Constants)
        };
        // SAFETY: these addresses are set aside for the table, and the memory is ours.
        unsafe { mmu::map(page..page + PAGE_SIZE, physical, kind, mmu::static_tables)? };
    }
    START.store(start, Relaxed);
    let tags = memory.start + described.len() * PAGE_SIZE;
    TAGS.store(tags - (start / UNIT - 1) * size_of::<AtomicU32>(), Relaxed);
    // SAFETY: there is a tag to spare at each end, so that runs never merge past them.
    unsafe {
        set_tag(start - UNIT, Tag::Used);
        set_tag(HEAP.end, Tag::Used);
    }
    Some(())
}

/// The addresses that the heap hands out.
#[inline]
pub fn bounds() -> Range<usize> {
    START.load(Relaxed)..HEAP.end
}

#[inline(always)]
fn size_table() -> *const AtomicU16 {
    let table;
    // SAFETY: it only loads a constant, which is hidden so that it takes one instruction.
    unsafe {
        asm!("mov {}, #{}", out(reg) table, const SIZE_TABLE, options(pure, nomem, nostack, preserves_flags))
    };
    table
}

/// The size of the blocks in the span that holds `address`, or 0 if no span does.
/// Bits beyond the address space are ignored.
#[inline(always)]
pub fn small_size(address: usize) -> usize {
    let size: usize;
    // SAFETY: the whole table is mapped from boot on, and the index is cut down to fit it. This is
    // a relaxed atomic load, which the compiler would follow with a needless mask.
    unsafe {
        asm!(
            "ldrh {size:w}, [{table}, {index}, lsl #1]",
            table = in(reg) size_table(),
            index = in(reg) address / SPAN_SIZE % SPANS_IN_ADDRESS_SPACE,
            size = lateout(reg) size,
            options(pure, readonly, nostack, preserves_flags),
        )
    };
    // SAFETY: `set_small_size` stores nothing else.
    unsafe { core::hint::assert_unchecked(size <= MAX_SMALL && size.is_multiple_of(GRAIN)) };
    size
}

/// # Safety
/// `span` is in the heap, and `size` is 0 or a small block's.
pub unsafe fn set_small_size(span: usize, size: usize) {
    // SAFETY: the table's entries for the heap are mapped and writable.
    unsafe { &*size_table().add(span / SPAN_SIZE) }.store(size as u16, Relaxed);
}

/// Whether `address` starts one of the blocks of `size` bytes that fill its span.
#[inline(always)]
pub fn starts_small_block(address: usize, size: usize) -> bool {
    // With `multiplier` just above 2^32 / size, the offset of block `k` times it wraps round to
    // `k` times a small excess, and any other offset gives at least `multiplier`.
    static TESTS: [(u32, u32); MAX_SMALL / GRAIN + 1] = {
        let mut tests = [(0, 0); _];
        let mut size = GRAIN;
        while size <= MAX_SMALL {
            let multiplier = (1 << 32) / size + 1;
            let excess = multiplier * size - (1 << 32);
            tests[size / GRAIN] = (multiplier as u32, (SPAN_SIZE / size * excess) as u32);
            size += GRAIN;
        }
        tests
    };
    let (multiplier, limit) = TESTS[size / GRAIN];
    ((address % SPAN_SIZE) as u32).wrapping_mul(multiplier) < limit
}

/// # Safety
/// `address` is within one unit of [`bounds`].
#[inline]
unsafe fn tag_entry(address: usize) -> &'static AtomicU32 {
    // SAFETY: the table has an entry for each such unit.
    unsafe { &*(TAGS.load(Relaxed) as *const AtomicU32).wrapping_add(address / UNIT) }
}

/// # Safety
/// `address` is within one unit of [`bounds`].
#[inline]
pub unsafe fn tag(address: usize) -> Tag {
    // SAFETY: the table reaches one unit past each bound, and so to `address`.
    // Relaxed: without the heap's lock a tag only changes between
    // `Used` and `Block`, which its neighbours treat alike.
    let bits = unsafe { tag_entry(address) }.load(Relaxed) as usize;
    match bits & 3 {
        0 => Tag::Nothing,
        1 => Tag::Used,
        2 => Tag::Block((bits >> 2) * GRAIN),
        _ => Tag::Free((bits >> 2) * GRAIN),
    }
}

/// # Safety
/// `address` is within one unit of [`bounds`], and the caller owns its run.
#[inline]
pub unsafe fn set_tag(address: usize, tag: Tag) {
    let bits = match tag {
        Tag::Nothing => 0,
        Tag::Used => 1,
        Tag::Block(size) => (size / GRAIN) << 2 | 2,
        Tag::Free(size) => (size / GRAIN) << 2 | 3,
    };
    // SAFETY: the table reaches one unit past each bound, and so to `address`.
    unsafe { tag_entry(address) }.store(bits as u32, Relaxed);
}

/// The size of the live large block that starts at `address`, if one does.
#[inline]
pub fn large_size(address: usize) -> Option<usize> {
    if !address.is_multiple_of(UNIT) || !bounds().contains(&address) {
        return None;
    }
    // SAFETY: the address was just found to be within the bounds.
    if let Tag::Block(size) = unsafe { tag(address) } { Some(size) } else { None }
}
