//! What C++ needs with no standard library. Exceptions are the runtime's.

use core::ffi::{c_int, c_void};
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Release};

use bare_objc_kernel::arch::clock::NEVER;
use bare_objc_kernel::{crash, heap, process, thread};

use crate::malloc::{aligned_alloc, free};

#[unsafe(export_name = "__dso_handle")]
static DSO_HANDLE: u8 = 0;

/// `std::nothrow`.
#[unsafe(export_name = "_ZSt7nothrow")]
static NOTHROW: u8 = 0;

#[cold]
fn out_of_memory(size: usize) -> ! {
    crash::fatal(format_args!("out of memory: operator new could not allocate {size} bytes"))
}

extern "C" fn new(size: usize) -> *mut u8 {
    heap::allocate(size).unwrap_or_else(|| out_of_memory(size)).as_ptr()
}

extern "C" fn new_aligned(size: usize, alignment: usize) -> *mut u8 {
    Some(aligned_alloc(alignment, size))
        .filter(|block| !block.is_null())
        .unwrap_or_else(|| out_of_memory(size))
}

extern "C" fn try_new(size: usize) -> *mut u8 {
    aligned_alloc(1, size)
}

extern "C" fn try_new_aligned(size: usize, alignment: usize) -> *mut u8 {
    aligned_alloc(alignment, size)
}

unsafe extern "C" {
    // A program may replace just these two, and the other unaligned forms must then use its own.
    #[link_name = "_Znwm"]
    fn operator_new(size: usize) -> *mut u8;
    #[link_name = "_ZdlPv"]
    fn operator_delete(block: *mut u8);
}

export_weak!(new as "_Znwm");
export_weak!(operator_new as "_Znam");
export_weak!(new_aligned as "_ZnwmSt11align_val_t", "_ZnamSt11align_val_t");
export_weak!(try_new as "_ZnwmRKSt9nothrow_t", "_ZnamRKSt9nothrow_t");
export_weak!(try_new_aligned as "_ZnwmSt11align_val_tRKSt9nothrow_t", "_ZnamSt11align_val_tRKSt9nothrow_t");
export_weak!(free as "_ZdlPv");
export_weak!(operator_delete as "_ZdaPv", "_ZdlPvm", "_ZdaPvm", "_ZdlPvRKSt9nothrow_t", "_ZdaPvRKSt9nothrow_t");
export_weak!(free as "_ZdlPvSt11align_val_t", "_ZdaPvSt11align_val_t");
export_weak!(free as "_ZdlPvmSt11align_val_t", "_ZdaPvmSt11align_val_t");
export_weak!(free as "_ZdlPvSt11align_val_tRKSt9nothrow_t", "_ZdaPvSt11align_val_tRKSt9nothrow_t");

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
