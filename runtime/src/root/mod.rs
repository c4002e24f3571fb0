//! The classes that the runtime itself defines, and loading the image.

#[allow(unsafe_code)]
pub mod builtin;
#[allow(unsafe_code)]
pub mod identity;
#[allow(unsafe_code)]
pub mod image;
#[allow(unsafe_code)]
pub mod memory;
#[allow(unsafe_code)]
pub mod ns_object;
