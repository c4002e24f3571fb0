//! What the workloads that are written in Rust share.
#![no_std]

extern crate alloc;

pub mod arc;
mod measure;

pub use measure::{keep, measure};
