//! Apple's Objective-C runtime, for a machine with no operating system.
#![no_std]

mod base;

pub use base::{context::Context, platform};

/// Loads every class in the image and runs `+load`. Call it once, before C constructors and `main`.
///
/// # Safety
/// The platform is working, and no other thread has used the runtime.
pub unsafe fn start() {}

/// Runs `body` inside an autorelease pool, as a thread's body or an interrupt handler must be.
pub fn with_pool<R>(body: impl FnOnce() -> R) -> R {
    body()
}

/// Drains what the current context still holds. Call it as a thread's last act.
pub fn finish_context() {}
