//! `NSPointerArray`.
#![allow(unsafe_code)]

use core::cell::OnceCell;

use super::functions::{Functions, Pointer};
use super::list::List;
use super::pointer_functions::{NSPointerFunctions, STRONG, WEAK, boxed, from_options, objects};
use crate::collections::array::array;
use crate::collections::enumerator::{EnumerationState, Loop};
use crate::define::*;

class! {
    pub struct NSPointerArray: NSObject {
        ivars: OnceCell<List> = OnceCell::new(),
        protocols: [NS_COPYING, NS_FAST_ENUMERATION],
        include: [METHODS],
    }
}

methods! { const METHODS for NSPointerArray {
    "initWithOptions:" / "pointerArrayWithOptions:" =>
    init with_options(&self, options: usize) -> Result<()> {
        self.start(from_options(options)?)
    }

    "initWithPointerFunctions:" / "pointerArrayWithPointerFunctions:" =>
    init with_functions(&self, functions: &NSPointerFunctions) -> Result<()> {
        self.start(functions.ivars().get())
    }

    "strongObjectsPointerArray" => fn strong(_class) -> Result<Owned> {
        holding(List::new(from_options(STRONG)?))
    }

    "weakObjectsPointerArray" => fn weak(_class) -> Result<Owned> {
        holding(List::new(from_options(WEAK)?))
    }

    "copyWithZone:" => fn copy(&self, _zone: Zone) -> Result<Owned> { holding(self.list().copy()?) }
    "pointerFunctions" => fn functions(&self) -> Result<Owned> { boxed(&self.list().functions) }
    "count" => fn count(&self) -> usize { self.list().count() }
    "setCount:" => fn set_count(&self, count: usize) -> Result<()> { self.list().resize(count) }
    "compact" => fn compact(&self) { self.list().compact() }

    "pointerAtIndex:" => fn at(&self, index: usize) -> Result<Pointer> {
        self.list().at(index).map(Pointer)
    }

    "addPointer:" => fn add(&self, pointer: Pointer) -> Result<()> { self.list().push(pointer.0) }

    "removePointerAtIndex:" => fn remove(&self, index: usize) -> Result<()> {
        self.list().remove(index)
    }

    "insertPointer:atIndex:" => fn insert(&self, pointer: Pointer, index: usize) -> Result<()> {
        self.list().insert(index, pointer.0)
    }

    "replacePointerAtIndex:withPointer:" =>
    fn replace(&self, index: usize, pointer: Pointer) -> Result<()> {
        self.list().replace(index, pointer.0)
    }

    "allObjects" => fn all(&self) -> Result<Owned> {
        let list = self.list();
        let objects =
            list.each().flatten().filter_map(|it| list.functions.object(it.item).transpose());
        array(objects.collect::<Result<_>>()?)
    }

    "countByEnumeratingWithState:objects:count:" =>
    fn fast_enumerate(
        &self,
        state: &mut EnumerationState,
        buffer: *mut Id,
        capacity: usize,
    ) -> Result<usize> {
        // SAFETY: the arguments are a `for in` loop's.
        self.list().fill(unsafe { Loop::new(state, buffer, capacity) })
    }
} }

impl NSPointerArray {
    fn start(&self, functions: Functions) -> Result<()> {
        self.ivars().set(List::new(functions)).map_err(|_| invalid("it is initialised already"))
    }

    fn list(&self) -> &List {
        self.ivars().get_or_init(|| List::new(objects()))
    }
}

fn holding(list: List) -> Result<Owned> {
    NSPointerArray::with_ivars(list.into()).map(Strong::into_object)
}
