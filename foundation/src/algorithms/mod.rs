//! The algorithms, on plain values. Nothing here knows an object, so it all runs on the host too.

pub mod float;
pub mod format;
pub mod memo;
pub mod parse;
pub mod path;
pub mod ranges;
pub mod runs;
pub mod scalar;
pub mod search;
pub mod segments;
pub mod sort;
pub mod table;
pub mod utf16;

#[cfg(test)]
mod tests;
