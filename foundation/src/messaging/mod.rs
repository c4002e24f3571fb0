//! Messages as data: signatures, invocations, and forwarding.

pub mod call;
mod forwarding;
pub mod invocation;
mod proxy;
pub mod recall;
pub mod root;
pub mod signature;
