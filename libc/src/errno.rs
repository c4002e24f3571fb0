//! picolibc's `errno`, and its numbers.

use core::arch::asm;
use core::ffi::c_int;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Errno(pub c_int);

pub const EPERM: Errno = Errno(1);
pub const ESRCH: Errno = Errno(3);
pub const EIO: Errno = Errno(5);
pub const EBADF: Errno = Errno(9);
pub const EAGAIN: Errno = Errno(11);
pub const ENOMEM: Errno = Errno(12);
pub const EBUSY: Errno = Errno(16);
pub const EEXIST: Errno = Errno(17);
pub const EINVAL: Errno = Errno(22);
pub const EMFILE: Errno = Errno(24);
pub const ESPIPE: Errno = Errno(29);
pub const EDEADLK: Errno = Errno(45);
pub const ENOSYS: Errno = Errno(88);
pub const ETIMEDOUT: Errno = Errno(116);

impl Errno {
    /// Stores this in the calling thread's `errno`.
    pub fn set(self) {
        // SAFETY: every task has thread-local variables, and `errno` is an `int` among them.
        unsafe {
            asm!(
                "mrs {at}, tpidr_el0",
                "add {at}, {at}, :tprel_hi12:errno",
                "add {at}, {at}, :tprel_lo12_nc:errno",
                "str {value:w}, [{at}]",
                at = out(reg) _,
                value = in(reg) self.0,
                options(nostack, preserves_flags),
            );
        }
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
