//! `<dispatch/once.h>`

use core::ffi::c_void;
use core::sync::atomic::{AtomicU32, AtomicUsize};

use bare_objc_runtime::{Block, Result, ffi, functions};

use crate::waiting::once::once;

static ENDINGS: AtomicU32 = AtomicU32::new(0);

functions! { unsafe extern "C" {
    fn dispatch_once(word: *mut usize, work: &Block<(), ()>) -> Result<()> {
        // SAFETY: it is a `dispatch_once_t`, which is aligned and which only these functions write.
        once(unsafe { AtomicUsize::from_ptr(word) }, &ENDINGS, || work.call(()))
    }

    fn dispatch_once_f(word: *mut usize, context: *mut c_void, work: *const c_void) -> Result<()> {
        // SAFETY: the word is as above, and the work is a function that takes the context.
        unsafe {
            once(AtomicUsize::from_ptr(word), &ENDINGS, || ffi::catching(work.cast(), (context,)))
        }
    }
} }
