//! Dispatch's objects, and the threads that run their work.

#[allow(unsafe_code)]
pub mod work;

#[allow(unsafe_code)]
pub mod current;

#[allow(unsafe_code)]
pub mod lasting;
pub mod object;

pub mod main_thread;
pub mod pool;
pub mod timers;

pub mod queue;

#[allow(unsafe_code)]
mod sync;

pub mod group;
pub mod semaphore;
pub mod source;
