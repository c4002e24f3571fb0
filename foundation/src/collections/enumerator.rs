//! `NSEnumerator`, and the collections' side of `for in`.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use core::cell::Cell;

use super::array::array;
use crate::define::*;

/// `NSFastEnumerationState`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct EnumerationState {
    next: usize,
    items: *mut Id,
    mutations: *const usize,
    extra: [usize; 5],
}

plain_data! { unsafe EnumerationState = "{?=Q^@^Q[5Q]}" }

class! {
    pub abstract struct NSEnumerator: NSObject {
        protocols: [NS_FAST_ENUMERATION],
        include: [METHODS],
    }
}

methods! { const METHODS for NSEnumerator {
    "nextObject" => pub fn next(&self) -> Result<Owned> { Err(is_abstract()) }
    "allObjects" => fn all(&self) -> Result<Owned> { array(drain(Some(self))?) }

    // One at a time, so that a loop which breaks leaves the rest.
    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: *mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the arguments are a `for in` loop's, and `nextObject` returns an object.
        unsafe {
            let next: Id = send!(self, "nextObject")?;
            let end = (*state).next + usize::from(!next.is_null());
            fill(state, buffer, capacity, None, end, |_| Ok(next))
        }
    }
} }

/// Gives the object at a step, or nil after the last.
type Source = Box<dyn Fn(usize) -> Result<Id>>;

class! {
    pub struct __NSEnumerator: NSEnumerator {
        ivars: Option<(Source, Cell<usize>)> = None,
        include: [STEPPING],
    }
}

methods! { const STEPPING for __NSEnumerator {
    "nextObject" => fn next(&self) -> Result<Id> {
        self.ivars().as_ref().map_or(Ok(NIL), |(source, step)| source(step.replace(step.get() + 1)))
    }
} }

/// An enumerator that keeps the collection alive, and raises if its count of mutations changes.
pub fn over(
    collection: &Object,
    mutation_count: impl Fn(&Object) -> usize + 'static,
    object_at: impl Fn(&Object, usize) -> Result<Id> + 'static,
) -> Result<Owned> {
    let (collection, expected) = (collection.retain(), mutation_count(collection));
    let source = move |step| {
        if mutation_count(&collection) == expected {
            object_at(&collection, step)
        } else {
            Err(mutated(&collection))
        }
    };
    __NSEnumerator::with_ivars(Some((Box::new(source), Cell::new(0)))).map(Strong::into_object)
}

/// All that an enumerator has left.
pub fn drain(enumerator: Any) -> Result<Vec<Owned>> {
    core::iter::from_fn(|| enumerator?.treat_as::<NSEnumerator>().next().transpose()).collect()
}

/// Gives a loop its next batch of a collection's `count` objects, and returns the batch's size.
///
/// # Safety
/// The first three arguments are those of `countByEnumeratingWithState:objects:count:`.
#[inline]
pub unsafe fn fill(
    state: *mut EnumerationState,
    buffer: *mut Id,
    capacity: usize,
    mutations: Option<&Cell<usize>>,
    count: usize,
    object_at: impl Fn(usize) -> Result<Id>,
) -> Result<usize> {
    static NEVER: usize = 0;
    // SAFETY: the loop's state is the loop's own, and nothing else refers to it.
    let state = unsafe { &mut *state };
    let size = count.saturating_sub(state.next).min(capacity);
    for offset in 0..size {
        // SAFETY: the buffer holds `capacity` objects.
        unsafe { buffer.add(offset).write(object_at(state.next + offset)?) };
    }
    (state.next, state.items) = (state.next + size, buffer);
    state.mutations = mutations.map_or(&NEVER, |counter| counter.as_ptr());
    Ok(size)
}

/// As [`fill`], for a program's own dictionary or set. Its objects are listed once, in the pool.
///
/// # Safety
/// As for [`fill`].
pub unsafe fn fill_from_list(
    state: *mut EnumerationState,
    buffer: *mut Id,
    capacity: usize,
    list: impl FnOnce() -> Result<Vec<Owned>>,
) -> Result<usize> {
    // SAFETY: the arguments are a loop's, and it runs inside the pool that keeps the list.
    unsafe {
        if (*state).next == 0 {
            (*state).extra[0] = ffi::autorelease(array(list()?)?) as usize;
        }
        let listed = &*((*state).extra[0] as Id);
        fill(state, buffer, capacity, None, super::array::count(listed)?, |index| {
            super::array::peek(listed, index)
        })
    }
}
