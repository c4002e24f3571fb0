//! The serial loader's protocol, and the side of it that runs on the board.
//!
//! The host sends a [`Request`] and waits for its [`Reply`], and sends it again if none comes. Each
//! travels as a frame: its bytes and their CRC-32, COBS-encoded, between two zeros.
#![no_std]
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod message;
mod receiver;

pub use message::{
    BLOCK_SIZE, COMMAND_LINE, LONGEST_FRAME, Reply, Request, STARTING_REPEATS, Verdict, checksum,
};
pub use receiver::Receiver;
