//! Strings with a dictionary of attributes for each run of characters.

mod mutable;
mod string;
