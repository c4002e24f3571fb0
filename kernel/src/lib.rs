//! The kernel under bare-objc: boot, memory, console, threads and interrupts.
//!
//! It supplies the runtime's platform, Rust's global allocator, the panic handler and the defmt
//! logger. A program names its main function with [`entry!`].
//!
//! Each module uses only those above it in this file.
#![no_std]
#![deny(unsafe_code)]
#![warn(missing_docs)]

extern crate alloc;

pub mod arch;

pub mod sync;

mod critical;

pub mod mmu;

mod firmware;

pub mod machine;

mod command_line;

mod console;

pub mod crash;

pub mod heap;

pub mod time;

pub mod thread;

pub mod lock;

pub mod board;

pub mod interrupts;

pub mod io;

pub mod log;

pub mod files;

pub mod entropy;

#[cfg(feature = "inspect")]
mod inspect;

pub mod process;

mod traps;

mod platform;

mod boot;
