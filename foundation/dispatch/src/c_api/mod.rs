//! The C functions, which convert and delegate.
//!
//! Each has the contract that its header gives, and the safety comments rely on that. Only
//! `dispatch_once` lets an exception pass.

mod once;

#[cfg(feature = "kernel")]
mod convert;

#[cfg(feature = "kernel")]
mod block;
#[cfg(feature = "kernel")]
mod lock;
#[cfg(feature = "kernel")]
mod object;
#[cfg(feature = "kernel")]
mod queue;
#[cfg(feature = "kernel")]
mod source;
#[cfg(feature = "kernel")]
mod submit;
