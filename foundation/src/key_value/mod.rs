//! Key-value coding, and the classes that are built on it.

pub mod accessors;
mod boxing;
pub mod collections;
pub mod keys;
pub mod names;
mod operators;
pub mod paths;
pub mod sort_descriptor;
mod to_many;
mod transformer;
