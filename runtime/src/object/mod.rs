//! An object from `alloc` to `dealloc`, and what may be attached to it meanwhile.

#[allow(unsafe_code)]
pub mod alloc;
#[allow(unsafe_code)]
pub mod association;
#[allow(unsafe_code)]
pub mod construct;
#[allow(unsafe_code)]
pub mod dealloc;
#[allow(unsafe_code)]
pub mod fast;
#[allow(unsafe_code)]
pub mod fast_attached;
pub mod fast_monitor;
#[allow(unsafe_code)]
pub mod ivar;
#[allow(unsafe_code)]
pub mod monitor;
#[allow(unsafe_code)]
pub mod property;
#[allow(unsafe_code)]
pub mod reshape;
#[allow(unsafe_code)]
pub mod zone;
