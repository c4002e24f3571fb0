//! Page tables. No page is both writable and executable.
//!
//! An entry only ever goes from invalid to valid, or back, so none needs break-before-make.
#![allow(unsafe_code)]

use core::arch::asm;
use core::ops::Range;
use core::ptr::NonNull;
use core::sync::atomic::Ordering::{Relaxed, Release};
use core::sync::atomic::{AtomicU64, AtomicUsize};

use aarch64_cpu::asm::barrier;
use aarch64_cpu::registers::TTBR0_EL1;
use tock_registers::interfaces::Writeable;

use crate::arch::cpu;
use crate::arch::layout::{ADDRESS_BITS, BLOCK_SIZE, IMAGE_START, PAGE_SIZE, WINDOW};
use crate::sync::SpinLock;

const ENTRIES: usize = 512;
const GIB: usize = 1 << 30;
const ROOT_ENTRIES: usize = (1 << ADDRESS_BITS) / GIB;

const BLOCK: u64 = 0b01;
pub(crate) const TABLE_OR_PAGE: u64 = 0b11;
const READ_ONLY: u64 = 1 << 7;
const INNER_SHAREABLE: u64 = 0b11 << 8;
const ACCESSED: u64 = 1 << 10;
const NEVER_EXECUTE: u64 = 0b11 << 53;

/// `MAIR_EL1`: write-back memory, Device-nGnRE, and uncached memory, which `Kind` picks by index.
pub(crate) const MEMORY_TYPES: u64 = 0x44_04_ff;

/// How memory is mapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Cached, read-only and executable.
    Code,
    /// Cached and read-only.
    Constants,
    /// Cached and writable.
    Data,
    /// Writable memory that bypasses the caches, such as a framebuffer.
    Uncached,
    /// A device's registers.
    Device,
}

impl Kind {
    pub(crate) const fn attributes(self) -> u64 {
        let own = match self {
            Self::Code => READ_ONLY,
            Self::Constants => READ_ONLY | NEVER_EXECUTE,
            Self::Data => NEVER_EXECUTE,
            Self::Device => 1 << 2 | NEVER_EXECUTE,
            Self::Uncached => 2 << 2 | NEVER_EXECUTE,
        };
        own | ACCESSED | INNER_SHAREABLE
    }
}

/// Gives this many zeroed, page-aligned bytes for good, to hold page tables.
pub(crate) type TableSource = fn(usize) -> Option<NonNull<u8>>;

#[repr(C, align(4096))]
pub(crate) struct Table([AtomicU64; ENTRIES]);

/// The table for one GiB. Entries hold physical addresses, so the virtual ones are kept beside them.
#[repr(C)]
struct Directory {
    entries: Table,
    tables: [Option<&'static Table>; ENTRIES],
}

struct Space {
    directories: [Option<&'static mut Directory>; ROOT_ENTRIES],
    window_used: usize,
}

static ROOT: Table = Table::new();
static SPACE: SpinLock<Space> =
    SpinLock::new(Space { directories: [const { None }; ROOT_ENTRIES], window_used: 0 });

/// The physical address of the root table, for the other cores to start with.
pub(crate) static ROOT_ADDRESS: RootAddress = RootAddress(AtomicU64::new(0));

#[repr(transparent)]
pub(crate) struct RootAddress(AtomicU64);

impl Table {
    pub(crate) const fn new() -> Self {
        Self([const { AtomicU64::new(0) }; ENTRIES])
    }

    /// # Safety
    /// The entry is unused, and `child` lasts for good and holds only entries fit for its level.
    unsafe fn link(&self, index: usize, child: &Table) -> Option<()> {
        let entry = physical_address((&raw const *child).cast())? | TABLE_OR_PAGE;
        barrier::dsb(barrier::ISHST); // a walk must find the child already zeroed
        self.0[index].store(entry, Release);
        Some(())
    }
}

impl Space {
    /// # Safety
    /// `source` does what a [`TableSource`] says.
    unsafe fn directory(&mut self, address: usize, source: TableSource) -> Option<&mut Directory> {
        let slot = &mut self.directories[address / GIB];
        if slot.is_none() {
            // SAFETY: the source's bytes are ours for good, and zeroes are an empty directory.
            let new: &mut Directory = unsafe { source(size_of::<Directory>())?.cast().as_mut() };
            // SAFETY: the slot was empty, and the directory is empty and never freed.
            unsafe { ROOT.link(address / GIB, &new.entries)? };
            *slot = Some(new);
        }
        slot.as_deref_mut()
    }
}

impl Directory {
    /// # Safety
    /// `source` does what a [`TableSource`] says, and no block is mapped at `index`.
    unsafe fn table(&mut self, index: usize, source: TableSource) -> Option<&Table> {
        if self.tables[index].is_none() {
            // SAFETY: the source's bytes are ours for good, and zeroes are an empty table.
            let new: &Table = unsafe { source(size_of::<Table>())?.cast().as_ref() };
            // SAFETY: the entry held no table and no block, and the table is empty and never freed.
            unsafe { self.entries.link(index, new)? };
            self.tables[index] = Some(new);
        }
        self.tables[index]
    }
}

/// The source of tables for whatever cannot ask the heap.
pub(crate) fn static_tables(bytes: usize) -> Option<NonNull<u8>> {
    static POOL: [Table; 80] = [const { Table::new() }; _];
    static USED: AtomicUsize = AtomicUsize::new(0);
    let first = USED.fetch_add(bytes / PAGE_SIZE, Relaxed);
    POOL.get(first..first + bytes / PAGE_SIZE).map(|tables| NonNull::from(tables).cast())
}

/// Moves the boot core to the kernel's own root table, which leaves out boot's identity mapping.
///
/// # Safety
/// `image_directory` is the physical address of the table that maps the image.
pub(crate) unsafe fn init(image_directory: u64) {
    ROOT.0[IMAGE_START / GIB].store(image_directory | TABLE_OR_PAGE, Relaxed);
    let root = physical_address((&raw const ROOT).cast()).expect("the image is mapped");
    ROOT_ADDRESS.0.store(root, Relaxed);
    barrier::dsb(barrier::ISHST);
    TTBR0_EL1.set(root);
    barrier::isb(barrier::SY);
    flush_translations();
}

/// Maps `pages` to the memory from `physical` on. Fails if `source` does.
///
/// # Safety
/// The addresses are page-aligned, `pages` is unmapped and the caller's to use, `kind` suits the
/// memory, and `source` does what a [`TableSource`] says.
pub(crate) unsafe fn map(
    pages: Range<usize>,
    physical: u64,
    kind: Kind,
    source: TableSource,
) -> Option<()> {
    let entry = |address: usize| (physical + (address - pages.start) as u64) | kind.attributes();
    SPACE.with(|space| {
        for piece in split_at_blocks(pages.clone()) {
            // SAFETY: the caller's `source` gives zeroed pages for good.
            let directory = unsafe { space.directory(piece.start, source)? };
            let index = piece.start / BLOCK_SIZE % ENTRIES;
            let aligned = (entry(piece.start) as usize / PAGE_SIZE).is_multiple_of(ENTRIES);
            if piece.len() == BLOCK_SIZE && aligned && directory.tables[index].is_none() {
                directory.entries.0[index].store(entry(piece.start) | BLOCK, Relaxed);
                continue;
            }
            // SAFETY: likewise, and no block is here, as the piece is unmapped.
            let table = unsafe { directory.table(index, source)? };
            for page in piece.step_by(PAGE_SIZE) {
                table.0[page / PAGE_SIZE % ENTRIES].store(entry(page) | TABLE_OR_PAGE, Relaxed);
            }
        }
        Some(())
    })?;
    barrier::dsb(barrier::ISHST);
    barrier::isb(barrier::SY);
    Some(())
}

/// Maps `pages` as a second view of the heap's or the image's memory from `original` on.
///
/// # Safety
/// As for [`map`].
pub(crate) unsafe fn map_view(
    pages: Range<usize>,
    original: usize,
    kind: Kind,
    source: TableSource,
) -> Option<()> {
    split_at_blocks(original..original + pages.len()).try_for_each(|piece| {
        let start = pages.start + (piece.start - original);
        let physical = physical_address(piece.start as *const u8)?;
        // SAFETY: the piece is part of the caller's unmapped pages, with its `kind` and `source`.
        // Within one block, the original is contiguous.
        unsafe { map(start..start + piece.len(), physical, kind, source) }
    })
}

/// Unmaps whatever is mapped in `pages`, on every core.
///
/// # Safety
/// Nothing uses them any more, and they cover the whole of each earlier mapping that they touch.
pub(crate) unsafe fn unmap(pages: Range<usize>) {
    SPACE.with(|space| {
        for piece in split_at_blocks(pages) {
            let Some(directory) = &space.directories[piece.start / GIB] else { continue };
            let index = piece.start / BLOCK_SIZE % ENTRIES;
            let entries = match directory.tables[index] {
                Some(table) => {
                    &table.0[piece.start / PAGE_SIZE % ENTRIES..][..piece.len() / PAGE_SIZE]
                }
                None => &directory.entries.0[index..=index],
            };
            entries.iter().for_each(|entry| entry.store(0, Relaxed));
        }
    });
    flush_translations();
}

/// Sets aside `bytes` of unmapped addresses, for good. Both arguments are multiples of a page.
pub(crate) fn reserve(bytes: usize, alignment: usize) -> Option<Range<usize>> {
    SPACE.with(|space| {
        let start = space.window_used.next_multiple_of(alignment);
        space.window_used = start.checked_add(bytes).filter(|&end| end <= WINDOW.len())?;
        Some(WINDOW.start + start..WINDOW.start + space.window_used)
    })
}

/// Maps `size` bytes at `physical`, which need not start a page, for good.
/// Fails once the 4 GiB set aside for this, or their page tables, are used up.
///
/// # Safety
/// `kind` suits what is there: a device is never mapped as memory, which a core may read unasked.
pub unsafe fn map_physical(physical: u64, size: usize, kind: Kind) -> Option<NonNull<u8>> {
    let alignment = if size >= BLOCK_SIZE { BLOCK_SIZE } else { PAGE_SIZE };
    let offset = physical as usize % alignment;
    let end = offset.checked_add(size.max(1))?.checked_next_multiple_of(PAGE_SIZE)?;
    physical.checked_add(end as u64).filter(|&last| last <= 1 << 48)?;
    let window = reserve(end, alignment)?;
    let pages = window.start + offset / PAGE_SIZE * PAGE_SIZE..window.end;
    // SAFETY: the addresses are fresh, and the caller answers for `kind`.
    unsafe { map(pages, physical & !(PAGE_SIZE as u64 - 1), kind, static_tables)? };
    NonNull::new((window.start + offset) as *mut u8)
}

/// Where in physical memory `address` is, if it is mapped.
pub fn physical_address(address: *const u8) -> Option<u64> {
    let mask = cpu::mask_interrupts(); // a handler could overwrite `PAR_EL1`
    let result: u64;
    // SAFETY: a translation reads no memory but the tables, and this mask is the innermost.
    unsafe {
        asm!("at s1e1r, {}", "isb", "mrs {}, par_el1", in(reg) address, lateout(reg) result, options(nostack));
        cpu::restore_interrupts(mask);
    }
    let offset = (address.addr() % PAGE_SIZE) as u64;
    (result & 1 == 0).then_some(result & 0xffff_ffff_f000 | offset)
}

fn split_at_blocks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    (range.start / BLOCK_SIZE..range.end.div_ceil(BLOCK_SIZE)).map(move |block| {
        range.start.max(block * BLOCK_SIZE)..range.end.min((block + 1) * BLOCK_SIZE)
    })
}

fn flush_translations() {
    // SAFETY: dropping cached translations changes no mapping.
    unsafe {
        asm!("dsb ishst", "tlbi vmalle1is", "dsb ish", "isb", options(nostack, preserves_flags))
    };
}
