//! Arrays.

use super::callbacks::read;
use super::*;
use crate::collections::array::{count, peek};
use crate::collections::mutable_array::NSMutableArray;
use crate::tables::functions::{Functions, Item};
use crate::tables::list::List;
use crate::tables::pointer_functions::objects;

class! {
    pub struct __NSCFArray: NSMutableArray {
        ivars: List = List::new(Functions::OPAQUE),
        include: [PRIMITIVES],
    }
}

methods! { const PRIMITIVES for __NSCFArray {
    "count" => fn count(&self) -> usize { self.ivars().count() }
    "objectAtIndex:" => fn at(&self, index: usize) -> Result<Item> { self.ivars().at(index) }

    "insertObject:atIndex:" => fn insert(&self, item: Item, index: usize) -> Result<()> {
        self.ivars().insert(index, item)
    }

    "removeObjectAtIndex:" => fn remove(&self, index: usize) -> Result<()> {
        self.ivars().remove(index)
    }

    "removeAllObjects" => fn clear(&self) -> Result<()> { self.ivars().resize(0) }

    "replaceObjectAtIndex:withObject:" =>
    fn replace(&self, index: usize, item: Item) -> Result<()> {
        self.ivars().replace(index, item)
    }
} }

fn insert(array: &Object, index: usize, item: Item) -> Result<()> {
    // SAFETY: the caller of each function passes an item that suits the array.
    unsafe { send!(array, "insertObject:atIndex:", item, index) }
}

fn position(array: &Object, range: NSRange, wanted: Item) -> Result<Option<usize>> {
    let functions =
        array.downcast::<__NSCFArray>().map_or_else(objects, |it| *it.ivars().functions);
    for index in range.within(count(array)?)? {
        // SAFETY: it is the array's own item, and these are the array's functions.
        if functions.equal(wanted, unsafe { Item::new(peek(array, index)?) })? {
            return Ok(Some(index));
        }
    }
    Ok(None)
}

functions! { unsafe extern "C" {
    fn CFArrayCreateMutable(
        _allocator: Allocator,
        _limit: usize,
        callbacks: *const c_void,
    ) -> Result<Id> {
        // SAFETY: these are an array's callbacks.
        created(__NSCFArray::with_ivars(List::new(unsafe { read(callbacks, false) })))
    }

    fn CFArrayCreate(
        _allocator: Allocator,
        items: *const Item,
        count: usize,
        callbacks: *const c_void,
    ) -> Result<Id> {
        // SAFETY: the caller counted the items, and these are their callbacks.
        let (list, items) = unsafe { (List::new(read(callbacks, false)), c_array(items, count)) };
        items.iter().try_for_each(|&item| list.push(item))?;
        created(__NSCFArray::with_ivars(list))
    }

    fn CFArrayGetCount(array: &Object) -> Result<usize> {
        count(array)
    }

    fn CFArrayGetValueAtIndex(array: &Object, index: usize) -> Result<Id> {
        peek(array, index)
    }

    fn CFArrayAppendValue(array: &Object, item: Item) -> Result<()> {
        insert(array, count(array)?, item)
    }

    fn CFArrayInsertValueAtIndex(array: &Object, index: usize, item: Item) -> Result<()> {
        insert(array, index, item)
    }

    fn CFArrayRemoveValueAtIndex(array: &NSMutableArray, index: usize) -> Result<()> {
        array.remove_at(index)
    }

    fn CFArrayContainsValue(array: &Object, range: NSRange, item: Item) -> Result<bool> {
        Ok(position(array, range, item)?.is_some())
    }

    fn CFArrayGetFirstIndexOfValue(array: &Object, range: NSRange, item: Item) -> Result<isize> {
        Ok(position(array, range, item)?.map_or(-1, |index| index as isize))
    }

    fn CFArraySetValueAtIndex(array: &Object, index: usize, item: Item) -> Result<()> {
        if index == count(array)? {
            return insert(array, index, item);
        }
        // SAFETY: the caller passes an item that suits the array.
        unsafe { send!(array, "replaceObjectAtIndex:withObject:", index, item) }
    }

    fn CFArrayRemoveAllValues(array: &Object) -> Result<()> {
        // SAFETY: a mutable array has this method, which takes and returns nothing.
        unsafe { send!(array, "removeAllObjects") }
    }

    fn CFArrayApplyFunction(
        array: &Object,
        range: NSRange,
        function: Function,
        context: *mut c_void,
    ) -> Result<()> {
        // SAFETY: an applier takes an item and the context.
        range.within(count(array)?)?.try_for_each(|index| unsafe {
            ffi::catching(function.0, (peek(array, index)?, context))
        })
    }

    fn CFArrayBSearchValues(
        array: &Object,
        range: NSRange,
        wanted: Item,
        compare: Function,
        context: *mut c_void,
    ) -> Result<usize> {
        let mut left = range.within(count(array)?)?;
        while !left.is_empty() {
            let middle = left.start.midpoint(left.end);
            // SAFETY: a comparator takes two items and the context.
            let order: isize =
                unsafe { ffi::catching(compare.0, (peek(array, middle)?, wanted, context)) }?;
            left = if order < 0 { middle + 1..left.end } else { left.start..middle };
        }
        Ok(left.start)
    }
} }
