//! The functions that hand work to a queue or a group, and those that wait.

use core::ffi::{c_long, c_void};

use bare_objc_runtime::Block;
use bare_objc_runtime::ffi::{self, Id};

use super::block::is_barrier;
use super::convert::{BlockArgument, FunctionArgument, deadline, given, required, wait_result};
use crate::queues::group::Group;
use crate::queues::main_thread;
use crate::queues::pool::Qos;
use crate::queues::queue::Queue;
use crate::queues::semaphore::Semaphore;
use crate::queues::work::{Work, must_not_throw};
use crate::waiting::deadline::Deadline;

/// Exports a pair of functions that differ in their last arguments: a block, or a context and a
/// function. `keeps` gives the body the work to run later, and `calls` a closure to run it now.
macro_rules! with_block_or_function {
    ($(
        fn $block_form:ident / $function_form:ident($($argument:ident: $type:ty),*)
        $manner:ident |$work:ident, $is_barrier:pat_param| $body:expr;
    )*) => {$(
        #[unsafe(no_mangle)]
        extern "C" fn $block_form($($argument: $type,)* block: BlockArgument) {
            let $is_barrier = move || is_barrier(block);
            let $work = with_block_or_function!(@$manner block.keep(), block.call());
            $body
        }

        #[unsafe(no_mangle)]
        unsafe extern "C" fn $function_form($($argument: $type,)* context: usize, function: FunctionArgument) {
            let $is_barrier = || false;
            // SAFETY: the context is the one that came with the function.
            let $work = unsafe { with_block_or_function!(@$manner function.keep(context), function.call(context)) };
            $body
        }
    )*};
    (@keeps $keep:expr, $call:expr) => { $keep };
    (@calls $keep:expr, $call:expr) => { move || $call };
}

#[inline(always)]
fn spawn(queue: Option<&Queue>, is_barrier: impl FnOnce() -> bool, work: Work) {
    let queue = required(queue, "queue");
    if is_barrier() { queue.spawn_barrier(work) } else { queue.spawn(work) }
}

/// On a serial queue everything is a barrier, so the block need not be asked.
#[inline(always)]
fn sync(queue: Option<&Queue>, is_barrier: impl FnOnce() -> bool, work: impl FnOnce() + Send) {
    #[inline(never)]
    fn concurrent(queue: &Queue, is_barrier: bool, work: impl FnOnce() + Send) {
        if is_barrier { queue.sync_barrier(work) } else { queue.sync(work) }
    }
    let queue = required(queue, "queue");
    if queue.is_serial() { queue.sync(work) } else { concurrent(queue, is_barrier(), work) }
}

with_block_or_function! {
    fn dispatch_async / dispatch_async_f(queue: Option<&Queue>)
    keeps |work, is_barrier| spawn(queue, is_barrier, work);

    fn dispatch_barrier_async / dispatch_barrier_async_f(queue: Option<&Queue>)
    keeps |work, _| spawn(queue, || true, work);

    fn dispatch_sync / dispatch_sync_f(queue: Option<&Queue>)
    calls |work, is_barrier| sync(queue, is_barrier, work);

    fn dispatch_barrier_sync / dispatch_barrier_sync_f(queue: Option<&Queue>)
    calls |work, _| required(queue, "queue").sync_barrier(work);

    fn dispatch_async_and_wait / dispatch_async_and_wait_f(queue: Option<&Queue>)
    calls |work, is_barrier| sync(queue, is_barrier, work);

    fn dispatch_barrier_async_and_wait / dispatch_barrier_async_and_wait_f(queue: Option<&Queue>)
    calls |work, _| sync(queue, || true, work);

    fn dispatch_after / dispatch_after_f(time: u64, queue: Option<&Queue>)
    keeps |work, is_barrier| required(queue, "queue").push_at(deadline(time), is_barrier(), work);

    fn dispatch_group_async / dispatch_group_async_f(group: Option<&Group>, queue: Option<&Queue>)
    keeps |work, is_barrier| spawn(queue, is_barrier, required(group, "group").track(work));

    fn dispatch_group_notify / dispatch_group_notify_f(group: Option<&Group>, queue: Option<&Queue>)
    keeps |work, _| required(group, "group").notify(required(queue, "queue"), work);
}

/// Null is `DISPATCH_APPLY_AUTO`.
fn or_global(queue: Option<&Queue>) -> &Queue {
    queue.unwrap_or_else(|| Queue::global(Qos::Default))
}

#[repr(transparent)]
struct IndexBlock<'a>(Option<&'a Block<(usize,)>>);

// SAFETY: whoever calls `dispatch_apply` allows several threads to run the block at once.
unsafe impl Sync for IndexBlock<'_> {}

#[unsafe(no_mangle)]
extern "C" fn dispatch_apply(count: usize, queue: Option<&Queue>, block: IndexBlock) {
    let block = &block;
    or_global(queue)
        .apply(count, move |index| must_not_throw(required(block.0, "block").call((index,))));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn dispatch_apply_f(
    count: usize,
    queue: Option<&Queue>,
    context: usize,
    function: Option<unsafe extern "C" fn(*mut c_void, usize)>,
) {
    let function = required(function, "function");
    or_global(queue).apply(count, |index| {
        // SAFETY: the C caller has asked for this call, with these two arguments.
        must_not_throw(unsafe { ffi::catching(function as *const (), (context, index)) });
    });
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_main() -> ! {
    main_thread::run()
}

/// The mean time of a call, in nanoseconds.
#[unsafe(no_mangle)]
extern "C" fn dispatch_benchmark(count: usize, block: BlockArgument) -> u64 {
    let start = Deadline::now();
    (0..count).for_each(|_| block.call());
    (Deadline::now().0 - start.0).checked_div(count as u64).unwrap_or(0)
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_group_create() -> Id {
    given(Group::empty())
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_group_enter(group: Option<&Group>) {
    required(group, "group").enter();
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_group_leave(group: Option<&Group>) {
    required(group, "group").leave();
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_group_wait(group: Option<&Group>, timeout: u64) -> c_long {
    wait_result(required(group, "group").wait(deadline(timeout)))
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_semaphore_create(count: c_long) -> Id {
    count.try_into().map_or(core::ptr::null(), |count| given(Semaphore::with_count(count)))
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_semaphore_signal(semaphore: Option<&Semaphore>) -> c_long {
    required(semaphore, "semaphore").signal().into()
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_semaphore_wait(semaphore: Option<&Semaphore>, timeout: u64) -> c_long {
    wait_result(required(semaphore, "semaphore").wait(deadline(timeout)))
}
