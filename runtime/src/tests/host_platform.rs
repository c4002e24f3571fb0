//! A platform for the host.

use core::fmt::Arguments;
use core::ptr::NonNull;
use core::sync::atomic::AtomicU32;

#[cfg(loom)]
use loom::thread_local;

use crate::Context;
use crate::platform::Platform;

pub fn new_block() -> NonNull<u8> {
    Host::allocate(16).unwrap()
}

/// An empty method cache names it, though nothing here sends through one.
#[unsafe(no_mangle)]
extern "C" fn bare_objc_cache_miss() {
    unreachable!()
}

struct Host;
crate::set_platform!(Host);

// SAFETY: it keeps the contract, but for addresses below 2^36, which only classes and caches need.
unsafe impl Platform for Host {
    fn allocate(size: usize) -> Option<NonNull<u8>> {
        // SAFETY: `calloc` may be asked for any size.
        NonNull::new(unsafe { libc::calloc(1, size) }.cast())
    }

    unsafe fn free(block: NonNull<u8>) {
        #[cfg(loom)]
        if super::subject::Subject::free(block) {
            return;
        }
        // SAFETY: it came from `calloc`.
        unsafe { libc::free(block.as_ptr().cast()) }
    }

    unsafe fn take_cached(size: usize) -> Option<NonNull<u8>> {
        Self::allocate(Some(size).filter(|&size| size > 0)?)
    }

    unsafe fn put_cached(block: NonNull<u8>) -> bool {
        // SAFETY: the block is live, and is not used again.
        unsafe { Self::free(block) };
        true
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
