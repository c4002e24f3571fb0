//! The runtime's tests through Rust. Each boots afresh, with RAM full of rubbish.
#![no_std]
#![no_main]

extern crate alloc;

mod alloc_entries;
mod blocks;
mod classes;
mod creation;
mod isa;
mod ownership;
mod sends;
mod support;
