//! The locks and compiler helpers that picolibc was built to expect.

use core::ffi::{c_int, c_void};
use core::sync::atomic::AtomicU16;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};

use bare_objc_kernel::sync::{Hold, ReentrantLock, SpinLock};

/// Stands for every lock in picolibc. It comes before all of the kernel's locks.
#[unsafe(export_name = "__lock___libc_recursive_mutex")]
pub static LIBC: ReentrantLock = ReentrantLock::new();

/// picolibc locks and unlocks in separate calls, so the first hold waits here, with a count.
static HELD: SpinLock<Option<(Hold, usize)>> = SpinLock::new(None);

extern "C" fn acquire(_lock: *mut c_void) -> c_int {
    let hold = LIBC.acquire();
    // Later holds change nothing, so they need no release.
    HELD.with(|held| held.get_or_insert((hold, 0)).1 += 1);
    1
}

unsafe extern "C" fn release(_lock: *mut c_void) {
    let last = HELD.with(|held| {
        held.take_if(|(_, count)| {
            *count -= 1;
            *count == 0
        })
    });
    if let Some((hold, _)) = last {
        // SAFETY: picolibc's locks nest, and all the later ones are undone.
        unsafe { LIBC.release(hold) };
    }
}

extern "C" fn ignore(_lock: *mut c_void) {}

export_weak!(acquire as "__retarget_lock_acquire", "__retarget_lock_acquire_recursive");
export_weak!(acquire as "__retarget_lock_try_acquire", "__retarget_lock_try_acquire_recursive");
export_weak!(release as "__retarget_lock_release", "__retarget_lock_release_recursive");
export_weak!(ignore as "__retarget_lock_init", "__retarget_lock_init_recursive");
export_weak!(ignore as "__retarget_lock_close", "__retarget_lock_close_recursive");

#[unsafe(no_mangle)]
extern "C" fn __aarch64_swp2_relax(new: u16, word: &AtomicU16) -> u16 {
    word.swap(new, Relaxed)
}

#[unsafe(no_mangle)]
extern "C" fn __aarch64_cas2_acq_rel(expected: u16, new: u16, word: &AtomicU16) -> u16 {
    word.compare_exchange(expected, new, AcqRel, Acquire).unwrap_or_else(|old| old)
}
