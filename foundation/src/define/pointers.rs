//! What C passes by address: objects, arrays and buffers.
#![allow(unsafe_code)]

use super::*;

pub const NIL: Id = core::ptr::null();

/// Takes a count of the object, unless it is nil.
///
/// # Safety
/// `id` is nil or alive.
#[inline]
pub unsafe fn keep(id: Id) -> Option<Owned> {
    // SAFETY: it is alive now, and the borrow ends once the count is taken.
    unsafe { Object::from_ptr(id) }.map(Object::retain)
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
    // SAFETY: an array with a value in it is not null, and the caller vouches for its extent.
    if count == 0 { &[] } else { unsafe { core::slice::from_raw_parts(start, count) } }
}

/// # Safety
/// `text` is null, or a C string that does not change while the result is used.
#[inline]
pub unsafe fn c_string<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: it is not null, so by the caller's word it ends in a zero.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// Fills a buffer that the program has passed, which may be null if there is nothing to put in it.
///
/// # Safety
/// `buffer` has room for the values.
#[inline]
pub unsafe fn copy_out<T: Copy>(values: &[T], buffer: *mut T) {
    if !values.is_empty() {
        // SAFETY: a buffer with room for a value is not null, and `copy_from` allows an overlap.
        unsafe { buffer.copy_from(values.as_ptr(), values.len()) }
    }
}

/// Fills a place for a result, if the sender passed one.
#[inline]
pub fn put<T>(place: Option<&mut T>, value: T) {
    if let Some(place) = place {
        *place = value;
    }
}
