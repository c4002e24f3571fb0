//! URLs and UUIDs, as values. Nothing here reaches a file or a network.

mod components;
mod escaping;
pub mod url;
#[cfg(feature = "kernel")]
mod uuid;
