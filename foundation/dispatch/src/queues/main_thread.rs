//! The main thread's side of the main queue, for whatever loop that thread runs.

use bare_objc_kernel::sync::SpinLock;
use bare_objc_kernel::thread::{self, ThreadId};
use bare_objc_runtime::ffi::fatal;

use super::work::Work;
use crate::waiting::deadline::Deadline;
use crate::waiting::event::Event;

/// Is signalled when the main queue has work. The main thread sleeps on it.
pub static WAKE: Event = Event::new();

/// The main queue is serial, so it asks for one turn at a time.
static TURN: SpinLock<Option<Work>> = SpinLock::new(None);

pub(super) fn submit(turn: Work) {
    TURN.with(|slot| *slot = Some(turn));
    WAKE.signal();
}

/// Whether the caller is the main thread.
#[inline]
pub fn is_current() -> bool {
    thread::current() == Some(ThreadId::MAIN)
}

/// Whether [`drain`] would run anything. It would not from inside the main queue's own work.
pub fn has_work() -> bool {
    TURN.with(|turn| turn.is_some())
}

/// Runs the work that is on the main queue now, and says whether there was any.
/// On another thread it does nothing.
pub fn drain() -> bool {
    is_current() && TURN.with(Option::take).map(Work::run).is_some()
}

/// Runs the main queue for ever, and sleeps while it is empty.
#[doc(alias = "dispatch_main")]
pub fn run() -> ! {
    if !is_current() {
        fatal(format_args!("dispatch_main must be called on the main thread"));
    }
    loop {
        if !drain() {
            WAKE.wait(Deadline::NEVER);
        }
    }
}
