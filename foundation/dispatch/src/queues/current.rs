//! What the calling thread is running: the queues that it is inside, and the pool that it serves.

use core::arch::{asm, global_asm};
use core::cell::Cell;
use core::ptr::NonNull;

use bare_objc_runtime::Object;

use crate::waiting::line::Access;

/// One queue that a thread is inside. It lies on the stack of [`inside`].
pub struct Frame {
    queue: NonNull<Object>,
    pub access: Access,
    outer: Option<NonNull<Frame>>,
}

impl Frame {
    pub fn queue(&self) -> &Object {
        // SAFETY: `inside` borrows the queue for as long as the frame exists.
        unsafe { self.queue.as_ref() }
    }

    /// This frame and those round it, innermost first.
    pub fn chain(&self) -> impl Iterator<Item = &Self> {
        // SAFETY: an outer frame outlives those inside it.
        core::iter::successors(Some(self), |frame| frame.outer.map(|it| unsafe { it.as_ref() }))
    }
}

// SAFETY: a frame never changes, and only queues, which are `Sync`, are put in one.
unsafe impl Sync for Frame {}

/// All zeros is a thread that dispatch knows nothing of.
struct Thread {
    innermost: Cell<Option<NonNull<Frame>>>,
    /// For a pool's thread that is at work: which pool and lane, as `pool.rs` numbers them.
    job: Cell<usize>,
}

// Stable Rust has no thread-local variables without `std`.
global_asm!(
    ".pushsection .tbss.bare_objc_dispatch_thread, \"awT\", %nobits",
    ".globl bare_objc_dispatch_thread",
    ".balign 8",
    "bare_objc_dispatch_thread: .zero {}",
    ".popsection",
    const size_of::<Thread>(),
);

#[inline(always)]
fn with_thread<R>(use_it: impl FnOnce(&Thread) -> R) -> R {
    let thread: *const Thread;
    // SAFETY: the kernel gives every thread, and every core's handlers, their own zeroed copy of
    // the variable. It lasts as long as they do, and the reference cannot leave this call.
    unsafe {
        asm!(
            "mrs {at}, tpidr_el0",
            "add {at}, {at}, :tprel_hi12:bare_objc_dispatch_thread",
            "add {at}, {at}, :tprel_lo12_nc:bare_objc_dispatch_thread",
            at = out(reg) thread,
            options(pure, nomem, nostack, preserves_flags),
        );
        use_it(&*thread)
    }
}

/// Runs `work` with `queue` as the innermost queue.
#[inline(always)]
pub(super) fn inside<R>(queue: &Object, access: Access, work: impl FnOnce() -> R) -> R {
    let outer = with_thread(|thread| thread.innermost.get());
    within(Some(&Frame { queue: NonNull::from_ref(queue), access, outer }), work)
}

/// Runs `work` inside these frames, which may be those of a thread that is waiting for it.
#[inline(always)]
pub(super) fn within<R>(frame: Option<&Frame>, work: impl FnOnce() -> R) -> R {
    with_thread(|thread| {
        let outer = thread.innermost.replace(frame.map(NonNull::from_ref));
        let result = work();
        thread.innermost.set(outer);
        result
    })
}

#[inline]
pub fn with_innermost<R>(read: impl FnOnce(Option<&Frame>) -> R) -> R {
    // SAFETY: the call of `within` that set the frame borrows it, and is still running.
    with_thread(|thread| read(thread.innermost.get().map(|frame| unsafe { frame.as_ref() })))
}

#[inline]
pub(super) fn job() -> usize {
    with_thread(|thread| thread.job.get())
}

#[inline]
pub(super) fn set_job(job: usize) {
    with_thread(|thread| thread.job.set(job));
}
