//! Preemptive threads, on every core.
#![allow(unsafe_code)]

pub(crate) mod cores;
#[deny(unsafe_code)]
mod records;
pub(crate) mod scheduler;
pub(crate) mod stack;
pub(crate) mod task;
mod waiting;

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::arch::asm;
use core::cell::Cell;
use core::ffi::c_void;
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use core::time::Duration;

pub use self::cores::quieten_parked_cores;
use crate::arch::clock::{self, NEVER};
use crate::arch::registers::THREAD_STATE;
use crate::sync::SpinLock;
use crate::{console, crash, heap};
pub use records::{Error, ThreadId, detach, stack_of};
use scheduler::Reason;
pub use scheduler::before_deadlock;
use task::{Claim, Task, Waking};

/// The size of a thread's stack unless it asks for another, as on Darwin.
pub const DEFAULT_STACK_SIZE: usize = 512 << 10;
/// The smallest stack that a thread gets.
pub const MIN_STACK_SIZE: usize = 16 << 10;

/// A thread's body, in C's terms.
pub type Body = unsafe extern "C" fn(*mut c_void) -> *mut c_void;

/// How many threads have started and not ended.
static LIVE: AtomicU32 = AtomicU32::new(0);

/// What a thread asks for with `svc`, so that it is done once the thread's registers are saved.
#[derive(Clone, Copy)]
pub(crate) enum Request<'a> {
    Schedule(Reason<'a>),
    Exit(usize),
}

/// # Safety
/// A thread calls it, and names no task but its own. To exit, nothing on its stack needs dropping.
unsafe fn request(request: Request<'_>) {
    // SAFETY: the trap reads the request, and restores every register when the thread resumes.
    // No writer is used meanwhile.
    unsafe {
        console::unlocked_during(|| {
            asm!("svc #0", in("x0") &raw const request, options(nostack, preserves_flags));
        })
    };
}

/// A thread that [`spawn`] started. Dropping this detaches the thread.
pub struct JoinHandle<T> {
    id: ThreadId,
    result: Arc<SpinLock<Option<T>>>,
}

impl<T> JoinHandle<T> {
    /// Waits for the thread to end, and gives what it returned.
    pub fn join(self) -> T {
        join(self.id).expect("the thread cannot be joined");
        self.result.with(Option::take).expect("the thread exited without a result")
    }
}

impl<T> Drop for JoinHandle<T> {
    fn drop(&mut self) {
        _ = detach(self.id); // an error means that it has been joined
    }
}

/// Runs `body` on a new thread, inside an autorelease pool.
pub fn spawn<T: Send + 'static>(
    body: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>, Error> {
    spawn_with_stack(DEFAULT_STACK_SIZE, body)
}

/// Like [`spawn`], with a stack of at least `stack_size` bytes.
pub fn spawn_with_stack<T: Send + 'static>(
    stack_size: usize,
    body: impl FnOnce() -> T + Send + 'static,
) -> Result<JoinHandle<T>, Error> {
    type Closure = Box<dyn FnOnce()>;
    unsafe extern "C" fn call(closure: *mut c_void) -> *mut c_void {
        // SAFETY: it is the box from below, and this is its only use.
        unsafe { Box::from_raw(closure.cast::<Closure>())() };
        null_mut()
    }
    let result = Arc::new(SpinLock::new(None));
    let slot = Arc::clone(&result);
    let closure: *mut Closure = Box::into_raw(Box::new(Box::new(move || {
        let value = body();
        slot.with(|slot| *slot = Some(value));
    })));
    // SAFETY: the closure may be sent to another thread, and `call` knows its type.
    let started = unsafe { start(call, closure.cast(), stack_size, |_| {}) };
    // SAFETY: no thread has the closure, so it is still ours.
    let id = started.inspect_err(|_| drop(unsafe { Box::from_raw(closure) }))?;
    Ok(JoinHandle { id, result })
}

/// Starts a thread that calls `body(argument)` in a pool. `announce` learns its id before it runs.
///
/// # Safety
/// That call is sound on another thread.
pub unsafe fn start(
    body: Body,
    argument: *mut c_void,
    stack_size: usize,
    announce: impl FnOnce(ThreadId),
) -> Result<ThreadId, Error> {
    unsafe extern "C" fn run(body: Body, argument: *mut c_void) -> ! {
        // SAFETY: the caller of `start` answers for the call, and nothing here needs dropping.
        unsafe { exit(bare_objc_runtime::with_pool(|| body(argument))) }
    }
    bare_objc_runtime::starting_concurrency();
    if heap::is_refused() {
        return Err(Error::NoRoom);
    }
    let arguments = [body as usize, argument.expose_provenance()];
    let (id, task) = create(run as *const (), arguments, stack_size.max(MIN_STACK_SIZE))?;
    announce(id);
    cores::start_once();
    // SAFETY: the task is new, and starts at `run` with a call that the caller says is sound.
    unsafe { scheduler::add(task) };
    Ok(id)
}

/// A thread that will begin at `entry`, once it is given to the scheduler.
pub(crate) fn create(
    entry: *const (),
    arguments: [usize; 2],
    stack_size: usize,
) -> Result<(ThreadId, &'static Task), Error> {
    let id = records::create().ok_or(Error::NoRoom)?;
    let Some(task) = Task::create(stack_size, Some(id)) else {
        records::remove(id);
        return Err(Error::NoRoom);
    };
    records::note_stack(id, task.stack.addresses());
    // SAFETY: no core has the task yet.
    let registers = unsafe { &mut *task.registers.get() };
    registers.x[..2].copy_from_slice(&arguments);
    (registers.pc, registers.state) = (entry.addr(), THREAD_STATE);
    LIVE.fetch_add(1, Relaxed);
    Ok((id, task))
}

/// The running thread, or `None` in an interrupt handler.
#[inline]
pub fn current() -> Option<ThreadId> {
    Task::current().thread
}

/// About how many bytes the running thread's, or handler's, stack has to spare.
#[inline]
pub fn stack_left() -> usize {
    let here = 0u8;
    (&raw const here).addr().saturating_sub(Task::current().stack.addresses().start)
}

/// The running thread's task. In a handler it stops the program, and names `action`.
fn task_that_may(action: &str) -> (ThreadId, &'static Task) {
    let task = Task::current();
    match task.thread {
        Some(id) => (id, task),
        None => crash::fatal(format_args!(
            "an interrupt handler tried to {action}, but it cannot block"
        )),
    }
}

/// Waits for a thread to end, and gives its result. By then its memory is free.
pub fn join(id: ThreadId) -> Result<*mut c_void, Error> {
    if task_that_may("join a thread").0 == id {
        return Err(Error::JoinsItself);
    }
    records::claim_for_join(id)?;
    while records::finished(id).load(Acquire) == 0 {
        wait(records::finished(id), 0, NEVER);
    }
    Ok(records::remove(id) as *mut c_void)
}

/// Has `hook` run, in a pool, when the calling thread ends, unless it is due to already. A thread
/// may have eight, and the latest runs first.
pub fn at_exit(hook: fn()) {
    let hooks = &Task::current().at_exit;
    if !hooks.iter().filter_map(Cell::get).any(|due| core::ptr::fn_addr_eq(due, hook)) {
        let slot = hooks.iter().find(|slot| slot.get().is_none());
        slot.expect("a thread has too many exit hooks").set(Some(hook));
    }
}

/// Has `hook(true)` run before each [`wait`] of the calling thread, and `hook(false)` after it, so
/// that a pool can tell when to grow. The hook must not block.
pub fn on_block(hook: Option<fn(bool)>) {
    Task::current().on_block.set(hook);
}

/// Ends the calling thread. The main thread's call returns once all the others have ended too.
///
/// # Safety
/// The stack is freed without being unwound, so nothing on it may rely on being dropped.
pub unsafe fn exit_or_outlive(result: *mut c_void) {
    let (id, task) = task_that_may("end its thread");
    while let Some(hook) = task.at_exit.iter().rev().find_map(Cell::take) {
        bare_objc_runtime::with_pool(hook);
    }
    // SAFETY: none of the thread's code runs again.
    unsafe { bare_objc_runtime::finish_context() };
    if id != ThreadId::MAIN {
        // SAFETY: this is a thread, and the caller has nothing on its stack to drop.
        unsafe { request(Request::Exit(result.expose_provenance())) };
    }
    finish(id, result.expose_provenance());
    while let live @ 2.. = LIVE.load(Acquire) {
        wait(&LIVE, live, NEVER);
    }
}

/// # Safety
/// As for [`exit_or_outlive`], on any thread but the main one.
unsafe fn exit(result: *mut c_void) -> ! {
    // SAFETY: the caller has nothing on its stack to drop.
    unsafe { exit_or_outlive(result) };
    unreachable!("only the main thread outlives its exit")
}

/// Frees a thread that has asked to exit, and then tells whoever waits for that.
///
/// # Safety
/// The core has left the thread's stack, and nothing else refers to the task.
pub(crate) unsafe fn bury(task: NonNull<Task>, result: usize) {
    // SAFETY: the task is whole until `destroy`, and nothing runs on it or refers to it.
    let id = unsafe {
        let id = task.as_ref().thread.expect("only a thread can exit");
        Task::destroy(task);
        id
    };
    finish(id, result);
    if LIVE.fetch_sub(1, AcqRel) == 2 {
        wake(&LIVE, 1);
    }
}

fn finish(id: ThreadId, result: usize) {
    records::finish(id, result);
    wake(records::finished(id), usize::MAX);
}

/// Lets any thread that is waiting for a core go first. In a handler it does nothing.
pub fn yield_now() {
    let task = Task::current();
    if task.thread.is_some() {
        // SAFETY: this is a thread, and the task is its own. It does nothing until it is unparked.
        unsafe {
            task.local.cache.park();
            request(Request::Schedule(Reason::Yield(task)));
        }
        task.local.cache.unpark();
    }
}

/// Blocks the thread for at least `duration`, after sending any buffered output.
pub fn sleep(duration: Duration) {
    task_that_may("sleep");
    let (deadline, unused) = (clock::after(duration), AtomicU32::new(0));
    console::flush();
    while {
        wait(&unused, 0, deadline);
        clock::now() < deadline
    } {}
}

/// Blocks while `word` holds `expected`, until [`wake`] or the `deadline` of [`clock`].
/// It may also return for no reason.
pub fn wait(word: &AtomicU32, expected: u32, deadline: u64) {
    let (_, task) = task_that_may("wait for a lock or another thread");
    let hook = task.on_block.get().inspect(|hook| hook(true));
    // SAFETY: the thread does nothing until it is unparked.
    unsafe { task.local.cache.park() };
    // SAFETY: this is a thread, and the task is its own.
    unsafe { request(Request::Schedule(Reason::Wait { task, word, expected, deadline })) };
    task.local.cache.unpark();
    hook.inspect(|hook| hook(false));
}

/// Like [`wait`], for a lock's word. Whoever releases the lock sees the claim.
pub(crate) fn wait_with_claim(
    word: &AtomicU32,
    expected: u32,
    deadline: u64,
    claim: Claim,
) -> Waking {
    Task::current().claim.set(claim);
    wait(word, expected, deadline);
    Task::current().waking.get()
}

/// Wakes up to `most` of the threads in [`wait`] on `word`, longest waiting first. The word is not
/// read, and may be gone. A handler may call this.
pub fn wake(word: *const AtomicU32, most: usize) {
    scheduler::with_queue(word.addr(), |queue| (0..most).all(|_| queue.wake_first(Waking::Woken)));
}

/// Whether any thread is blocked in [`wait`] on `word`.
pub fn is_awaited(word: &AtomicU32) -> bool {
    scheduler::with_queue(word.as_ptr().addr(), |queue| queue.first().is_some())
}

/// How long the calling thread has spent on a core, with the handlers that interrupted it.
pub fn processor_time() -> Duration {
    clock::to_duration(scheduler::processor_times().0, clock::frequency())
}

/// The sum of every thread's [`processor_time`], those that have ended included.
pub fn total_processor_time() -> Duration {
    clock::to_duration(scheduler::processor_times().1, clock::frequency())
}
