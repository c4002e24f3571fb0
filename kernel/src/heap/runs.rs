//! Runs of whole units, for spans, large blocks and stacks.
//!
//! They come from the reserve, a `linked_list_allocator` heap, which takes time in proportion to
//! its holes. So a freed run goes back only if it joins a hole or makes a big one. Other runs wait
//! in bins by size, and merge with their neighbours in constant time.
//!
//! Invariant: no binned run touches another, or a hole in the reserve.
#![allow(unsafe_code)]

use core::alloc::Layout;
use core::ops::Range;
use core::ptr::NonNull;

use intrusive_collections::{LinkedList, LinkedListLink, UnsafeRef, intrusive_adapter};

use super::map::{self, Tag, UNIT};

/// One bin for each size below 1 MiB.
const BINS: usize = 1024;
const WORD: usize = u64::BITS as usize;

/// What a binned run starts with.
struct FreeRun {
    link: LinkedListLink,
}

intrusive_adapter!(Bin = UnsafeRef<FreeRun>: FreeRun { link => LinkedListLink });

pub struct Runs {
    reserve: linked_list_allocator::Heap,
    bins: [LinkedList<Bin>; BINS],
    /// One bit for each bin that is not empty.
    occupied: [u64; BINS / WORD],
}

impl Runs {
    pub const fn new() -> Self {
        Self {
            reserve: linked_list_allocator::Heap::empty(),
            bins: [const { LinkedList::new(Bin::NEW) }; _],
            occupied: [0; _],
        }
    }

    /// # Safety
    /// Boot calls it once, with the memory that `map` describes.
    pub unsafe fn init(&mut self, memory: Range<usize>) {
        // SAFETY: the memory is mapped, and has no other user.
        unsafe { self.reserve.init(memory.start as *mut u8, memory.len()) };
    }

    /// A run of `size` bytes. `size` and `alignment` are multiples of a unit, no bigger than a heap.
    pub fn take(&mut self, size: usize, alignment: usize) -> Option<usize> {
        assert!(size.min(alignment) > 0 && (size | alignment).is_multiple_of(UNIT));
        let found = self
            .take_binned(size, alignment, 1)
            // Padding goes to the bins this way, where the reserve would make a hole of it.
            .or_else(|| self.take_reserved(size + alignment - UNIT, UNIT))
            .or_else(|| self.take_reserved(size, alignment))
            .or_else(|| self.take_binned(size, alignment, usize::MAX))?;
        let start = found.start.next_multiple_of(alignment);
        // SAFETY: all of `found` is ours, and the spare pieces are used no more.
        unsafe {
            tag_ends(&(start..start + size), Tag::Used);
            for spare in [found.start..start, start + size..found.end] {
                if !spare.is_empty() {
                    self.give(spare);
                }
            }
        }
        Some(start)
    }

    /// Frees a run.
    ///
    /// # Safety
    /// It came from [`take`](Self::take), and is not used again.
    pub unsafe fn give(&mut self, mut run: Range<usize>) {
        // SAFETY: the run is ours, so the units on each side of it are ends of other runs, or in
        // the reserve, and their tags say which.
        unsafe {
            tag_ends(&run, Tag::Nothing);
            let (before, after) = (map::tag(run.start - UNIT), map::tag(run.end));
            if let Tag::Free(size) = before {
                run.start -= size;
                self.unbin(run.start..run.start + size);
            }
            if let Tag::Free(size) = after {
                self.unbin(run.end..run.end + size);
                run.end += size;
            }
            if before == Tag::Nothing || after == Tag::Nothing || run.len() >= BINS * UNIT {
                let layout = Layout::from_size_align_unchecked(run.len(), UNIT);
                self.reserve.deallocate(NonNull::new_unchecked(run.start as *mut u8), layout);
            } else {
                self.bin(run);
            }
        }
    }

    fn take_reserved(&mut self, size: usize, alignment: usize) -> Option<Range<usize>> {
        let layout = Layout::from_size_align(size, alignment).ok()?;
        let start = self.reserve.allocate_first_fit(layout).ok()?.as_ptr().expose_provenance();
        Some(start..start + size)
    }

    /// The smallest run that fits, among the first `depth` in each bin.
    fn take_binned(&mut self, size: usize, alignment: usize, depth: usize) -> Option<Range<usize>> {
        let mut bin = self.first_occupied(size / UNIT)?;
        loop {
            let runs = self.bins[bin].iter().take(depth).map(|run| (&raw const *run).addr());
            let fits = |run: &Range<usize>| run.start.next_multiple_of(alignment) + size <= run.end;
            if let Some(run) = runs.map(|start| start..start + bin * UNIT).find(fits) {
                // SAFETY: it was just found in its bin.
                unsafe { self.unbin(run.clone()) };
                return Some(run);
            }
            bin = self.first_occupied(bin + 1)?;
        }
    }

    fn first_occupied(&self, from: usize) -> Option<usize> {
        let mut mask = u64::MAX << (from % WORD);
        (from / WORD..self.occupied.len()).find_map(|index| {
            let bits = self.occupied[index] & core::mem::replace(&mut mask, u64::MAX);
            (bits != 0).then(|| index * WORD + bits.trailing_zeros() as usize)
        })
    }

    /// # Safety
    /// The run is free, and in no bin.
    unsafe fn bin(&mut self, run: Range<usize>) {
        let (bin, header) = (run.len() / UNIT, run.start as *mut FreeRun);
        // SAFETY: a free run's memory is the heap's to write.
        unsafe {
            tag_ends(&run, Tag::Free(run.len()));
            header.write(FreeRun { link: LinkedListLink::new() });
            self.bins[bin].push_front(UnsafeRef::from_raw(header));
        }
        self.occupied[bin / WORD] |= 1 << (bin % WORD);
    }

    /// # Safety
    /// The run is in its bin.
    unsafe fn unbin(&mut self, run: Range<usize>) {
        let bin = run.len() / UNIT;
        // SAFETY: a binned run is the heap's own, and starts with its link in the bin for its size.
        unsafe {
            tag_ends(&run, Tag::Nothing);
            self.bins[bin].cursor_mut_from_ptr(run.start as *const FreeRun).remove();
        }
        if self.bins[bin].is_empty() {
            self.occupied[bin / WORD] &= !(1 << (bin % WORD));
        }
    }
}

/// # Safety
/// The caller owns the run.
unsafe fn tag_ends(run: &Range<usize>, tag: Tag) {
    // SAFETY: a run is whole units of the heap, so both ends have tags, which are its owner's.
    unsafe {
        map::set_tag(run.start, tag);
        map::set_tag(run.end - UNIT, tag);
    }
}
