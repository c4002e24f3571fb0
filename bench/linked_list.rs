//! `Arc::new` and drop, on plain linked_list_allocator.
#![no_std]
#![no_main]

use bare_objc_bench::arc;
use embedding_boot::FREE_RAM;
use linked_list_allocator::LockedHeap;

#[global_allocator]
static HEAP: LockedHeap = LockedHeap::empty();

#[unsafe(no_mangle)]
extern "C" fn kernel_main() -> ! {
    // SAFETY: nothing else uses that memory.
    unsafe { HEAP.lock().init(FREE_RAM, 16 << 20) };
    arc::run()
}
