//! Grand Central Dispatch: queues, groups, semaphores and sources, for Rust, C and Objective-C.
//!
//! ```ignore
//! let (queue, done) = (Queue::serial(c"sensor"), Semaphore::with_count(0));
//! let signal = done.clone();
//! queue.spawn(move || _ = signal.signal());
//! done.wait(Deadline::NEVER);
//! ```
//!
//! An interrupt handler may do whatever does not wait: submit work, signal, or merge data.
//!
//! Each module uses only those above it in this file. Locks are taken in this order: a source, a
//! queue, its target and so on, a pool or the timers, then the kernel's.
#![cfg_attr(not(test), no_std)]
#![cfg(any(loom, target_os = "none"))]
#![deny(missing_docs, unsafe_code)]
// A class's name in Rust is its name in Objective-C.
#![allow(non_camel_case_types)]
#![cfg_attr(loom, allow(dead_code))]

extern crate alloc;

mod waiting;

#[cfg(all(feature = "kernel", not(loom)))]
mod queues;

#[cfg(not(loom))]
#[allow(unsafe_code)]
mod c_api;

#[cfg(all(test, loom))]
mod models;

#[cfg(all(feature = "kernel", not(loom)))]
pub use {
    queues::group::Group,
    queues::lasting::Lasting,
    queues::main_thread,
    queues::pool::Qos,
    queues::queue::Queue,
    queues::semaphore::Semaphore,
    queues::source::{Source, SourceKind},
    queues::work::Work,
    waiting::deadline::Deadline,
    waiting::event::Event,
    waiting::owned_lock::OwnedLock,
};
