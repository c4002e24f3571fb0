//! What a C or Objective-C program links besides picolibc: the kernel, the runtime, and the C
//! functions that picolibc leaves to its host. `link-args` holds the linker's options.
//!
//! Each `extern "C"` function has the contract of its namesake in C, POSIX or the C++ ABI, and the
//! safety comments rely on that.
#![no_std]

extern crate alloc;

#[cfg(feature = "foundation")]
use bare_objc_foundation as _;

/// Exports functions under names that a program may also define, in which case its own are used.
/// Stable Rust has no weak symbols, so each is a branch in assembly.
macro_rules! export_weak {
    ($($function:ident),+ $(,)?) => {
        $(export_weak!($function as stringify!($function));)+
    };
    ($function:ident as $($name:expr),+ $(,)?) => {$(
        core::arch::global_asm!(
            concat!(".pushsection .text.weak.", $name, ", \"ax\""),
            concat!(".weak ", $name),
            concat!(".type ", $name, ", %function"),
            ".balign 4",
            concat!($name, ": b {}"),
            concat!(".size ", $name, ", 4"),
            ".popsection",
            sym $function,
        );
    )+};
}

mod ctype;

mod errno;

mod long_double;
mod malloc;

mod libc_support;

mod files;

mod stdio;

mod time;

mod random;

mod process;

mod cxx;

mod pthread;

mod interrupts;

mod board;
