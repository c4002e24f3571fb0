//! `dispatch_once`. Its word is zero, then the identity of the thread at work, then all ones.

use core::sync::atomic::Ordering::{Acquire, Release};

use super::system::{self, AtomicU32, AtomicUsize};

const DONE: usize = usize::MAX;

/// Does `work`, unless it has been done. Work that fails has not, and the next caller tries again.
///
/// `endings` counts the pieces of work that have ended, for any number of words. Whoever must wait
/// waits on that, as a word is too wide to wait on.
#[inline]
pub fn once<E>(
    word: &AtomicUsize,
    endings: &AtomicU32,
    work: impl FnOnce() -> Result<(), E>,
) -> Result<(), E> {
    if word.load(Acquire) == DONE || !claim(word, endings) {
        return Ok(());
    }
    let outcome = work();
    word.store(if outcome.is_ok() { DONE } else { 0 }, Release);
    endings.fetch_add(1, Release);
    system::wake_all(endings);
    outcome
}

/// Waits until the work is done or is this thread's to do, and says whether it is the second.
#[cold]
fn claim(word: &AtomicUsize, endings: &AtomicU32) -> bool {
    let this_thread = system::thread_identity();
    loop {
        // Read first, so that an ending after the look at the word cuts the wait short.
        let seen = endings.load(Acquire);
        match word.compare_exchange(0, this_thread, Acquire, Acquire) {
            Ok(_) => return true,
            Err(DONE) => return false,
            Err(runner) if runner == this_thread => system::fatal(format_args!(
                "dispatch_once was called again from inside its own block"
            )),
            Err(_) => system::wait(endings, seen),
        }
    }
}
