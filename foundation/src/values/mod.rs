//! Objects that stand for one value.

pub mod data;
pub mod date;
mod error;
pub mod null;
pub mod number;
pub mod uncounted;
pub mod value;
