//! Objects that stand for one value.

pub mod data;
pub mod date;
mod geometry;
pub mod mutable_data;
pub mod null;
pub mod number;
mod time_zone;
pub mod value;
