//! Row 9: the classes that the runtime itself defines, and loading the image.

pub mod builtin;
pub mod identity;
pub mod image;
pub mod ns_object;
pub mod root;
