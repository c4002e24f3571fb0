//! What `system.rs` has, made from loom's parts.

use std::collections::VecDeque;
use std::sync::atomic::Ordering::Relaxed;

pub use loom::sync::Arc;
use loom::sync::Mutex;
pub use loom::sync::atomic::{AtomicIsize, AtomicU32, AtomicUsize};
use loom::thread::{self, Thread};

use super::deadline::Deadline;

pub struct SpinLock<T>(Mutex<T>);

impl<T> SpinLock<T> {
    pub fn new(value: T) -> Self {
        Self(Mutex::new(value))
    }

    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        work(&mut self.0.lock().unwrap())
    }
}

loom::lazy_static! {
    static ref SLEEPERS: SpinLock<VecDeque<(usize, Thread)>> = SpinLock::new(VecDeque::new());
}

fn address(word: &AtomicU32) -> usize {
    core::ptr::from_ref(word).addr()
}

/// As in the kernel, the word is read under the lock that a waker takes.
pub fn wait(word: &AtomicU32, expected: u32) {
    let must_sleep = SLEEPERS.with(|sleepers| {
        let must_sleep = word.load(Relaxed) == expected;
        sleepers.extend(must_sleep.then(|| (address(word), thread::current())));
        must_sleep
    });
    if must_sleep {
        thread::park();
    }
}

pub fn wait_until(word: &AtomicU32, expected: u32, _: Deadline) {
    wait(word, expected);
}

pub fn wake_one(word: &AtomicU32) -> bool {
    let sleeper = SLEEPERS.with(|sleepers| {
        sleepers.remove(sleepers.iter().position(|(awaited, _)| *awaited == address(word))?)
    });
    sleeper.map(|(_, thread)| thread.unpark()).is_some()
}

pub fn wake_all(word: &AtomicU32) {
    while wake_one(word) {}
}

pub fn thread_identity() -> usize {
    loom::thread_local!(static MARK: Box<u8> = Box::new(0));
    MARK.with(|mark| core::ptr::from_ref::<u8>(mark).addr())
}

pub fn fatal(message: core::fmt::Arguments<'_>) -> ! {
    panic!("{message}")
}
