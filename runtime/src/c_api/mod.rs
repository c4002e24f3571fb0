//! The C ABI. Each function converts and delegates, and its header documents it.
//!
//! Every one trusts its arguments to be what that header declares, as `message::entry` says.

#[allow(unsafe_code)]
mod alloc;
#[allow(unsafe_code)]
mod arc;
#[allow(unsafe_code)]
mod attached;
#[allow(unsafe_code)]
mod block;
#[allow(unsafe_code)]
mod class;
#[allow(unsafe_code)]
mod convert;
#[allow(unsafe_code)]
mod cxx;
#[allow(unsafe_code)]
mod exception;
#[allow(unsafe_code)]
mod export;
#[allow(unsafe_code)]
mod ivar;
#[allow(unsafe_code)]
mod method;
#[allow(unsafe_code)]
mod property;
#[allow(unsafe_code)]
mod protocol;
#[allow(unsafe_code)]
mod selector;

use export::{aliases, export, export_throwing};
