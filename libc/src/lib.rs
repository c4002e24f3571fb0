//! What a C or Objective-C program links besides musl: the kernel, the runtime, and the C functions
//! that are ours. `musl/` and `libcxx/` hold the ports, and `link-args` the linker's options.
//!
//! Each `extern "C"` function has the contract of its namesake in C, POSIX or the C++ ABI, and the
//! safety comments rely on that. Exporting a symbol counts as `unsafe`, so such modules allow it.
#![no_std]
#![deny(unsafe_code)]

extern crate alloc;

use bare_objc_dispatch as _;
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

#[allow(unsafe_code)]
mod errno;

#[allow(unsafe_code)]
mod malloc;

#[allow(unsafe_code)]
mod string;

#[allow(unsafe_code)]
mod time;

#[allow(unsafe_code)]
mod entropy;

#[allow(unsafe_code)]
mod random;

mod descriptors;

mod files;

#[allow(unsafe_code)]
mod console;

#[allow(unsafe_code)]
mod system_call;

#[allow(unsafe_code)]
mod process;

#[allow(unsafe_code)]
mod cxx;

#[allow(unsafe_code)]
mod pthread;

#[allow(unsafe_code)]
mod interrupts;

#[allow(unsafe_code)]
mod board;
