//! What every class uses. Each imports the whole of this module.
//!
//! A method takes its objects as [`Any`] and asks them for what it needs, so nil or an object of
//! the wrong class raises an exception, as on a Mac.

pub mod cluster;
pub mod equality;
pub mod protocols;
pub mod raise;
pub mod send;
pub mod storage;
pub mod variadic;

pub use alloc::vec::Vec;
pub use core::ffi::{CStr, c_char, c_void};
pub use core::ops::Range;

pub use bare_objc_runtime::ffi::{self, Id};
pub use bare_objc_runtime::{
    Block, Class, ClassType, Exception, Method, NSObject, Object, Result, Sel, Strong,
    ZoneHint as Zone, category, class, functions, methods, plain_data, sel, send,
};

pub(crate) use self::cluster::constructors;
pub use self::protocols::*;
pub(crate) use self::raise::raise;
pub use self::raise::site;
pub use self::storage::Storage;
pub use self::variadic::VaList;
pub(crate) use self::variadic::variadic;
pub(crate) use crate::host::HOST;
pub(crate) use crate::text::concrete::{chars, literal, string, string_of};

/// An argument that may be any object, or nil.
pub type Any<'a> = Option<&'a Object>;
pub type Owned = Strong<Object>;
/// The address of the flag with which a block ends an enumeration.
pub type Stop = *mut bool;

pub const NIL: Id = core::ptr::null();
pub const NOT_FOUND: usize = isize::MAX as usize;

#[derive(Clone, Copy)]
#[repr(C)]
pub struct NSRange {
    pub location: usize,
    pub length: usize,
}

plain_data! { unsafe NSRange = "{_NSRange=QQ}" }

impl From<Range<usize>> for NSRange {
    fn from(range: Range<usize>) -> Self {
        Self { location: range.start, length: range.len() }
    }
}

impl From<Option<Range<usize>>> for NSRange {
    fn from(found: Option<Range<usize>>) -> Self {
        found.unwrap_or(NOT_FOUND..NOT_FOUND).into()
    }
}

/// # Safety
/// `id` is nil or alive.
#[inline]
pub unsafe fn keep(id: Id) -> Option<Owned> {
    // SAFETY: the caller's promise.
    unsafe { Object::from_ptr(id) }.map(Object::retain)
}

/// The object as a `T`, if it is on the heap or in the image, and its class is exactly `T`.
#[inline(always)]
pub fn exactly<T: ClassType>(object: &Object) -> Option<&T> {
    let is_it = object.as_ptr() as isize > 0 && object.class() == T::class();
    // SAFETY: that is its class.
    is_it.then(|| unsafe { &*object.as_ptr().cast() })
}

#[inline]
pub fn id_of(object: Any) -> Id {
    object.map_or(NIL, Object::as_ptr)
}

/// The array that the program has passed, which may be null if it is empty.
///
/// # Safety
/// There are `count` values at `start`, and they do not change while the result is used.
#[inline]
pub unsafe fn c_array<'a, T>(start: *const T, count: usize) -> &'a [T] {
    // SAFETY: the caller's promise.
    if count == 0 { &[] } else { unsafe { core::slice::from_raw_parts(start, count) } }
}

/// # Safety
/// `text` is null, or a C string that does not change while the result is used.
pub unsafe fn c_string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: the caller's promise.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// Fills a buffer that the program has passed, which may be null if there is nothing to put in it.
///
/// # Safety
/// `buffer` has room for the values.
pub unsafe fn copy_out<T: Copy>(values: &[T], buffer: *mut T) {
    if !values.is_empty() {
        // SAFETY: the caller's promise.
        unsafe { buffer.copy_from(values.as_ptr(), values.len()) }
    }
}

/// Runs one step of a block enumeration, and says whether the block asked to stop.
#[inline]
pub fn stops(step: impl FnOnce(Stop) -> Result<()>) -> Result<bool> {
    let mut stop = false;
    step(&raw mut stop)?;
    Ok(stop)
}
