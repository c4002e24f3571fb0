//! Key-value coding, and the sort descriptors that are built on it.

pub mod keys;
pub mod paths;
mod sort_descriptor;
