//! Arrays, dictionaries and sets.
//!
//! Each abstract class is written on a few primitives. A primitive goes straight to the contents of
//! one of our own classes, and sends its message to a program's subclass.
#![allow(unsafe_code)]

pub mod array;
mod array_search;
mod description;
pub mod dictionary;
pub mod elements;
mod empty;
pub mod enumerator;
pub mod equality;
pub mod hashed;
pub mod index_set;
pub mod mutable_array;
pub mod mutable_dictionary;
pub mod mutable_set;
pub mod set;
pub mod sorting;
mod strings;

use crate::define::*;
use crate::text::concrete::is_fixed;
use crate::values::number::{own_scalar, small_integer};

/// `NSEnumerationReverse`.
const REVERSE: usize = 2;

/// A capacity is only a hint, and may be far more than a program uses.
const MOST_HINTED: usize = 1 << 12;

/// The ivars that `$object` has as an instance of one of these classes, if it is one.
/// The second search is for an object that the program has moved to a subclass of its own.
macro_rules! contents {
    ($object:expr, $($class:ident),*) => {
        None$(.or_else(|| exactly::<$class>($object).map(|object| object.ivars())))*
            $(.or_else(|| $crate::collections::below::<$class>($object).map(|it| it.ivars())))*
    };
}
use contents;

#[cold]
#[inline(never)]
fn below<T: ClassType>(object: &Object) -> Option<&T> {
    object.downcast()
}

/// The objects in a C array, none of which may be nil.
///
/// # Safety
/// There are `count` objects at `objects`, which last for `'a`.
#[inline]
unsafe fn non_nil<'a>(objects: *const Id, count: usize) -> Result<&'a [&'a Object]> {
    // SAFETY: the array is of that length.
    if let Some(index) = unsafe { c_array(objects, count) }.iter().position(|id| id.is_null()) {
        return Err(invalid(format_args!("attempt to insert nil object from objects[{index}]")));
    }
    // SAFETY: as none is nil, each is a reference to an object that lasts for `'a`.
    Ok(unsafe { c_array(objects.cast(), count) })
}

/// A count of each object in a C array.
///
/// # Safety
/// There are `count` objects at `objects`.
#[inline]
unsafe fn from_c_array(objects: *const Id, count: usize) -> Result<Vec<Owned>> {
    let mut kept = reserve(count)?;
    // SAFETY: they are borrowed only until each has been retained.
    kept.extend(unsafe { non_nil(objects, count) }?.iter().map(|&object| object.retain()));
    Ok(kept)
}

fn to_c_array<'a>(objects: impl IntoIterator<Item = &'a Owned>) -> Vec<Id> {
    objects.into_iter().map(|object| object.as_ptr()).collect()
}

/// For `copyItems:`.
fn copy_if(wanted: bool, object: Owned) -> Result<Owned> {
    if wanted { copy_item(&object) } else { Ok(object) }
}

#[inline(always)]
fn copy_item(object: &Object) -> Result<Owned> {
    #[inline(never)]
    fn copy(object: &Object) -> Result<Owned> {
        match own_scalar(object) {
            Some(_) => Ok(object.retain()),
            None => require(object.copy_with_zone(Zone::default())?, "the copy"),
        }
    }
    if is_fixed(object) || small_integer(object).is_some() {
        Ok(object.retain())
    } else {
        copy(object)
    }
}

/// For `makeObjectsPerformSelector:`.
///
/// # Safety
/// The method takes an object, or nothing.
unsafe fn perform_on_each(objects: &[Owned], selector: Sel, argument: Any) -> Result<()> {
    // SAFETY: a method that takes nothing ignores the argument, and any result is ignored.
    objects.iter().try_for_each(|object| unsafe { ffi::send(object, selector, (argument,)) })
}
