//! Strings and character sets.

mod by_pattern;
pub mod character_set;
pub mod concrete;
pub mod converting;
pub mod creating;
mod deriving;
mod enumerating;
pub mod formatting;
pub mod heap;
pub mod literal;
pub mod mutable;
mod paths;
pub mod searching;
pub mod string;
pub mod tagged;
