//! All that the runtime needs from a kernel with one thread and no interrupts.

use core::alloc::{GlobalAlloc, Layout};
use core::fmt::Arguments;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

use bare_objc_runtime::Context;
use bare_objc_runtime::platform::Platform;
use linked_list_allocator::LockedHeap;
use semihosting::{eprintln, process};

#[global_allocator]
pub static HEAP: LockedHeap = LockedHeap::empty();

/// The allocator must be told a block's size to free it, so that is kept in front of the block.
const HEADER: usize = 16;

struct OneThread(Context);

// SAFETY: there is no other thread.
unsafe impl Sync for OneThread {}

static THREAD: OneThread = OneThread(Context::new());

bare_objc_runtime::set_platform!(OneThread);

// SAFETY: blocks are zeroed and aligned, all of RAM lies below 2^36, and nothing can interrupt.
unsafe impl Platform for OneThread {
    fn allocate(size: usize) -> Option<NonNull<u8>> {
        let layout = Layout::from_size_align(size.checked_add(HEADER)?, HEADER).ok()?;
        // SAFETY: the size is not zero, and the header has room for a `Layout`.
        unsafe {
            let header = NonNull::new(HEAP.alloc_zeroed(layout))?;
            header.cast().write(layout);
            Some(header.add(HEADER))
        }
    }

    unsafe fn free(block: NonNull<u8>) {
        // SAFETY: `allocate` wrote the header.
        unsafe {
            let header = block.sub(HEADER);
            HEAP.dealloc(header.as_ptr(), header.cast().read());
        }
    }

    fn context() -> NonNull<Context> {
        NonNull::from_ref(&THREAD.0)
    }

    fn mask_interrupts() -> usize {
        0
    }

    unsafe fn restore_interrupts(_: usize) {}

    fn wait(_: &AtomicU32, _: u32) {
        Self::fatal(format_args!("deadlock: the only thread would wait"))
    }

    fn wake_all(_: &AtomicU32) {}

    fn report(message: Arguments<'_>) {
        eprintln!("{message}");
    }

    fn fatal(message: Arguments<'_>) -> ! {
        Self::report(message);
        process::exit(134)
    }
}
