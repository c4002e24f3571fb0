//! Row 1: what the host supplies.

pub mod context;
pub mod platform;
