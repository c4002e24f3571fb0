//! Work that one thread hands to another and waits for, and that may be dropped undone.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::Relaxed;

use super::{Arc, Deadline, Event};

#[derive(Default)]
struct Progress {
    has_ended: Event,
    was_done: AtomicBool,
}

/// Goes with the work. Finishing it, or dropping it, ends the wait.
pub struct Errand(Arc<Progress>);

/// Stays with the thread that waits.
pub struct Outcome(Arc<Progress>);

pub fn errand() -> (Errand, Outcome) {
    let progress = Arc::<Progress>::default();
    (Errand(progress.clone()), Outcome(progress))
}

impl Errand {
    pub fn finish(&self) {
        self.0.was_done.store(true, Relaxed);
        self.0.has_ended.signal();
    }
}

impl Drop for Errand {
    fn drop(&mut self) {
        self.0.has_ended.signal();
    }
}

impl Outcome {
    /// Says whether the work was done.
    pub fn wait(self) -> bool {
        self.0.has_ended.wait(Deadline::NEVER);
        self.0.was_done.load(Relaxed)
    }
}
