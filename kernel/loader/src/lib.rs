//! The serial loader's protocol, and the side of it that runs on the board.
//!
//! The host sends a [`Request`] and waits for its [`Reply`], and sends it again if none comes. Each
//! travels as a [`Frame`], as do the packets of a program once it runs.
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod frame;
mod message;
mod receiver;

pub use frame::{ANSWER, Frame, checksum};
pub use message::{
    BLOCK_SIZE, COMMAND_LINE, LONGEST_FRAME, RATE_PATIENCE_US, Reply, Request, STARTING_REPEATS,
    Verdict,
};
pub use receiver::Receiver;
