//! What a Rust user would pick in place of objects: `Arc`, on the program's global allocator.

use alloc::sync::Arc;

use semihosting::{println, process};

use crate::{keep, measure};

/// Each holds as many bytes as the object of `ops.m`'s row has after its isa.
fn new_and_drop<const WORDS: usize>(count: u64) -> u64 {
    (0..count)
        .map(|_| Arc::new([0u64; WORDS]))
        .inspect(|arc| keep(Arc::as_ptr(arc)))
        .map(|_| 1)
        .sum()
}

pub fn run() -> ! {
    println!("{}", measure("arc_new_16", 512, new_and_drop::<1>));
    println!("{}", measure("arc_new_64", 512, new_and_drop::<7>));
    println!("{}", measure("arc_new_256", 512, new_and_drop::<31>));
    println!("{}", measure("arc_new_4096", 128, new_and_drop::<511>));
    process::exit(0)
}
