//! `dispatch_once`. Its word is zero, then the number of the thread at work, then all ones.
#![allow(unsafe_code)]

use core::sync::atomic::Ordering::{Acquire, Release};
use core::sync::atomic::{AtomicU32, AtomicUsize};

use crate::define::*;

const DONE: usize = usize::MAX;

/// Counts the pieces of work that have ended. Whoever waits for one waits on this.
static ENDINGS: AtomicU32 = AtomicU32::new(0);

functions! { unsafe extern "C" {
    fn dispatch_once(word: *mut usize, work: &Block<(), ()>) -> Result<()> {
        // SAFETY: the header says that it is a `dispatch_once_t`.
        once(unsafe { AtomicUsize::from_ptr(word) }, || work.call(()))
    }

    fn dispatch_once_f(word: *mut usize, context: *mut c_void, work: *const c_void) -> Result<()> {
        // SAFETY: the header says what the word is, and that the work takes the context.
        unsafe { once(AtomicUsize::from_ptr(word), || ffi::catching(work.cast(), (context,))) }
    }
} }

/// Work that throws has not been done, and the next caller tries again.
#[inline]
pub fn once(word: &AtomicUsize, work: impl FnOnce() -> Result<()>) -> Result<()> {
    if word.load(Acquire) == DONE || !claim(word) {
        return Ok(());
    }
    let outcome = work();
    word.store(if outcome.is_ok() { DONE } else { 0 }, Release);
    ENDINGS.fetch_add(1, Release);
    HOST.wake_all(&ENDINGS);
    outcome
}

/// Waits until the work is done or is this thread's to do, and says whether it is the second.
#[cold]
fn claim(word: &AtomicUsize) -> bool {
    let this_thread = HOST.thread_number();
    loop {
        // Read first, so that an ending after the look at the word cuts the wait short.
        let endings = ENDINGS.load(Acquire);
        match word.compare_exchange(0, this_thread, Acquire, Acquire) {
            Ok(_) => return true,
            Err(DONE) => return false,
            Err(runner) if runner == this_thread => {
                ffi::fatal(format_args!("dispatch_once was called again from inside its own block"))
            }
            Err(_) => HOST.wait(&ENDINGS, endings),
        }
    }
}
