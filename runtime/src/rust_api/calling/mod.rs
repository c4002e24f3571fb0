//! How Rust values cross a call: their encodings, their registers, and the two directions.

pub mod encoding;
#[allow(unsafe_code)]
pub mod incoming;
#[allow(unsafe_code)]
pub mod outgoing;
#[allow(unsafe_code)]
pub mod registers;
#[allow(unsafe_code)]
pub mod untyped;
#[allow(unsafe_code)]
pub mod va_list;
#[allow(unsafe_code)]
pub mod value;
