//! Sending messages, and every crossing between Rust and the program's code.
//!
//! No exception crosses a Rust frame. Going out, `call` catches it and returns it as an `Err`.
//! Coming in, an `entry` raises that `Err` again once the Rust frames have returned.

pub mod call;
pub mod class_hook;
pub mod entry;
pub mod forward;
pub mod initialize;
pub mod miss;
pub mod resolve;
pub mod send;
