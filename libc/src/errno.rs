//! `errno`, with musl's numbers, which are Linux's.

use core::arch::{asm, global_asm};
use core::ffi::c_int;

use bare_objc_kernel::files;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Errno(pub c_int);

pub const EPERM: Errno = Errno(1);
pub const ESRCH: Errno = Errno(3);
pub const EIO: Errno = Errno(5);
pub const ENXIO: Errno = Errno(6);
pub const EBADF: Errno = Errno(9);
pub const EAGAIN: Errno = Errno(11);
pub const ENOMEM: Errno = Errno(12);
pub const EACCES: Errno = Errno(13);
pub const EFAULT: Errno = Errno(14);
pub const EBUSY: Errno = Errno(16);
pub const ENODEV: Errno = Errno(19);
pub const ENOTDIR: Errno = Errno(20);
pub const EISDIR: Errno = Errno(21);
pub const EINVAL: Errno = Errno(22);
pub const EMFILE: Errno = Errno(24);
pub const ENOTTY: Errno = Errno(25);
pub const ESPIPE: Errno = Errno(29);
pub const ERANGE: Errno = Errno(34);
pub const EDEADLK: Errno = Errno(35);
pub const ENOSYS: Errno = Errno(38);
pub const ETIMEDOUT: Errno = Errno(110);

// Stable Rust cannot declare a thread-local variable without `std`.
global_asm!(
    ".pushsection .tbss.bare_objc_errno, \"awT\", @nobits",
    ".global bare_objc_errno",
    ".hidden bare_objc_errno",
    ".type bare_objc_errno, %tls_object",
    ".balign 4",
    "bare_objc_errno: .space 4",
    ".popsection",
);

#[unsafe(no_mangle)]
extern "C" fn __errno_location() -> *mut c_int {
    let location;
    // SAFETY: it only works out an address, from a register that is set before a task runs.
    unsafe {
        asm!(
            "mrs {0}, tpidr_el0",
            "add {0}, {0}, :tprel_hi12:bare_objc_errno",
            "add {0}, {0}, :tprel_lo12_nc:bare_objc_errno",
            out(reg) location,
            options(pure, nomem, nostack, preserves_flags),
        );
    }
    location
}

export_weak!(__errno_location as "___errno_location");

impl Errno {
    /// Stores this in the calling thread's `errno`.
    pub fn set(self) {
        // SAFETY: every task has its own copy of the variable, and no reference to it exists.
        unsafe { __errno_location().write(self.0) }
    }
}

impl From<files::Error> for Errno {
    fn from(error: files::Error) -> Self {
        Self(error.0)
    }
}

/// A result as most of POSIX gives it: the value, or -1 with `errno` set.
pub fn or_minus_one<T: From<i8>>(result: Result<T, Errno>) -> T {
    result.unwrap_or_else(|error| {
        error.set();
        T::from(-1)
    })
}

/// A result as pthreads gives it: 0, or the error's number.
pub fn code(result: Result<(), Errno>) -> c_int {
    result.map_or_else(|error| error.0, |()| 0)
}
