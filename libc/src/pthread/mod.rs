//! `pthread.h`, whose types these mirror.

mod locals;
mod locks;

use core::ffi::{c_int, c_void};
use core::num::NonZeroU64;
use core::ops::Range;

use bare_objc_kernel::process;
use bare_objc_kernel::thread::{self, Body, DEFAULT_STACK_SIZE, MIN_STACK_SIZE, ThreadId};

use crate::cxx::{__cxa_guard_acquire, __cxa_guard_release, Once};
use crate::errno::{EAGAIN, EDEADLK, EINVAL, ESRCH, Errno, code};

const CREATE_JOINABLE: c_int = 1;
const CREATE_DETACHED: c_int = 2;

/// What `pthread_self` gives in an interrupt handler.
const HANDLER: u64 = u64::MAX;

#[repr(C)]
struct Attributes {
    stack_size: usize,
    detach_state: c_int,
}

const DEFAULTS: Attributes =
    Attributes { stack_size: DEFAULT_STACK_SIZE, detach_state: CREATE_JOINABLE };

impl From<thread::Error> for Errno {
    fn from(error: thread::Error) -> Self {
        match error {
            thread::Error::NoRoom => EAGAIN,
            thread::Error::NoSuchThread => ESRCH,
            thread::Error::NotJoinable => EINVAL,
            thread::Error::JoinsItself => EDEADLK,
        }
    }
}

fn thread_id(handle: u64) -> Result<ThreadId, Errno> {
    NonZeroU64::new(handle).map(ThreadId).ok_or(ESRCH)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_create(
    handle: *mut u64,
    attributes: Option<&Attributes>,
    body: Option<Body>,
    argument: *mut c_void,
) -> c_int {
    let Some(body) = body.filter(|_| !handle.is_null()) else { return EINVAL.0 };
    let &Attributes { stack_size, detach_state } = attributes.unwrap_or(&DEFAULTS);
    let announce = |id: ThreadId| {
        // SAFETY: the caller passes a place for it. The new thread may read or free that.
        unsafe { handle.write(id.0.get()) };
        if detach_state == CREATE_DETACHED {
            _ = thread::detach(id); // a thread that has not run yet is joinable
        }
    };
    // SAFETY: the caller answers for the body and its argument.
    code(
        unsafe { thread::start(body, argument, stack_size, announce) }
            .map(drop)
            .map_err(Errno::from),
    )
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_join(handle: u64, result: *mut *mut c_void) -> c_int {
    code(thread_id(handle).and_then(|id| {
        let value = thread::join(id)?;
        // SAFETY: the caller passes null, or a place for the result.
        if let Some(result) = unsafe { result.as_mut() } {
            *result = value;
        }
        Ok(())
    }))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_detach(handle: u64) -> c_int {
    code(thread_id(handle).and_then(|id| Ok(thread::detach(id)?)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn pthread_exit(result: *mut c_void) -> ! {
    locals::run_cleanups();
    // SAFETY: the only Rust frames below C code are those that start a thread, which hold nothing.
    unsafe { thread::exit_or_outlive(result) };
    process::exit(0)
}

#[unsafe(no_mangle)]
extern "C" fn pthread_self() -> u64 {
    thread::current().map_or(HANDLER, |id| id.0.get())
}

#[unsafe(no_mangle)]
extern "C" fn pthread_equal(one: u64, other: u64) -> c_int {
    (one == other).into()
}

#[unsafe(no_mangle)]
extern "C" fn pthread_main_np() -> c_int {
    (thread::current() == Some(ThreadId::MAIN)).into()
}

#[unsafe(no_mangle)]
extern "C" fn pthread_threadid_np(handle: u64, id: &mut u64) -> c_int {
    *id = if handle == 0 { pthread_self() } else { handle };
    0
}

/// Empty if there is no such thread.
fn stack_of(handle: u64) -> Range<usize> {
    NonZeroU64::new(handle).and_then(|id| thread::stack_of(ThreadId(id)).ok()).unwrap_or_default()
}

/// As on Darwin, it is the end from which the stack grows down.
#[unsafe(no_mangle)]
extern "C" fn pthread_get_stackaddr_np(handle: u64) -> *mut c_void {
    stack_of(handle).end as *mut c_void
}

#[unsafe(no_mangle)]
extern "C" fn pthread_get_stacksize_np(handle: u64) -> usize {
    stack_of(handle).len()
}

#[unsafe(no_mangle)]
extern "C" fn pthread_once(once: &Once, action: extern "C" fn()) -> c_int {
    if !once.is_done() && __cxa_guard_acquire(once) != 0 {
        action();
        __cxa_guard_release(once);
    }
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_init(attributes: &mut Attributes) -> c_int {
    *attributes = DEFAULTS;
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_setstacksize(attributes: &mut Attributes, size: usize) -> c_int {
    code((size >= MIN_STACK_SIZE).then(|| attributes.stack_size = size).ok_or(EINVAL))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_getstacksize(attributes: &Attributes, size: &mut usize) -> c_int {
    *size = attributes.stack_size;
    0
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_setdetachstate(attributes: &mut Attributes, state: c_int) -> c_int {
    let is_valid = matches!(state, CREATE_JOINABLE | CREATE_DETACHED);
    code(is_valid.then(|| attributes.detach_state = state).ok_or(EINVAL))
}

#[unsafe(no_mangle)]
extern "C" fn pthread_attr_getdetachstate(attributes: &Attributes, state: &mut c_int) -> c_int {
    *state = attributes.detach_state;
    0
}

/// For attributes, which own nothing.
extern "C" fn succeed(_attributes: *mut c_void) -> c_int {
    0
}

export_weak!(succeed as "pthread_attr_destroy", "pthread_mutexattr_destroy");
export_weak!(succeed as "pthread_condattr_init", "pthread_condattr_destroy");
