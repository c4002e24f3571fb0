//! What compiled C++ calls, with or without its library. Exceptions are the runtime's.

use core::ffi::{c_int, c_void};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Release};

use bare_objc_kernel::arch::clock::NEVER;
use bare_objc_kernel::{crash, process, thread};

#[unsafe(export_name = "__dso_handle")]
static DSO_HANDLE: u8 = 0;

#[unsafe(no_mangle)]
extern "C" fn __bare_die_of_failed_new(size: usize) -> ! {
    crash::fatal(format_args!("out of memory: operator new could not allocate {size} bytes"))
}

/// Guards work that is to be done once. The compiler tests bit 0 itself, before it calls.
#[repr(transparent)]
pub struct Once(AtomicU32);

const NOT_STARTED: u32 = 0;
const DONE: u32 = 1;
const RUNNING: u32 = 0x100;

impl Once {
    pub fn is_done(&self) -> bool {
        self.0.load(Acquire) == DONE
    }
}

/// Says whether the caller is to do the work. If another thread is doing it, waits for that.
#[unsafe(no_mangle)]
pub extern "C" fn __cxa_guard_acquire(once: &Once) -> c_int {
    loop {
        match once.0.compare_exchange(NOT_STARTED, RUNNING, Acquire, Acquire) {
            Ok(_) => return 1,
            Err(DONE) => return 0,
            Err(_) => thread::wait(&once.0, RUNNING, NEVER),
        }
    }
}

#[unsafe(no_mangle)]
pub extern "C" fn __cxa_guard_release(once: &Once) {
    once.0.store(DONE, Release);
    thread::wake(&once.0, usize::MAX);
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_guard_abort(once: &Once) {
    once.0.store(NOT_STARTED, Release);
    thread::wake(&once.0, usize::MAX);
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_atexit(
    destructor: extern "C" fn(usize),
    object: usize,
    _image: *const c_void,
) -> c_int {
    process::at_exit(move || destructor(object));
    0
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_pure_virtual() -> ! {
    crash::fatal(format_args!("a pure virtual function was called"))
}

#[unsafe(no_mangle)]
extern "C" fn __cxa_deleted_virtual() -> ! {
    crash::fatal(format_args!("a deleted virtual function was called"))
}
