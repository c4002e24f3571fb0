//! A platform for the host.

use core::fmt::Arguments;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

#[cfg(loom)]
use loom::thread_local;

use crate::Context;
use crate::class::id::Obj;
use crate::platform::Platform;
use crate::platform::pace::Full;
use crate::refcount::side_table;
use crate::refcount::weak_slot::WeakSlot;
use bare_objc_abi::isa::Isa;

/// The rows under test never read a class, so any address will do.
pub const FRESH: Isa = Isa::packed(0xf_c008_0000, false).unwrap();

/// Large enough for loom's atomic too.
pub fn new_block() -> NonNull<u8> {
    Host::allocate(64).unwrap()
}

/// What disposal does to the side table.
pub fn clear_record(object: Obj) {
    let mut stripe = side_table::stripe(object.id()).lock();
    if let Some(mut entry) = stripe.entry(object.id()) {
        WeakSlot::clear_all::<Full>(object, entry.record()).unwrap();
        entry.remove::<Full>().unwrap();
    }
}

unsafe extern "C" {
    safe fn calloc(count: usize, size: usize) -> *mut u8;
    fn free(block: *mut u8);
}

struct Host;
crate::set_platform!(Host);

// SAFETY: it keeps the contract, but for addresses below 2^36, which only classes and caches need.
unsafe impl Platform for Host {
    fn allocate(size: usize) -> Option<NonNull<u8>> {
        NonNull::new(calloc(1, size))
    }

    unsafe fn free(block: NonNull<u8>) {
        // SAFETY: it came from `calloc`.
        unsafe { free(block.as_ptr()) }
    }

    fn context() -> NonNull<Context> {
        thread_local!(static CONTEXT: Box<Context> = Box::default());
        CONTEXT.with(|context| NonNull::from(&**context))
    }

    fn mask_interrupts() -> usize {
        0
    }

    unsafe fn restore_interrupts(_: usize) {}

    fn wait(_: &AtomicU32, _: u32) {
        std::thread::yield_now();
    }

    fn wake_all(_: &AtomicU32) {}

    fn report(message: Arguments<'_>) {
        eprintln!("{message}");
    }

    fn fatal(message: Arguments<'_>) -> ! {
        panic!("{message}")
    }
}
