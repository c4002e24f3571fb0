//! The ways in which one thread waits for another. Nothing here knows an object, so loom runs it.

#[cfg(any(feature = "kernel", loom))]
pub mod deadline;

#[cfg(not(loom))]
mod system;

#[cfg(loom)]
mod model_system;
#[cfg(loom)]
use model_system as system;

pub mod once;

#[cfg(any(feature = "kernel", loom))]
pub mod event;
#[cfg(any(feature = "kernel", loom))]
pub mod permits;

#[cfg(any(feature = "kernel", loom))]
pub mod line;

#[cfg(all(feature = "kernel", not(loom)))]
pub mod owned_lock;
