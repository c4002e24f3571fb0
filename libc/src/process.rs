//! The process: how it ends, and what it may ask about itself.

use core::ffi::{c_int, c_long, c_void};
use core::hint::black_box;
use core::slice;

use bare_objc_kernel::arch::clock;
use bare_objc_kernel::arch::layout::PAGE_SIZE;
use bare_objc_kernel::{crash, machine, process};

use crate::errno::{EINVAL, EIO, ESRCH, or_minus_one};
use crate::files;

const PID: c_int = 1;
const MAX_ENTROPY: usize = 256;

#[unsafe(no_mangle)]
extern "C" fn exit(status: c_int) -> ! {
    process::exit(status)
}

#[unsafe(no_mangle)]
extern "C" fn _exit(status: c_int) -> ! {
    crash::stop(status as u8)
}

#[unsafe(no_mangle)]
extern "C" fn abort() -> ! {
    crash::fatal(format_args!("abort() was called"))
}

#[unsafe(no_mangle)]
extern "C" fn __stack_chk_fail() -> ! {
    crash::fatal(format_args!("a buffer on the stack was overrun"))
}

#[unsafe(no_mangle)]
extern "C" fn atexit(action: extern "C" fn()) -> c_int {
    process::at_exit(move || action());
    0
}

/// `raise` comes here for a signal that has no handler.
extern "C" fn kill(pid: c_int, signal: c_int) -> c_int {
    match (pid, signal) {
        (PID, 0) => 0,
        (PID, _) => crash::fatal(format_args!("the program raised signal {signal}")),
        _ => or_minus_one(Err(ESRCH)),
    }
}

/// No signal is ever sent, so there is nothing to mask.
extern "C" fn sigprocmask(_how: c_int, _new: *const c_void, old: Option<&mut c_long>) -> c_int {
    if let Some(old) = old {
        *old = 0;
    }
    0
}

extern "C" fn getpid() -> c_int {
    PID
}

extern "C" fn getpagesize() -> c_int {
    PAGE_SIZE as c_int
}

extern "C" fn sysconf(name: c_int) -> c_long {
    const PAGESIZE: c_int = 8;
    const NPROCESSORS_CONF: c_int = 9;
    const NPROCESSORS_ONLN: c_int = 10;
    or_minus_one(match name {
        PAGESIZE => Ok(PAGE_SIZE as c_long),
        NPROCESSORS_CONF | NPROCESSORS_ONLN => Ok(machine::board().cores.len() as c_long),
        _ => Err(EINVAL),
    })
}

/// Seeds `arc4random`. With no host it has only timing to go on, which is not fit for keys.
unsafe extern "C" fn getentropy(buffer: *mut u8, size: usize) -> c_int {
    if size > MAX_ENTROPY {
        return or_minus_one(Err(EIO));
    }
    // SAFETY: the caller passes that many bytes.
    let buffer = unsafe { slice::from_raw_parts_mut(buffer, size) };
    if files::read_host_entropy(buffer).is_none() {
        buffer.fill_with(|| {
            let stir =
                |pool: u64, _| (pool ^ black_box(clock::now())).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            ((0..64).fold(0, stir) >> 56) as u8
        });
    }
    0
}

export_weak!(kill, sigprocmask, getpid, getpagesize, sysconf, getentropy);
