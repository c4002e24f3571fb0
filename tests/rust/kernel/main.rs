//! The kernel's on-target tests. Each runs in a boot of its own.
#![no_std]
#![no_main]

extern crate alloc;

mod board;
mod hardware;
mod heap;
mod threads;
