//! Defining classes in Rust: the macros, and the `const` functions that do their work.
//!
//! They emit the same data, in the same sections, as clang, so there is one loader.

pub mod class;
pub mod extensions;
#[doc(hidden)]
pub mod layout;
pub mod method;
