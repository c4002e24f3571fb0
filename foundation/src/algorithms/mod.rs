//! The algorithms, on plain values. Nothing here knows an object, so it all runs on the host too.

pub mod bytes;
pub mod case;
pub mod collate;
pub mod compare;
pub mod decimal;
pub mod digits;
pub mod encoding;
pub mod float;
pub mod fold;
pub mod format;
pub mod icu;
pub mod memo;
pub mod numerals;
pub mod parse;
pub mod path;
pub mod points;
pub mod ranges;
pub mod runs;
pub mod scalar;
pub mod search;
pub mod segments;
pub mod sort;
pub mod table;
pub mod text;
pub mod url;

#[cfg(test)]
mod tests;
#[cfg(test)]
mod text_tests;
