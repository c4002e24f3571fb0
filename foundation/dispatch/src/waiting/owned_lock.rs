//! A lock that knows which thread holds it.

use core::fmt::Display;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_kernel::lock::{Condition, RawLock};
use bare_objc_kernel::thread;

use super::deadline::Deadline;
use super::system::fatal;

/// What `os_unfair_lock` and the `NSLock` family are made of. All zeros is an open one.
///
/// Misuse stops the program, with a message that calls the lock by the `name` it is given.
#[derive(Default)]
#[repr(C)]
pub struct OwnedLock {
    mutex: RawLock,
    /// Only the holder stores its own number here, so any thread may compare without the lock.
    owner: AtomicU32,
}

/// Handlers run one at a time, so they need not be told apart.
#[inline(always)]
fn thread_number() -> u32 {
    thread::current().map_or(1, |thread| thread.0.get() as u32 | 1 << 31)
}

impl OwnedLock {
    /// Whether the calling thread holds it.
    #[inline]
    pub fn is_mine(&self) -> bool {
        self.owner.load(Relaxed) == thread_number()
    }

    /// Takes it if it is open.
    #[inline]
    pub fn try_lock(&self) -> bool {
        self.mutex.try_write() && self.adopt()
    }

    /// Takes it, unless the deadline comes first.
    #[inline]
    pub fn lock_until(&self, deadline: Deadline, name: &dyn Display) -> bool {
        self.try_lock() || self.lock_contended(deadline, name)
    }

    #[cold]
    fn lock_contended(&self, deadline: Deadline, name: &dyn Display) -> bool {
        self.refuse_deadlock(deadline, name);
        self.mutex.write_until(deadline.ticks()) && self.adopt()
    }

    /// Stops the program if the calling thread is about to wait for ever for itself.
    pub fn refuse_deadlock(&self, deadline: Deadline, name: &dyn Display) {
        if deadline == Deadline::NEVER && self.is_mine() {
            fatal(format_args!("deadlock: {name} is locked again by the thread that holds it"));
        }
    }

    /// Opens it.
    #[inline]
    pub fn unlock(&self, name: &dyn Display) {
        self.disown("unlocked", name);
        self.mutex.release();
    }

    /// Opens it while waiting for `condition`. Says whether that ended before the deadline.
    pub fn wait(&self, condition: &Condition, deadline: Deadline, name: &dyn Display) -> bool {
        self.disown("waited on", name);
        let was_signalled = condition.wait(&self.mutex, deadline.ticks());
        self.adopt();
        was_signalled
    }

    /// Stops the program unless the calling thread holds it. `action` is what was being done to it.
    #[inline]
    pub fn expect_mine(&self, action: &str, name: &dyn Display) {
        if !self.is_mine() {
            self.not_mine(action, name);
        }
    }

    #[cold]
    fn not_mine(&self, action: &str, name: &dyn Display) -> ! {
        match self.owner.load(Relaxed) {
            0 => fatal(format_args!("{name} is {action}, but it is not locked")),
            _ => fatal(format_args!("{name} is {action}, but another thread holds it")),
        }
    }

    #[inline(always)]
    fn adopt(&self) -> bool {
        self.owner.store(thread_number(), Relaxed);
        true
    }

    #[inline(always)]
    fn disown(&self, action: &str, name: &dyn Display) {
        self.expect_mine(action, name);
        self.owner.store(0, Relaxed);
    }
}
