//! Apple's Objective-C runtime (objc4, arm64 ABI), for a machine with no operating system.
//!
//! [`class!`] defines a class, [`Strong`] and [`Weak`] refer to its instances, and an exception
//! is an `Err`. [`sizing`] and [`isa`] are pure, and work on any target. A kernel of your own
//! implements [`platform::Platform`] and calls [`start`]. Search for a C name to find its Rust one.
//!
//! Each folder of the source is a subject, and uses only those declared before it below. All that
//! needs no assembly also builds on the host, for property tests and loom.
#![cfg_attr(not(test), no_std)]
#![deny(missing_docs, unsafe_code)]
// The examples run on the board.
#![doc(test(attr(no_std, no_main)))]
#![cfg_attr(not(target_os = "none"), allow(dead_code, unused_imports, unused_macros))]

extern crate alloc;

#[macro_use]
mod hooks;

pub mod platform;

mod class;

mod message;

mod refcount;

mod object;

#[cfg(target_os = "none")]
mod block;

#[cfg(target_os = "none")]
mod exception;

#[cfg(target_os = "none")]
mod rust_api;

#[cfg(target_os = "none")]
mod root;

#[cfg(target_os = "none")]
mod c_api;

#[cfg(target_os = "none")]
#[allow(unsafe_code, missing_docs, reason = "only `optimiser/inline` uses it")]
#[doc(hidden)]
pub mod inlined;

#[cfg(target_os = "none")]
#[allow(unsafe_code)]
mod host;
#[cfg(all(feature = "inspect", target_os = "none"))]
pub mod inspect;
#[cfg(test)]
mod tests;

pub use bare_objc_abi::{encoding, isa, sizing};
#[cfg(target_os = "none")]
pub use host::{finish_context, start, with_pool};
pub use platform::context::Context;
#[cfg(target_os = "none")]
pub use {
    bytemuck::Zeroable,
    class::binding::starting_concurrency,
    class::metadata::ClassFlags,
    root::ns_object::{NS_OBJECT, NSObject},
    rust_api::allocation::{Allocation, Instance, Zone, ZoneAllocator},
    rust_api::block::{Block, HeapBlock},
    rust_api::calling::encoding::Encoding,
    rust_api::calling::incoming::{Received, Return},
    rust_api::calling::outgoing::Receiver,
    rust_api::calling::value::{Arguments, Value, ZoneHint},
    rust_api::class::{Class, Ivar, Protocol, Sel},
    rust_api::define::method::Method,
    rust_api::exception::{Exception, Result},
    rust_api::ffi,
    rust_api::object::{ClassType, Object},
    rust_api::pool::{Pool, autoreleasepool},
    rust_api::strong::Strong,
    rust_api::weak::{Weak, WeakCell},
};

/// What the macros expand to. None of it is for use by hand.
#[cfg(target_os = "none")]
#[doc(hidden)]
pub mod __private {
    pub use crate::class::binding::LongClass;
    pub use crate::class::metadata::*;
    pub use crate::rust_api::allocation::{cannot_allocate, with_ivars};
    pub use crate::rust_api::calling::incoming::{INTEGERS, Init, Plain, entry};
    pub use crate::rust_api::calling::outgoing::{Family, send_declared, send_super, send_to_new};
    pub use crate::rust_api::calling::registers::assert_fit;
    pub use crate::rust_api::calling::untyped::{send_inferred, send_super_inferred};
    pub use crate::rust_api::class::SelectorReference;
    pub use crate::rust_api::define::inherited::Inheritance;
    pub use crate::rust_api::define::layout::*;
    pub use crate::rust_api::define::method::{Methods, c_str, signature};
}
