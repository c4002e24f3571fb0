//! Locks that block. None enters the scheduler unless a thread has to wait.

mod condition;
mod raw;

pub use condition::Condition;
pub use raw::RawLock;

/// A value that one thread at a time may use. A handler may `try_lock` it.
pub type Mutex<T> = lock_api::Mutex<RawLock, T>;
/// Access to what a [`Mutex`] holds, until it is dropped.
pub type MutexGuard<'a, T> = lock_api::MutexGuard<'a, RawLock, T>;

/// Locks `mutex`. A handler cannot wait, and gets `None` if a thread holds it.
pub fn lock_unless_blocked<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    if crate::thread::current().is_some() { Some(mutex.lock()) } else { mutex.try_lock() }
}
