//! Apple's Objective-C runtime (objc4, arm64 ABI), for a machine with no operating system.
//!
//! [`class!`] defines a class, [`Strong`] and [`Weak`] refer to its instances, and an exception
//! is an `Err`. [`sizing`] and [`isa`] are pure, and work on any target. A kernel of your own
//! implements [`platform::Platform`] and calls [`start`]. Search for a C name to find its Rust one.
//!
//! The source is in rows, a folder each, and a module uses only its own row and those before it:
//! `base`, `data`, `model`, `tables`, `dispatch`, `ownership`, `life` and `exception`, `api`,
//! `classes`, `exports`. The first four also build on the host, for property tests and loom.
#![cfg_attr(not(test), no_std)]
#![deny(missing_docs)]
// The examples run on the board.
#![doc(test(attr(no_std, no_main)))]
#![cfg_attr(not(target_os = "none"), allow(dead_code, unused_imports, unused_macros))]

extern crate alloc;

#[macro_use]
mod hooks;

mod base;
mod data;
#[cfg(not(loom))]
mod model;
mod tables;
#[cfg(test)]
mod tests;

#[cfg(target_os = "none")]
mod api;
#[cfg(target_os = "none")]
mod classes;
#[cfg(target_os = "none")]
mod dispatch;
#[cfg(target_os = "none")]
mod exception;
#[cfg(target_os = "none")]
mod exports;
#[cfg(target_os = "none")]
mod host;
#[cfg(all(feature = "inspect", target_os = "none"))]
pub mod inspect;
#[cfg(target_os = "none")]
mod life;
#[cfg(target_os = "none")]
mod ownership;

pub use base::context::Context;
pub use base::platform;
pub use data::{encoding, isa, sizing};
#[cfg(target_os = "none")]
pub use host::{finish_context, start, with_pool};
#[cfg(target_os = "none")]
pub use {
    api::allocation::{Allocation, Instance, Zone, ZoneAllocator},
    api::block::{Block, HeapBlock},
    api::calling::encoding::Encoding,
    api::calling::incoming::{Received, Return},
    api::calling::outgoing::Receiver,
    api::calling::value::{Arguments, Value, ZoneHint},
    api::class::{Class, Ivar, Protocol, Sel},
    api::define::method::Method,
    api::exception::{Exception, Result},
    api::ffi,
    api::object::{ClassType, Object},
    api::pool::{Pool, autoreleasepool},
    api::strong::Strong,
    api::weak::{Weak, WeakCell},
    bytemuck::Zeroable,
    classes::ns_object::{NS_OBJECT, NSObject},
    data::abi::ClassFlags,
};

/// What the macros expand to. None of it is for use by hand.
#[cfg(target_os = "none")]
#[doc(hidden)]
pub mod __private {
    pub use crate::api::allocation::with_ivars;
    pub use crate::api::calling::incoming::{INTEGERS, Init, Plain, entry};
    pub use crate::api::calling::outgoing::{Family, send_declared, send_super, send_to_new};
    pub use crate::api::calling::registers::assert_fit;
    pub use crate::api::calling::untyped::{send_inferred, send_super_inferred};
    pub use crate::api::class::SelectorReference;
    pub use crate::api::define::layout::*;
    pub use crate::api::define::method::{Methods, c_str, signature};
    pub use crate::data::abi::*;
}
