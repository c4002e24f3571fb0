//! `NSEnumerator`, and the collections' side of `for in`.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use core::cell::Cell;

use super::array::{array, count, peek};
use super::elements::Elements;
use super::hashed::Hashed;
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
        state: &mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: `nextObject` takes nothing and returns an object, which the loop only borrows.
        let next: Id = unsafe { send!(self, "nextObject") }?;
        let end = state.next + usize::from(!next.is_null());
        // SAFETY: the arguments are a `for in` loop's.
        unsafe { Loop::new(state, buffer, capacity) }.fill(None, end, |_| Ok(next))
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

/// An enumerator of a list that was made from a collection.
pub fn listing(collection: &Object, list: Vec<Owned>) -> Result<Owned> {
    over(collection, |_| 0, move |_, step| Ok(list.get(step).map_or(NIL, |it| it.as_ptr())))
}

/// Runs a step for each item, until one stops.
pub fn until_stopped<T>(items: &[T], mut step: impl FnMut(&T, Stop) -> Result<()>) -> Result<()> {
    for item in items {
        if stops(|stop| step(item, stop))? {
            break;
        }
    }
    Ok(())
}

/// A `for in` loop that is asking for its next batch. Each function returns the batch's size.
pub struct Loop<'a> {
    state: &'a mut EnumerationState,
    buffer: *mut Id,
    capacity: usize,
}

impl<'a> Loop<'a> {
    /// # Safety
    /// These are the arguments of `countByEnumeratingWithState:objects:count:`.
    #[inline(always)]
    pub unsafe fn new(state: &'a mut EnumerationState, buffer: *mut Id, capacity: usize) -> Self {
        Self { state, buffer, capacity }
    }

    /// The loop reads the array's own memory. It looks for a change before each element.
    #[inline(always)]
    pub fn lend(self, elements: &Elements) -> usize {
        let (items, size) = elements.run_from(self.state.next);
        (self.state.next, self.state.items) = (self.state.next + size, items.cast_mut());
        self.state.mutations = elements.mutations().as_ptr();
        size
    }

    /// From a collection of `count` objects.
    #[inline]
    pub fn fill(
        self,
        mutations: Option<&Cell<usize>>,
        count: usize,
        object_at: impl Fn(usize) -> Result<Id>,
    ) -> Result<usize> {
        static NEVER: usize = 0;
        let Self { state, buffer, capacity } = self;
        let (first, size) = (state.next, count.saturating_sub(state.next).min(capacity));
        for offset in 0..size {
            // SAFETY: the buffer holds `capacity` objects.
            unsafe { buffer.add(offset).write(object_at(first + offset)?) };
        }
        (state.next, state.items) = (first + size, buffer);
        state.mutations = mutations.map_or(&NEVER, |counter| counter.as_ptr());
        Ok(size)
    }

    /// From `contents`, or else from a list that is made once and kept in the pool.
    #[inline]
    pub fn fill_with_keys<V>(
        self,
        contents: Option<&Hashed<V>>,
        list: impl FnOnce() -> Result<Vec<Owned>>,
    ) -> Result<usize> {
        if let Some(it) = contents {
            return self
                .fill(Some(it.mutations()), it.count(), |position| Ok(it.peek_key(position)));
        } else if self.state.next == 0 {
            self.state.extra[0] = ffi::autorelease(array(list()?)?) as usize;
        }
        // SAFETY: the first batch put the list there, and the loop runs inside the pool that has it.
        let listed = unsafe { &*(self.state.extra[0] as Id) };
        self.fill(None, count(listed)?, |index| peek(listed, index))
    }
}
