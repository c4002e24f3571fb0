//! The runtime's state for one thread, or for one core's interrupt handlers.
//!
//! Only its own thread touches a context, so the fast paths need no lock and no atomic.

use alloc::vec::Vec;
use core::cell::Cell;
use core::ptr;
use core::sync::atomic::AtomicPtr;

use crate::platform;

/// What the runtime keeps for each thread. The platform stores it and never looks inside.
// The alignment frees the bits that let a monitor hold an object and its owner in one word.
#[derive(Default)]
#[repr(C, align(32))]
pub struct Context {
    /// The autorelease stack: the next free entry, the end of its memory, and its start.
    pub(crate) pool_top: Cell<*mut usize>,
    pub(crate) pool_end: Cell<*mut usize>,
    pub(crate) pool_start: Cell<*mut usize>,
    /// Counts the pools pushed, so that a token for a pool that is gone matches no later one.
    pub(crate) pools_pushed: Cell<usize>,
    /// An object on its way to a caller that will take over its count.
    pub(crate) returning: Cell<usize>,
    /// An object that this thread has entered `@synchronized` on again, and how many times.
    pub(crate) reentered: Cell<(usize, usize)>,
    /// The exceptions whose `@catch` blocks are running, innermost last.
    pub(crate) caught: Cell<Vec<usize>>,
    /// How many C++ exceptions have been thrown and not yet caught.
    pub(crate) cxx_in_flight: Cell<i32>,
    /// The innermost class name that the `objc_getClass` hook is being asked about.
    pub(crate) hook_question: Cell<*const ()>,
    /// The class whose `+initialize` this thread waits for. Others read it, under the class lock.
    pub(crate) awaited_class: AtomicPtr<()>,
}

impl Context {
    /// A context that has not run anything yet.
    pub const fn new() -> Self {
        Self {
            pool_top: Cell::new(ptr::null_mut()),
            pool_end: Cell::new(ptr::null_mut()),
            pool_start: Cell::new(ptr::null_mut()),
            pools_pushed: Cell::new(0),
            returning: Cell::new(0),
            reentered: Cell::new((0, 0)),
            caught: Cell::new(Vec::new()),
            cxx_in_flight: Cell::new(0),
            hook_question: Cell::new(ptr::null()),
            awaited_class: AtomicPtr::new(ptr::null_mut()),
        }
    }

    #[inline(always)]
    pub(crate) fn current<'a>() -> &'a Self {
        // SAFETY: the platform keeps a context in place while its thread runs, and the reference
        // cannot leave that thread because `Context` is not `Sync`.
        unsafe { platform::context().as_ref() }
    }

    /// Tells this thread from every other live one.
    #[inline(always)]
    pub(crate) fn address(&self) -> usize {
        ptr::from_ref(self) as usize
    }
}
