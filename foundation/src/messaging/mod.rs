//! Messages as data: signatures, invocations, forwarding, and access by key.

mod call;
mod forwarding;
mod invocation;
pub mod key_path;
mod key_value;
mod proxy;
mod root;
mod signature;
