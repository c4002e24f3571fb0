//! Row 1: what the host supplies, and the primitives built straight on it.

pub mod atomic;
pub mod context;
pub mod hook;
pub mod lock;
pub mod memory;
pub mod platform;
