//! Objects that stand for one value.

pub mod data;
pub mod date;

pub mod null;
pub mod number;

pub mod value;
