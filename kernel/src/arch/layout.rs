//! The address space: 36 bits, so that every class fits an isa. The first 4 GiB are never mapped.
#![allow(unsafe_code)]

use core::ops::Range;

/// The size of a page.
pub const PAGE_SIZE: usize = 4096;
/// The size of the blocks that the heap is mapped in.
pub const BLOCK_SIZE: usize = 2 << 20;
/// No address has a bit set from this one up.
pub const ADDRESS_BITS: u32 = 36;

/// Stacks, each with unmapped space below it.
pub const STACKS: Range<usize> = 0x1_0000_0000..0x9_0000_0000;
/// The heap's table from address to block size. One instruction loads this address.
pub const SIZE_TABLE: usize = 0xA_0000_0000;
/// Devices, and second views of memory.
pub const WINDOW: Range<usize> = 0xA_4000_0000..0xB_4000_0000;
/// The heap ends where the image starts, and reaches down as far as there is RAM.
pub const HEAP: Range<usize> = 0xB_C000_0000..IMAGE_START;
/// Where `linker.ld` puts the image.
pub const IMAGE_START: usize = 0xF_C000_0000;

/// The address of a symbol that `linker.ld` defines.
macro_rules! linker_symbol {
    ($name:ident) => {{
        unsafe extern "C" {
            static $name: [u8; 0];
        }
        // The compiler would otherwise take two such symbols to be different addresses.
        core::hint::black_box((&raw const $name).expose_provenance())
    }};
}
pub(crate) use linker_symbol;

/// The image's code.
pub fn code() -> Range<usize> {
    IMAGE_START..linker_symbol!(__rodata_start)
}

/// The image's read-only data.
pub fn constants() -> Range<usize> {
    linker_symbol!(__rodata_start)..linker_symbol!(__rodata_end)
}

/// The whole image, with its zeroed data and boot tables.
pub fn image() -> Range<usize> {
    IMAGE_START..linker_symbol!(__image_end)
}

/// The functions in one of the image's lists of constructors or destructors.
///
/// # Safety
/// `list` bounds such a list.
pub(crate) unsafe fn functions(list: Range<usize>) -> &'static [extern "C" fn()] {
    // SAFETY: the linker filled the range with aligned function pointers, and nothing writes them.
    unsafe { core::slice::from_raw_parts(list.start as *const _, list.len() / size_of::<usize>()) }
}
