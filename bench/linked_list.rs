//! `Arc::new` and drop, on plain linked_list_allocator.
#![no_std]
#![no_main]

#[path = "support/arc.rs"]
mod arc;

use linked_list_allocator::LockedHeap;

#[global_allocator]
static HEAP: LockedHeap = LockedHeap::empty();

extern "C" fn main() -> ! {
    // SAFETY: nothing else uses that memory.
    unsafe { HEAP.lock().init(arc::HEAP.0, arc::HEAP.1) };
    arc::run()
}
