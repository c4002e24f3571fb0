//! Starting the machine, up to the main thread.
#![allow(unsafe_code)]

mod entry;

use core::ops::Range;
use core::time::Duration;

use aarch64_cpu::registers::{MPIDR_EL1, TPIDRRO_EL0};
use bare_objc_board::Board;
use tock_registers::interfaces::{Readable, Writeable};

use crate::arch::layout::{self, BLOCK_SIZE, HEAP, IMAGE_START, linker_symbol};
use crate::arch::{clock, zero};
use crate::console::{self, link};
use crate::crash::fatal;
use crate::mmu::{self, Kind};
use crate::thread::{self, cores, scheduler};
use crate::traps::vectors;
use crate::{command_line, heap, machine, process, time};

/// As on Darwin. In a small memory it gets half of the heap.
const MAIN_STACK_SIZE: usize = 8 << 20;
const DEFAULT_TIME_SLICE_US: u64 = 10_000;

/// # Safety
/// The boot code calls it once, with the physical addresses of the firmware's device tree, the
/// image, and the table that maps the image.
unsafe extern "C" fn boot(tree: u64, image: u64, image_directory: u64) -> ! {
    // SAFETY: each of these runs once, after all that it needs.
    let (line_fits, board) = unsafe {
        mmu::init(image_directory);
        let has_debugger = vectors::has_debugger();
        let line_fits = command_line::init(has_debugger);
        link::init(has_debugger);
        (line_fits, machine::init(tree, image..image + layout::image().len() as u64))
    };
    let board =
        board.unwrap_or_else(|error| fatal(format_args!("cannot use the device tree: {error}")));
    if !line_fits {
        fatal(format_args!("the command line is longer than {} bytes", command_line::MAX_LENGTH));
    }
    if !zero::is_supported() {
        fatal(format_args!(
            "this core's `dc zva` does not zero {} bytes, as a Cortex-A's does",
            zero::LINE
        ));
    }
    let Some(core) = board.core_index(MPIDR_EL1.get()) else {
        fatal(format_args!("the boot core is not in the device tree"))
    };
    TPIDRRO_EL0.set(core as u64);
    // SAFETY: the symbol is that code, and the image is contiguous from `image` on.
    unsafe {
        cores::set_entry(image + (linker_symbol!(bare_objc_other_core) - IMAGE_START) as u64)
    };
    console::listen_to_serial_host();
    time::init();
    let slice = command_line::setting("BARE_TIME_SLICE_US").unwrap_or(DEFAULT_TIME_SLICE_US);
    scheduler::init(clock::to_ticks(Duration::from_micros(slice.max(1)), clock::frequency()));

    // SAFETY: nothing else uses the board's free memory.
    let tasks = unsafe { map_heap(board).and_then(|memory| heap::init(memory)) }.and_then(|()| {
        let stack_size = MAIN_STACK_SIZE.min(heap::capacity() / 2);
        let (_, main) = thread::create(process::run as *const (), [0; 2], stack_size).ok()?;
        Some((main, cores::create_handlers()?))
    });
    let Some((main, handlers)) = tasks else {
        let free = board.free.total() >> 20;
        fatal(format_args!(
            "out of memory: {free} MiB of free RAM cannot hold the heap and the stacks"
        ))
    };
    // SAFETY: the task is new, and runs `process::run` as the first thread.
    unsafe { scheduler::add(main) };
    // SAFETY: the task is this core's alone.
    unsafe { vectors::enter((&raw const *handlers).cast()) }
}

/// Maps the whole 2 MiB blocks of free memory end to end, up to the end of the heap's addresses.
///
/// # Safety
/// Nothing else uses that memory.
unsafe fn map_heap(board: &Board) -> Option<Range<usize>> {
    let mut start = HEAP.end;
    for bank in board.free.iter() {
        let first = bank.start.next_multiple_of(BLOCK_SIZE as u64);
        let size = bank.end.saturating_sub(first) as usize / BLOCK_SIZE * BLOCK_SIZE;
        let size = size.min(start - HEAP.start);
        start -= size;
        // SAFETY: it is RAM, and these addresses are the heap's.
        unsafe { mmu::map(start..start + size, first, Kind::Data, mmu::static_tables)? };
    }
    Some(start..HEAP.end)
}
