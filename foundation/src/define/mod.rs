//! What a class is written with. Each class's file imports the whole of this module.
//!
//! [`class!`] and [`methods!`] wrap the runtime's macros of those names. They trust the headers: a
//! program that compiles against them passes what they declare, and a test holds every definition
//! to them. So an ordinary class needs no `unsafe`.

mod class;
pub mod cluster;
pub mod constant;
pub mod method;
pub mod parameter;
mod pointers;
mod protocols;
mod raise;
mod range;
mod root;
mod storage;
pub mod variadic;
pub mod watch;

pub use alloc::vec::Vec;
pub use core::ffi::{CStr, c_char, c_void};
pub use core::ops::Range;

pub use bare_objc_runtime::ffi::{self, Id};
#[cfg(feature = "kernel")]
pub use bare_objc_runtime::trace;
pub use bare_objc_runtime::{
    Block, Class, ClassType, Exception, Method, NSObject, Object, Result, Sel, Strong,
    ZoneHint as Zone, functions, sel, send,
};

pub use self::class::{Declared, Treat, exactly};
pub(crate) use self::class::{category, class};
pub(crate) use self::constant::{literal, string_constants, uncounted};
pub(crate) use self::method::methods;
pub use self::parameter::Function;
pub(crate) use self::parameter::plain_data;
pub use self::pointers::*;
pub use self::protocols::*;
pub use self::raise::*;
pub use self::range::*;
pub use self::root::*;
pub use self::storage::{Storage, Unguarded};
pub use self::variadic::{Format, Objects, VaList};
pub(crate) use self::watch::unchanged;
pub(crate) use crate::host::HOST;

/// `id`, as an argument: any object, or nil.
pub type Any<'a> = Option<&'a Object>;
/// `id`, as a result or an ivar.
pub type Owned = Strong<Object>;
/// The address of the flag with which a block ends an enumeration.
pub type Stop = *mut bool;

/// Runs one step of a block enumeration, and says whether the block asked to stop.
#[inline]
pub fn stops(step: impl FnOnce(Stop) -> Result<()>) -> Result<bool> {
    let mut stop = false;
    step(&raw mut stop)?;
    Ok(stop)
}
