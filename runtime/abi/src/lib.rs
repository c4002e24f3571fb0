//! The facts of Apple's arm64 Objective-C ABI that the runtime, Foundation and the command share.
//!
//! All of it is pure, and builds on any target.
#![cfg_attr(not(test), no_std)]
#![deny(missing_docs)]
#![forbid(unsafe_code)]

extern crate alloc;

pub mod attributes;
pub mod binding;
pub mod encoding;
pub mod isa;
pub mod ivars;
pub mod layout;
pub mod loaded;
pub mod metadata;
pub mod placement;
pub mod signature;
pub mod sizing;

#[cfg(test)]
mod tests;
