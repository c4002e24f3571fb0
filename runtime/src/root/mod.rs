//! The classes that the runtime itself defines, and loading the image.

pub mod builtin;
pub mod identity;
pub mod image;
pub mod memory;
pub mod ns_object;
