//! How Rust values cross a call: their encodings, their registers, and the two directions.

pub mod encoding;
pub mod incoming;
pub mod outgoing;
pub mod registers;
pub mod untyped;
pub mod va_list;
pub mod value;
