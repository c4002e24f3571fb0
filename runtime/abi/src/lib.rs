//! The facts of Apple's arm64 Objective-C ABI that the runtime, Foundation and the command share.
//!
//! All of it is pure, and builds on any target.
#![cfg_attr(not(test), no_std)]
#![deny(missing_docs)]

extern crate alloc;

pub mod encoding;
pub mod isa;
pub mod sizing;
