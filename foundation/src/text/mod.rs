//! Strings and character sets.

mod character_set;
pub mod concrete;
mod converting;
mod creating;
mod deriving;
pub mod formatting;
mod mutable;
mod paths;
mod searching;
pub mod string;
