//! All that a host must supply: memory, the current context, masking, waiting and a way to stop.
//!
//! The host implements [`Platform`] and names its type in [`set_platform!`](crate::set_platform).
//! The two meet at link time, and LTO inlines the small functions into the runtime's fast paths.

#[allow(unsafe_code)]
pub(crate) mod atomic;
#[allow(unsafe_code)]
pub(crate) mod context;
#[allow(unsafe_code)]
pub(crate) mod hook;
#[allow(unsafe_code)]
mod host;
#[allow(unsafe_code)]
pub(crate) mod lock;
#[allow(unsafe_code)]
pub(crate) mod memory;
#[cfg(loom)]
pub(crate) mod shadow;
#[allow(unsafe_code)]
pub(crate) mod small_map;
#[allow(unsafe_code)]
pub(crate) mod table;

pub(crate) use host::*;
pub use host::{MAX_CACHED_SIZE, PAGE_SIZE, Platform};
