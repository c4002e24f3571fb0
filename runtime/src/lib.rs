//! Apple's Objective-C runtime (objc4, arm64 ABI), for a machine with no operating system.
//!
//! The source is in rows, a folder each, and a module uses only its own row and those before it:
//! `base`, `data`, `model`, `tables`, `dispatch`, `ownership`, `life` and `exception`, `classes`,
//! `exports`. The first four also build on the host, for property tests and loom.
#![cfg_attr(not(test), no_std)]
#![cfg_attr(not(target_os = "none"), allow(dead_code, unused_imports, unused_macros))]

extern crate alloc;

mod base;
mod data;
#[cfg(not(loom))]
mod model;
mod tables;
#[cfg(test)]
mod tests;

#[cfg(target_os = "none")]
mod classes;
#[cfg(target_os = "none")]
mod dispatch;
#[cfg(target_os = "none")]
mod exception;
#[cfg(target_os = "none")]
mod exports;
#[cfg(target_os = "none")]
mod host;
#[cfg(target_os = "none")]
mod life;
#[cfg(target_os = "none")]
mod ownership;

pub use base::context::Context;
pub use base::platform;
#[doc(hidden)]
pub use data::abi;
pub use data::{isa, sizing};
#[cfg(target_os = "none")]
pub use host::{finish_context, start, with_pool};
