//! Arrays, dictionaries and sets.
//!
//! Each abstract class is written on a few primitives. A primitive goes straight to the contents of
//! one of our own classes, and sends its message to a program's subclass.
#![allow(unsafe_code)]

pub mod array;
mod array_search;
mod description;
pub mod dictionary;
mod empty;
pub mod enumerator;
pub mod equality;
pub mod hashed;
pub mod index_set;
pub mod mutable_array;
pub mod mutable_dictionary;
mod mutable_set;
pub mod set;
pub mod sorting;
mod strings;

use crate::define::*;
use crate::text::concrete::is_fixed;
use crate::values::number::own_scalar;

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
/// There are `count` objects at `objects`.
unsafe fn from_c_array(objects: *const Id, count: usize) -> Result<Vec<Owned>> {
    let mut kept = reserve(count)?;
    // SAFETY: the array is of that length, and nothing runs that could change it.
    for (index, &id) in unsafe { c_array(objects, count) }.iter().enumerate() {
        let problem =
            || invalid(format_args!("attempt to insert nil object from objects[{index}]"));
        // SAFETY: each is nil, or an object that the sender keeps alive.
        kept.push(unsafe { keep(id) }.ok_or_else(problem)?);
    }
    Ok(kept)
}

fn to_c_array<'a>(objects: impl IntoIterator<Item = &'a Owned>) -> Vec<Id> {
    objects.into_iter().map(|object| object.as_ptr()).collect()
}

/// For `copyItems:`.
fn copy_if(wanted: bool, object: Owned) -> Result<Owned> {
    if wanted { copy_item(&object) } else { Ok(object) }
}

#[inline]
fn copy_item(object: &Object) -> Result<Owned> {
    if is_fixed(object) || own_scalar(object).is_some() {
        return Ok(object.retain());
    }
    let copy = object.copy_with_zone(Zone::default())?;
    require(copy, "the copy")
}

/// For `makeObjectsPerformSelector:`.
fn perform_on_each(objects: &[Owned], selector: Sel, argument: Any) -> Result<()> {
    // SAFETY: the sender vouches that the method takes an object, or nothing.
    objects.iter().try_for_each(|object| unsafe { ffi::send(object, selector, (argument,)) })
}
