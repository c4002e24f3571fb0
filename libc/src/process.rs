//! The process: how it ends, and what it may ask about itself.

use alloc::vec::Vec;
use core::ffi::{c_char, c_int, c_long};

use bare_objc_kernel::arch::layout::PAGE_SIZE;
use bare_objc_kernel::sync::SpinLock;
use bare_objc_kernel::{crash, heap, machine, process};

use crate::descriptors;
use crate::errno::{EINVAL, or_minus_one};
use crate::time::TICKS_PER_SECOND;

const PID: c_int = 1;

/// For `-fstack-protector`. Its zero, newline and EOF each stop some overrun from writing it back.
#[unsafe(export_name = "__stack_chk_guard")]
static STACK_CANARY: usize = 0xff0a_0d00_ff0a_0d00;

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
#[unsafe(no_mangle)]
extern "C" fn __bare_die_of_signal(signal: c_int) -> ! {
    crash::fatal(format_args!("the program raised signal {signal}"))
}

extern "C" fn getprogname() -> *const c_char {
    static NAME: SpinLock<Vec<u8>> = SpinLock::new(Vec::new());
    NAME.with(|name| {
        if name.is_empty() {
            *name = process::arguments().next().unwrap_or_else(|| b"program".into());
            name.push(0);
        }
        name.as_ptr().cast()
    })
}

extern "C" fn getpid() -> c_int {
    PID
}

extern "C" fn getpagesize() -> c_int {
    PAGE_SIZE as c_int
}

extern "C" fn sysconf(name: c_int) -> c_long {
    const CLK_TCK: c_int = 2;
    const OPEN_MAX: c_int = 4;
    const PAGESIZE: c_int = 30;
    const NPROCESSORS_CONF: c_int = 83;
    const NPROCESSORS_ONLN: c_int = 84;
    const PHYS_PAGES: c_int = 85;
    let value = match name {
        CLK_TCK => Ok(TICKS_PER_SECOND),
        OPEN_MAX => Ok(descriptors::LIMIT),
        PAGESIZE => Ok(PAGE_SIZE),
        NPROCESSORS_CONF | NPROCESSORS_ONLN => Ok(machine::board().cores.len()),
        PHYS_PAGES => Ok(heap::capacity() / PAGE_SIZE),
        _ => Err(EINVAL),
    };
    or_minus_one(value.map(|value| value as c_long))
}

export_weak!(getprogname, getpid, getpagesize, sysconf);
export_weak!(_exit as "_Exit");
