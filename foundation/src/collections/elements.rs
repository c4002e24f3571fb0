//! The contents of an array: a ring, so that it is as quick a queue as it is a stack.
//!
//! Each function here borrows the ring only while it runs none of the program's code. It retains
//! and releases nothing meanwhile, and what it removes, it returns.
#![allow(unsafe_code)]

use alloc::collections::VecDeque;
use core::cell::Cell;

use super::equality::at_a_glance;
use crate::define::*;

#[derive(Default)]
pub struct Elements(Unguarded<VecDeque<Owned>>);

impl From<Vec<Owned>> for Elements {
    #[inline]
    fn from(objects: Vec<Owned>) -> Self {
        Self(Unguarded::new(objects.into()))
    }
}

impl Elements {
    #[inline(always)]
    pub fn len(&self) -> usize {
        // SAFETY: the borrow ends here, and no function of this module calls another inside one.
        unsafe { self.0.get() }.len()
    }

    pub fn mutations(&self) -> &Cell<usize> {
        self.0.mutations()
    }

    /// An element, which is good until the array next changes.
    #[inline(always)]
    pub fn peek(&self, index: usize) -> Result<Id> {
        // SAFETY: only the address outlives the borrow.
        let found = unsafe { self.0.get() }.get(index).map(|element| element.as_ptr());
        found.ok_or_else(|| no_element(index, self.len()))
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> Result<Owned> {
        // SAFETY: the array has a count of it, and nothing has run since it was read.
        self.peek(index).map(|element| unsafe { &*element }.retain())
    }

    /// Whether an object says that it is equal to an element.
    #[inline(always)]
    pub fn equals_at(&self, index: usize, object: &Object) -> Result<bool> {
        // SAFETY: the array has a count of it, and a glance runs none of the program's code.
        let glance = at_a_glance(object, unsafe { &*self.peek(index)? });
        glance.map_or_else(|| object.is_equal(Some(&*self.get(index)?)), Ok)
    }

    /// The address and count of the elements that lie side by side from `index` on.
    #[inline]
    pub fn run_from(&self, index: usize) -> (*const Id, usize) {
        // SAFETY: only the address outlives the borrow.
        let (front, back) = unsafe { self.0.get() }.as_slices();
        let run = match index.checked_sub(front.len()) {
            None => &front[index..],
            Some(index) => back.get(index..).unwrap_or_default(),
        };
        (run.as_ptr().cast(), run.len())
    }

    /// Appends, unless that needs more room.
    #[inline(always)]
    pub fn try_push(&self, object: Owned) -> Result<(), Owned> {
        // SAFETY: moving an object runs no code.
        let all = unsafe { self.0.get_mut() };
        if all.len() == all.capacity() {
            return Err(object);
        }
        all.push_back(object);
        Ok(())
    }

    #[inline(never)]
    pub fn insert(&self, index: usize, object: Owned) -> Result<()> {
        if index > self.len() {
            return Err(no_element(index, self.len()));
        }
        self.reserve(1)?;
        // SAFETY: moving objects runs no code.
        unsafe { self.0.get_mut() }.insert(index, object);
        Ok(())
    }

    /// Near the end of memory, there may be room for what is asked and not for double.
    #[inline(always)]
    fn reserve(&self, more: usize) -> Result<()> {
        // SAFETY: the allocator runs none of the program's code, and the borrow ends before the error.
        let all = unsafe { self.0.get_mut() };
        let ample = more.max(8usize.saturating_sub(all.len()));
        let reserved = all.try_reserve(ample).or_else(|_| all.try_reserve_exact(more));
        reserved.map_err(|_| too_large(self.len() + more))
    }

    #[inline(always)]
    pub fn remove(&self, index: usize) -> Result<Owned> {
        let count = self.len();
        if index >= count {
            return Err(no_element(index, count));
        }
        // SAFETY: moving objects runs no code.
        let all = unsafe { self.0.get_mut() };
        let removed = match index {
            0 => all.pop_front(),
            _ if index == count - 1 => all.pop_back(),
            _ => all.remove(index),
        };
        Ok(removed.expect("the index is in bounds"))
    }

    #[inline(always)]
    pub fn replace(&self, index: usize, object: Owned) -> Result<Owned> {
        self.peek(index)?;
        // SAFETY: moving objects runs no code.
        Ok(core::mem::replace(&mut unsafe { self.0.get_mut() }[index], object))
    }

    pub fn swap(&self, first: usize, second: usize) -> Result<()> {
        self.peek(first.max(second))?;
        // SAFETY: moving objects runs no code.
        unsafe { self.0.get_mut() }.swap(first, second);
        Ok(())
    }

    /// Replaces a range, and moves no more than the shorter side of what is left.
    pub fn splice(&self, range: Range<usize>, mut new: Vec<Owned>) -> Result<Vec<Owned>> {
        let range = NSRange::from(range).within(self.len())?;
        if new.len() > range.len() {
            self.reserve(new.len() - range.len())?;
        }
        // SAFETY: moving objects runs no code.
        let all = unsafe { self.0.get_mut() };
        if range.len() == all.len() {
            return Ok(core::mem::replace(all, new.into()).into());
        } else if range.len() == new.len() {
            all.range_mut(range).zip(&mut new).for_each(|(old, new)| core::mem::swap(old, new));
            return Ok(new);
        }
        let (start, removed) = (range.start, all.drain(range).collect());
        if start == all.len() || new.is_empty() {
            all.extend(new);
        } else {
            // The place is turned to the ring's ends, and back.
            let count = new.len();
            all.rotate_left(start);
            all.extend(new);
            all.rotate_right(start + count);
        }
        Ok(removed)
    }

    /// Removes the elements in these ranges, which are in order, and moves the rest up once.
    pub fn remove_ranges(&self, ranges: &[Range<usize>]) -> Result<Vec<Owned>> {
        let (Some(first), Some(last)) = (ranges.first(), ranges.last()) else {
            return Ok(Vec::new());
        };
        self.peek(last.end - 1)?;
        let mut kept_end = first.start;
        for pair in ranges.windows(2) {
            for index in pair[0].end..pair[1].start {
                self.swap(kept_end, index)?;
                kept_end += 1;
            }
        }
        self.splice(kept_end..last.end, Vec::new())
    }
}
