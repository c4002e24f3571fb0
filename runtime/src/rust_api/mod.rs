//! The safe Rust API. It converts and delegates, as the C ABI does.
//!
//! Three rules keep it sound. A send gets its types from the method's own definition. An override
//! must have the encoding of the method that it overrides. And as an encoding does not name
//! classes, each object that enters Rust is checked against the class that its type names.

#[allow(unsafe_code)]
pub mod allocation;
#[allow(unsafe_code)]
pub mod block;
pub mod calling;
#[allow(unsafe_code)]
pub mod class;
pub mod define;
#[allow(unsafe_code)]
pub mod exception;
#[allow(unsafe_code)]
pub mod ffi;
#[cfg(all(feature = "defmt", target_os = "none"))]
mod log;
#[allow(unsafe_code)]
pub mod object;
#[allow(unsafe_code)]
pub mod pool;
#[allow(unsafe_code)]
pub mod strong;
mod symbol;
#[allow(unsafe_code)]
pub mod weak;
