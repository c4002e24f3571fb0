//! What waiting is made from, on the board. `model_system.rs` has the same for loom.

pub use core::sync::atomic::{AtomicU32, AtomicUsize};

pub use bare_objc_runtime::ffi::{fatal, thread_identity, wait, wake_all};
#[cfg(feature = "kernel")]
pub use {alloc::sync::Arc, bare_objc_kernel::sync::SpinLock, core::sync::atomic::AtomicIsize};

#[cfg(feature = "kernel")]
pub fn wait_until(word: &AtomicU32, expected: u32, deadline: super::deadline::Deadline) {
    bare_objc_kernel::thread::wait(word, expected, deadline.ticks());
}

#[cfg(feature = "kernel")]
pub fn wake_one(word: &AtomicU32) {
    bare_objc_kernel::thread::wake(word, 1);
}
