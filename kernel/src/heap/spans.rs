//! Spans: runs cut into small blocks of one size. Blocks come and go in chains.
//!
//! Invariant: a span is listed under its size exactly when it has a block to give, and a span with
//! no block out is a free run again.
#![allow(unsafe_code)]

use core::cell::Cell;
use core::ptr::{self, null_mut};

use intrusive_collections::{LinkedList, LinkedListLink, UnsafeRef, intrusive_adapter};

use super::map::{self, GRAIN, MAX_SMALL, SPAN_SIZE};
use super::runs::Runs;
use crate::arch::layout::HEAP;

/// A free block, which holds the address of the next.
pub struct Block {
    pub next: *mut Block,
}

/// Free blocks of one size, linked up to a null.
pub struct Chain {
    pub head: *mut Block,
    pub length: usize,
}

struct Span {
    link: LinkedListLink,
    /// The blocks that have come back. `last` means something only while there are some.
    first: Cell<*mut Block>,
    last: Cell<*mut Block>,
    returned: Cell<u32>,
    /// How many blocks, from the start of the span, have ever been out.
    cut: Cell<u32>,
}

intrusive_adapter!(Available = UnsafeRef<Span>: Span { link => LinkedListLink });

pub struct Spans {
    /// A record for each place where a span could be, counting down from the heap's end.
    records: *mut Span,
    available: [LinkedList<Available>; MAX_SMALL / GRAIN + 1],
}

impl Spans {
    pub const fn new() -> Self {
        Self { records: null_mut(), available: [const { LinkedList::new(Available::NEW) }; _] }
    }

    /// The bytes of records that a heap of `size` bytes needs.
    pub fn records_size(size: usize) -> usize {
        size / SPAN_SIZE * size_of::<Span>()
    }

    /// # Safety
    /// `records` is aligned, and the address of [`records_size`](Self::records_size) spare bytes.
    pub unsafe fn init(&mut self, records: usize) {
        self.records = records as *mut Span;
    }

    fn record(&self, address: usize) -> *mut Span {
        self.records.wrapping_add((HEAP.end - 1 - address) / SPAN_SIZE)
    }

    fn start(&self, span: *const Span) -> usize {
        HEAP.end - ((span.addr() - self.records.addr()) / size_of::<Span>() + 1) * SPAN_SIZE
    }

    /// Up to `most` blocks of `size` bytes, and none only if memory has run out.
    pub fn take(&mut self, runs: &mut Runs, size: usize, most: usize) -> Chain {
        assert!(size.is_multiple_of(GRAIN));
        let mut chain = Chain { head: null_mut(), length: 0 };
        while chain.length < most {
            let span = match self.available[size / GRAIN].front().get().map(ptr::from_ref) {
                Some(span) => span,
                None if chain.length == 0 && self.add_span(runs, size).is_some() => continue,
                None => break,
            };
            let (start, wanted) = (self.start(span), most - chain.length);
            // SAFETY: a listed span's record is set up, and its spare blocks are the heap's.
            let is_spent = unsafe { (*span).lend(start, size, wanted, &mut chain) };
            if is_spent {
                self.available[size / GRAIN].pop_front();
            }
        }
        chain
    }

    /// Takes back a chain of blocks of `size` bytes.
    ///
    /// # Safety
    /// Each came from [`take`](Self::take) with this size, and is not used again.
    pub unsafe fn give(&mut self, runs: &mut Runs, size: usize, mut next: *mut Block) {
        while !next.is_null() {
            // Neighbours in the chain are often in one span, and then go back together.
            let (first, mut last, mut count) = (next, next, 1);
            // SAFETY: the caller hands over the whole chain. A block that is out has a span.
            let span = unsafe {
                next = (*last).next;
                while next.addr() ^ first.addr() < SPAN_SIZE {
                    (last, next, count) = (next, (*next).next, count + 1);
                }
                let span = &*self.record(first.addr());
                (*last).next = span.first.replace(first);
                span
            };
            if span.returned.replace(span.returned.get() + count) == 0 {
                span.last.set(last);
            }
            if span.returned.get() >= span.cut.get() {
                // SAFETY: all its blocks are back.
                unsafe { self.remove_span(runs, size, span) };
            } else if !span.link.is_linked() {
                // SAFETY: records never move.
                self.available[size / GRAIN].push_front(unsafe { UnsafeRef::from_raw(span) });
            }
        }
    }

    fn add_span(&mut self, runs: &mut Runs, size: usize) -> Option<()> {
        assert!(size <= MAX_SMALL && size.is_multiple_of(GRAIN));
        let start = runs.take(SPAN_SIZE, SPAN_SIZE)?;
        let record = self.record(start);
        // SAFETY: the run is ours, and so is the record for its place.
        unsafe {
            map::set_small_size(start, size);
            record.write(Span {
                link: LinkedListLink::new(),
                first: Cell::new(null_mut()),
                last: Cell::new(null_mut()),
                returned: Cell::new(0),
                cut: Cell::new(0),
            });
            self.available[size / GRAIN].push_front(UnsafeRef::from_raw(record));
        }
        Some(())
    }

    /// # Safety
    /// None of the span's blocks is out.
    #[cold]
    unsafe fn remove_span(&mut self, runs: &mut Runs, size: usize, span: &Span) {
        let start = self.start(span);
        // SAFETY: a linked span is in its size's list, and the caller says that the run is unused.
        unsafe {
            if span.link.is_linked() {
                self.available[size / GRAIN].cursor_mut_from_ptr(span).remove();
            }
            map::set_small_size(start, 0);
            runs.give(start..start + SPAN_SIZE);
        }
    }
}

impl Span {
    /// Moves between one and `wanted` blocks to `chain`, and says whether that was the last.
    ///
    /// # Safety
    /// The span starts at `start`, holds blocks of `size` bytes, and has one to give.
    unsafe fn lend(&self, start: usize, size: usize, wanted: usize, chain: &mut Chain) -> bool {
        let (returned, cut) = (self.returned.get() as usize, self.cut.get() as usize);
        let capacity = SPAN_SIZE / size;
        let count = wanted.min(if returned > 0 { returned } else { capacity - cut });
        // SAFETY: returned blocks, and those not yet cut, are the heap's to read and write.
        unsafe {
            let (first, mut last);
            if returned == 0 {
                first = (start + cut * size) as *mut Block;
                last = link_in_order(first, size, count);
                self.cut.set((cut + count) as u32);
            } else {
                (first, last) = (self.first.get(), self.last.get());
                if count < returned {
                    last = (1..count).fold(first, |block, _| (*block).next);
                }
                self.first.set((*last).next);
                self.returned.set((returned - count) as u32);
            }
            (*last).next = core::mem::replace(&mut chain.head, first);
        }
        chain.length += count;
        self.returned.get() == 0 && self.cut.get() as usize == capacity
    }
}

/// Links `count` adjacent blocks, and returns the last, whose own link is left to the caller.
///
/// # Safety
/// They are free, and `count` is not 0.
unsafe fn link_in_order(mut block: *mut Block, size: usize, count: usize) -> *mut Block {
    for _ in 1..count {
        // SAFETY: both blocks are among the caller's.
        unsafe {
            (*block).next = block.byte_add(size);
            block = block.byte_add(size);
        }
    }
    block
}
