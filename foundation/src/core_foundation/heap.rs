//! `CFBinaryHeap`, Core Foundation's priority queue.

use super::callbacks::read;
use super::*;
use crate::algorithms::sort::sort;
use crate::tables::functions::{Functions, Item, NO_FUNCTION};
use crate::tables::list::List;

/// No item is less than the one at half its index.
pub struct Heap {
    items: List,
    compare: Function,
    context: *const c_void,
}

class! {
    pub struct __NSCFBinaryHeap: NSObject {
        ivars: Heap = Heap {
            items: List::new(Functions::OPAQUE),
            compare: NO_FUNCTION,
            context: core::ptr::null(),
        },
    }
}

impl Heap {
    fn order(&self, left: Item, right: Item) -> Result<isize> {
        if self.compare.0.is_null() {
            return Ok(left.id().cmp(&right.id()) as isize);
        }
        // SAFETY: a comparator takes two items and the context.
        unsafe { ffi::catching(self.compare.0, (left, right, self.context)) }
    }

    fn is_less(&self, left: usize, right: usize) -> Result<bool> {
        Ok(left < self.items.count()
            && self.order(self.items.at(left)?, self.items.at(right)?)? < 0)
    }

    fn all(&self) -> Vec<Item> {
        self.items.each().flatten().map(|it| it.item).collect()
    }
}

functions! { unsafe extern "C" {
    fn CFBinaryHeapCreate(
        _allocator: Allocator,
        _limit: usize,
        callbacks: *const c_void,
        context: *const *const c_void,
    ) -> Result<Id> {
        // SAFETY: these are a heap's callbacks, and a context's second word is its `info`.
        let (functions, context) = unsafe {
            (
                read(callbacks, false),
                if context.is_null() { core::ptr::null() } else { *context.add(1) },
            )
        };
        created(__NSCFBinaryHeap::with_ivars(Heap {
            items: List::new(functions),
            compare: functions.is_equal,
            context,
        }))
    }

    fn CFBinaryHeapGetCount(heap: &__NSCFBinaryHeap) -> usize {
        heap.ivars().items.count()
    }

    fn CFBinaryHeapGetMinimum(heap: &__NSCFBinaryHeap) -> Item {
        heap.ivars().items.each().flatten().next().map_or(Item::NULL, |it| it.item)
    }

    fn CFBinaryHeapRemoveAllValues(heap: &__NSCFBinaryHeap) -> Result<()> {
        heap.ivars().items.resize(0)
    }

    fn CFBinaryHeapContainsValue(heap: &__NSCFBinaryHeap, wanted: Item) -> Result<bool> {
        let mut orders =
            heap.ivars().all().into_iter().map(|item| heap.ivars().order(wanted, item));
        Ok(orders.find(|order| matches!(order, Ok(0) | Err(_))).transpose()?.is_some())
    }

    fn CFBinaryHeapGetValues(heap: &__NSCFBinaryHeap, buffer: *mut Item) -> Result<()> {
        let mut items = heap.ivars().all();
        sort(&mut items, &mut |left, right| Ok(heap.ivars().order(left, right)? > 0))?;
        // SAFETY: the caller has room for every item.
        unsafe { copy_out(&items, buffer) };
        Ok(())
    }

    fn CFBinaryHeapAddValue(heap: &__NSCFBinaryHeap, item: Item) -> Result<()> {
        let heap = heap.ivars();
        let mut at = heap.items.count();
        heap.items.push(item)?;
        while at > 0 && heap.is_less(at, (at - 1) / 2)? {
            heap.items.swap(at, (at - 1) / 2)?;
            at = (at - 1) / 2;
        }
        Ok(())
    }

    fn CFBinaryHeapRemoveMinimumValue(heap: &__NSCFBinaryHeap) -> Result<()> {
        let heap = heap.ivars();
        let Some(last) = heap.items.count().checked_sub(1) else { return Ok(()) };
        heap.items.swap(0, last)?;
        heap.items.remove(last)?;
        let mut at = 0;
        loop {
            let child = 2 * at + 1 + usize::from(heap.is_less(2 * at + 2, 2 * at + 1)?);
            if !heap.is_less(child, at)? {
                return Ok(());
            }
            heap.items.swap(at, child)?;
            at = child;
        }
    }
} }
