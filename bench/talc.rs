//! `Arc::new` and drop, on talc behind a spin lock.
#![no_std]
#![no_main]

use bare_objc_bench::arc;
use embedding_boot::FREE_RAM;
use talc::TalcLock;
use talc::source::Manual;

#[global_allocator]
static TALC: TalcLock<spinning_top::RawSpinlock, Manual> = TalcLock::new(Manual);

#[unsafe(no_mangle)]
extern "C" fn kernel_main() -> ! {
    // SAFETY: nothing else uses that memory.
    unsafe { TALC.lock().claim(FREE_RAM, 16 << 20) }.expect("the heap is large enough");
    arc::run()
}
