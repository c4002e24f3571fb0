//! Defining classes in Rust: the macros, and the `const` functions that do their work.
//!
//! They emit the same data, in the same sections, as clang, so there is one loader.

#[allow(unsafe_code)]
pub mod class;
#[allow(unsafe_code)]
pub mod extensions;
pub mod inherited;
#[doc(hidden)]
#[allow(unsafe_code)]
pub mod layout;
#[allow(unsafe_code)]
pub mod method;
