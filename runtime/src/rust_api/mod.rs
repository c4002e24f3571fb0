//! The safe Rust API. It converts and delegates, as the C ABI does.
//!
//! Three rules keep it sound. A send gets its types from the method's own definition. An override
//! must have the encoding of the method that it overrides. And as an encoding does not name
//! classes, each object that enters Rust is checked against the class that its type names.

pub mod allocation;
pub mod block;
pub mod calling;
pub mod class;
pub mod define;
pub mod exception;
pub mod ffi;
pub mod object;
pub mod pool;
pub mod strong;
pub mod weak;
