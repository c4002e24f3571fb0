//! Work that is yet to run.

use alloc::boxed::Box;
use core::ffi::c_void;

use bare_objc_runtime::{Block, HeapBlock, Result, ffi};

/// C's `dispatch_function_t`.
pub type Function = unsafe extern "C" fn(*mut c_void);

/// Something to run once, on any thread. Any closure that is `Send` converts into one.
pub struct Work(Kind);

enum Kind {
    Block(HeapBlock<()>),
    Function(Function, *mut c_void),
    Closure(Box<dyn FnOnce() + Send>),
}

// SAFETY: a closure is `Send`, and whoever made the other kinds has vouched for them.
unsafe impl Send for Work {}

impl<F: FnOnce() + Send + 'static> From<F> for Work {
    #[inline]
    fn from(closure: F) -> Self {
        Self(Kind::Closure(Box::new(closure)))
    }
}

impl Work {
    /// Copies a block.
    ///
    /// # Safety
    /// Any thread may call the block, and release what it has captured.
    #[inline]
    pub unsafe fn block(block: &Block<()>) -> Self {
        Self(Kind::Block(block.copy()))
    }

    /// A C function and its argument.
    ///
    /// # Safety
    /// Any thread may make that call, at any later time.
    #[inline]
    pub unsafe fn function(function: Function, context: *mut c_void) -> Self {
        Self(Kind::Function(function, context))
    }

    /// Runs it. An exception that comes out of it stops the program, as on a Mac.
    #[inline]
    pub fn run(self) {
        match self.0 {
            Kind::Block(block) => must_not_throw(block.call_once()),
            // SAFETY: the maker of this work vouched for the call.
            Kind::Function(function, context) => unsafe { call(function, context) },
            Kind::Closure(closure) => closure(),
        }
    }
}

/// # Safety
/// `function(context)` may be called now.
#[inline(always)]
pub unsafe fn call(function: Function, context: *mut c_void) {
    // SAFETY: the function takes one pointer and returns nothing, and the caller allows the call.
    must_not_throw(unsafe { ffi::catching_once(function as *const (), context) });
}

#[inline(always)]
pub fn must_not_throw(outcome: Result<()>) {
    outcome.unwrap_or_else(|exception| exception.terminate());
}
