//! An object from `alloc` to `dealloc`, and what may be attached to it meanwhile.

pub mod alloc;
pub mod association;
pub mod dispose;
pub mod ivar;
pub mod monitor;
pub mod property;
pub mod reshape;
pub mod zone;
