//! Sorting arrays. The elements are sorted apart from the array, so a comparison may do anything.
#![allow(unsafe_code)]

use super::array::{NSArray, array, elements};
use super::mutable_array::{NSMutableArray, replace_all};
use crate::algorithms::sort::sort;
use crate::define::*;

pub type Comparator = Block<(Id, Id), isize>;

/// Something that returns an `NSComparisonResult`.
pub trait Order: Fn(&Object, &Object) -> Result<isize> {}
impl<F: Fn(&Object, &Object) -> Result<isize>> Order for F {}

pub fn by_selector(selector: Sel) -> impl Order {
    // SAFETY: the sender vouches that it names a comparison.
    move |first: &Object, second: &Object| unsafe { ffi::send(first, selector, (second,)) }
}

pub fn by_block(block: &Comparator) -> impl Order {
    move |first: &Object, second: &Object| block.call((first.as_ptr(), second.as_ptr()))
}

/// # Safety
/// The function compares two objects, given this context.
unsafe fn by_function(function: Function, context: *mut c_void) -> impl Order {
    // SAFETY: those are the arguments that it takes.
    move |first: &Object, second: &Object| unsafe {
        ffi::catching(function.0, (first, second, context))
    }
}

/// The objects in order. If a comparison throws, each is released once.
pub fn sorted(objects: Vec<Owned>, order: impl Order) -> Result<Vec<Owned>> {
    let mut borrowed: Vec<&Object> = objects.iter().map(|object| &**object).collect();
    sort(&mut borrowed, &mut |first, second| Ok(order(first, second)? > 0))?;
    Ok(borrowed.into_iter().map(Object::retain).collect())
}

pub fn sorted_copy(this: &Object, order: impl Order) -> Result<Owned> {
    array(sorted(elements(this)?, order)?)
}

pub fn sort_in_place(this: &Object, order: impl Order) -> Result<()> {
    let in_order = sorted(elements(this)?, order)?;
    replace_all(this, in_order.len(), in_order)
}

methods! { pub const SORTED for NSArray {
    "sortedArrayUsingSelector:" => fn selector(&self, it: Sel) -> Result<Owned> {
        sorted_copy(self, by_selector(it))
    }

    "sortedArrayUsingComparator:" => fn block(&self, it: &Comparator) -> Result<Owned> {
        sorted_copy(self, by_block(it))
    }

    "sortedArrayWithOptions:usingComparator:" =>
    fn options(&self, _options: usize, it: &Comparator) -> Result<Owned> {
        sorted_copy(self, by_block(it))
    }

    "sortedArrayUsingFunction:context:" =>
    fn function(&self, it: Function, context: *mut c_void) -> Result<Owned> {
        // SAFETY: the header declares the function so.
        sorted_copy(self, unsafe { by_function(it, context) })
    }
} }

methods! { pub const SORTING for NSMutableArray {
    "sortUsingSelector:" => fn selector(&self, it: Sel) -> Result<()> {
        sort_in_place(self, by_selector(it))
    }

    "sortUsingComparator:" => fn block(&self, it: &Comparator) -> Result<()> {
        sort_in_place(self, by_block(it))
    }

    "sortWithOptions:usingComparator:" =>
    fn options(&self, _options: usize, it: &Comparator) -> Result<()> {
        sort_in_place(self, by_block(it))
    }

    "sortUsingFunction:context:" =>
    fn function(&self, it: Function, context: *mut c_void) -> Result<()> {
        // SAFETY: the header declares the function so.
        sort_in_place(self, unsafe { by_function(it, context) })
    }
} }
