//! Messages as data: signatures, invocations, and forwarding.

pub mod call;
mod forwarding;
mod invocation;

mod proxy;
mod root;
pub mod signature;
