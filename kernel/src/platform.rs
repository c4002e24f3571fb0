//! The runtime's platform.
#![allow(unsafe_code)]

use core::fmt::Arguments;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use bare_objc_runtime::Context;
use bare_objc_runtime::platform::{PAGE_SIZE, Platform};

use crate::arch::{clock, cpu, layout};
use crate::heap::{self, Local};
use crate::io::{self, Stream};
use crate::mmu::{self, Kind};
use crate::{crash, thread};

const _: () = assert!(PAGE_SIZE == layout::PAGE_SIZE);

struct Kernel;

bare_objc_runtime::set_platform!(Kernel);

// SAFETY: each function hands on to the kernel's own, which has the same contract. The address
// space has only 36 bits.
unsafe impl Platform for Kernel {
    #[inline(never)]
    fn allocate(size: usize) -> Option<NonNull<u8>> {
        heap::allocate_zeroed(size)
    }

    #[inline(never)]
    fn allocate_aligned(size: usize, alignment: usize) -> Option<NonNull<u8>> {
        let block =
            heap::allocate_aligned(core::alloc::Layout::from_size_align(size, alignment).ok()?)?;
        // SAFETY: the block is new, and has `size` bytes.
        unsafe { block.write_bytes(0, size) };
        Some(block)
    }

    #[inline(never)]
    unsafe fn free(block: NonNull<u8>) {
        // SAFETY: the runtime gives up a live block that `allocate` gave it.
        unsafe { heap::free(block.as_ptr()) }
    }

    #[inline(never)]
    fn block_size(block: NonNull<u8>) -> usize {
        heap::size_of_block(block.as_ptr()).unwrap_or(0)
    }

    #[inline(always)]
    unsafe fn take_cached(size: usize) -> Option<NonNull<u8>> {
        // SAFETY: the trait, too, asks for a multiple of 16 that is at most `MAX_CACHED_SIZE`.
        unsafe { heap::take_cached(size) }
    }

    #[inline(always)]
    unsafe fn take_cached_uninit(size: usize) -> Option<NonNull<u8>> {
        heap::allocate_listed(size)
    }

    #[inline(always)]
    unsafe fn put_cached(block: NonNull<u8>) -> bool {
        // SAFETY: the runtime passes a live block, and gives it up if it is taken.
        unsafe { heap::put_cached(block) }
    }

    #[inline(always)]
    fn context() -> NonNull<Context> {
        NonNull::from(&Local::current().runtime).cast()
    }

    #[inline(always)]
    fn mask_interrupts() -> usize {
        cpu::mask_interrupts()
    }

    #[inline(always)]
    unsafe fn restore_interrupts(state: usize) {
        // SAFETY: the state came from `mask_interrupts`, and the runtime's masks nest.
        unsafe { cpu::restore_interrupts(state) }
    }

    #[inline(never)]
    fn wait(word: &AtomicU32, expected: u32) {
        thread::wait(word, expected, clock::NEVER);
    }

    #[inline(never)]
    fn wake_all(word: &AtomicU32) {
        thread::wake(word, usize::MAX);
    }

    fn yield_now() {
        thread::yield_now();
    }

    /// No code is written, so no cache needs maintenance: the view is of code already in memory.
    #[inline(never)]
    fn map_trampolines(code: NonNull<u8>) -> Option<NonNull<u8>> {
        let start = code.addr().get();
        assert!(layout::code().contains(&start) && start.is_multiple_of(PAGE_SIZE));
        let pages = mmu::reserve(2 * PAGE_SIZE, PAGE_SIZE).filter(|_| !heap::is_refused())?;
        let (data, middle) = (heap::take_zeroed_pages(PAGE_SIZE)?, pages.start + PAGE_SIZE);
        // SAFETY: the addresses are fresh, the data page is ours, and the image's code is constant.
        unsafe {
            mmu::map_view(
                pages.start..middle,
                data.addr().get(),
                Kind::Data,
                heap::take_zeroed_pages,
            )?;
            mmu::map_view(middle..pages.end, start, Kind::Code, heap::take_zeroed_pages)?;
        }
        NonNull::new(pages.start as *mut u8)
    }

    #[inline(never)]
    fn report(message: Arguments<'_>) {
        io::write_line(Stream::Error, message);
    }

    #[inline(never)]
    fn fatal(message: Arguments<'_>) -> ! {
        crash::fatal(message)
    }
}
