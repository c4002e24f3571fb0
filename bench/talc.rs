//! `Arc::new` and drop, on talc behind a spin lock.
#![no_std]
#![no_main]

#[path = "support/arc.rs"]
mod arc;

use talc::TalcLock;
use talc::source::Manual;

#[global_allocator]
static TALC: TalcLock<spinning_top::RawSpinlock, Manual> = TalcLock::new(Manual);

extern "C" fn main() -> ! {
    // SAFETY: nothing else uses that memory.
    unsafe { TALC.lock().claim(arc::HEAP.0, arc::HEAP.1) }.expect("the heap is large enough");
    arc::run()
}
