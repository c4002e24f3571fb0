//! Sending messages, and every crossing between Rust and the program's code.
//!
//! Going out, `call` catches any exception and returns it as an `Err`. Coming in, an `entry` point
//! raises that `Err` again once the Rust code has returned.

#[allow(unsafe_code)]
pub mod call;
#[allow(unsafe_code)]
pub mod class_hook;
#[allow(unsafe_code)]
pub mod entry;
#[cfg(target_os = "none")]
#[allow(unsafe_code)]
pub mod forward;
#[allow(unsafe_code)]
pub mod initialize;
#[allow(unsafe_code)]
pub mod known;
#[cfg(target_os = "none")]
#[allow(unsafe_code)]
pub mod miss;
#[allow(unsafe_code)]
pub mod resolve;
#[cfg(target_os = "none")]
#[allow(unsafe_code)]
pub mod send;
#[allow(unsafe_code)]
pub mod thrown;
