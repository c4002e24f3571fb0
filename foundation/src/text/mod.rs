//! Strings and character sets.

pub mod character_set;
pub mod concrete;
pub mod converting;
pub mod creating;
mod deriving;
pub mod formatting;
pub mod mutable;
mod paths;
mod searching;
pub mod string;
