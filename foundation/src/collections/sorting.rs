//! Sorting arrays. The elements are sorted apart from the array, so a comparison may do anything.
#![allow(unsafe_code)]

use core::mem::ManuallyDrop;

use super::array::{NSArray, array, elements};
use super::mutable_array::{NSMutableArray, reorder};
use crate::algorithms::bytes;
use crate::algorithms::sort::sort;
use crate::algorithms::text::Text;
use crate::define::*;
use crate::text::concrete::fixed_text;
use crate::text::heap::__NSCFString;
use crate::text::literal::__NSCFConstantString;
use crate::text::searching::COMPARING;
use crate::text::tagged::{NSTaggedPointerString, Short};
use crate::values::number::{__NSCFNumber, OWN_NUMBERS, small_integer};

pub type Comparator = Block<(Id, Id), isize>;

/// Something that returns an `NSComparisonResult`.
pub trait Order: Fn(&Object, &Object) -> Result<isize> {}
impl<F: Fn(&Object, &Object) -> Result<isize>> Order for F {}

/// # Safety
/// The method of that name takes an object, and returns an `NSComparisonResult`.
pub unsafe fn by_selector(selector: Sel) -> impl Order {
    // SAFETY: those are the method's types.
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
    // SAFETY: the sort only reorders, so each count that `objects` forgets is taken over once.
    let in_order = borrowed.into_iter().filter_map(|it| unsafe { Owned::from_raw(it) }).collect();
    objects.into_iter().for_each(|object| _ = ManuallyDrop::new(object));
    Ok(in_order)
}

/// # Safety
/// As for [`by_selector`].
unsafe fn sorted_by_selector(objects: Vec<Owned>, selector: Sel) -> Result<Vec<Owned>> {
    // SAFETY: this function asks the same of the selector.
    let order = unsafe { by_selector(selector) };
    match (selector == sel!("compare:")).then(|| leading_keys(&objects)).flatten() {
        Some(keys) => sorted_by_keys(keys, objects, order),
        None => sorted(objects, order),
    }
}

/// For each object, a number that orders as `compare:` does wherever two differ. All must be small
/// integers, or ASCII strings, and that method must still be ours.
pub fn leading_keys(objects: &[Owned]) -> Option<Vec<(u64, usize)>> {
    let of_integer = |object: &Object| small_integer(object).map(|it| it as u64 ^ 1 << 63);
    let of_string = |object: &Object| match fixed_text(object, &mut Short::default())? {
        Text::Ascii(ascii) => Some(bytes::prefix(ascii)),
        Text::Wide(_) => None,
    };
    let are_integers = of_integer(objects.first()?).is_some();
    let is_ours = match are_integers {
        true => unchanged!(OWN_NUMBERS["compare:"] in __NSCFNumber),
        false => {
            unchanged!(COMPARING["compare:"] in NSTaggedPointerString, __NSCFString, __NSCFConstantString)
        }
    };
    let mut keys = Vec::with_capacity(is_ours.then_some(objects.len())?);
    for (index, object) in objects.iter().enumerate() {
        keys.push((if are_integers { of_integer(object) } else { of_string(object) }?, index));
    }
    Some(keys)
}

/// Only objects with the same key are compared.
fn sorted_by_keys(
    mut keys: Vec<(u64, usize)>,
    objects: Vec<Owned>,
    order: impl Order,
) -> Result<Vec<Owned>> {
    keys.sort_by_key(|&(key, _)| key);
    for ties in keys.chunk_by_mut(|one, next| one.0 == next.0).filter(|ties| ties.len() > 1) {
        sort(ties, &mut |first, second| Ok(order(&objects[first.1], &objects[second.1])? > 0))?;
    }
    let mut objects: Vec<_> = objects.into_iter().map(Some).collect();
    Ok(keys.into_iter().filter_map(|(_, index)| objects[index].take()).collect())
}

pub fn sorted_copy(this: &Object, order: impl Order) -> Result<Owned> {
    array(sorted(elements(this)?, order)?)
}

pub fn sort_in_place(this: &NSMutableArray, order: impl Order) -> Result<()> {
    reorder(this, |all| sorted(all, order))
}

methods! { pub const SORTED for NSArray {
    "sortedArrayUsingSelector:" => fn selector(&self, comparison: Sel) -> Result<Owned> {
        // SAFETY: the header says that it names a comparison.
        array(unsafe { sorted_by_selector(elements(self)?, comparison) }?)
    }

    "sortedArrayUsingComparator:" => fn block(&self, comparator: &Comparator) -> Result<Owned> {
        sorted_copy(self, by_block(comparator))
    }

    "sortedArrayWithOptions:usingComparator:" =>
    fn options(&self, _options: usize, comparator: &Comparator) -> Result<Owned> {
        sorted_copy(self, by_block(comparator))
    }

    "sortedArrayUsingFunction:context:" =>
    fn function(&self, function: Function, context: *mut c_void) -> Result<Owned> {
        // SAFETY: the header declares the function so.
        sorted_copy(self, unsafe { by_function(function, context) })
    }
} }

methods! { pub const SORTING for NSMutableArray {
    "sortUsingSelector:" => fn selector(&self, comparison: Sel) -> Result<()> {
        // SAFETY: the header says that it names a comparison.
        reorder(self, |all| unsafe { sorted_by_selector(all, comparison) })
    }

    "sortUsingComparator:" => fn block(&self, comparator: &Comparator) -> Result<()> {
        sort_in_place(self, by_block(comparator))
    }

    "sortWithOptions:usingComparator:" =>
    fn options(&self, _options: usize, comparator: &Comparator) -> Result<()> {
        sort_in_place(self, by_block(comparator))
    }

    "sortUsingFunction:context:" =>
    fn function(&self, function: Function, context: *mut c_void) -> Result<()> {
        // SAFETY: the header declares the function so.
        sort_in_place(self, unsafe { by_function(function, context) })
    }
} }
