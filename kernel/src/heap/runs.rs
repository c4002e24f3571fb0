//! Runs of whole units, for spans, large blocks and stacks.
//!
//! A free run waits in a bin for its size, or if it is big in a tree. Tags at both its ends let a
//! neighbour merge with it, or grow into it, in constant time.
//!
//! Invariant: no free run touches another.
#![allow(unsafe_code)]

use core::ops::Range;

use intrusive_collections::{
    Bound, KeyAdapter, LinkedList, LinkedListLink, RBTree, RBTreeLink, UnsafeRef, intrusive_adapter,
};

use super::map::{self, Tag, UNIT};

/// One bin for each size below 1 MiB.
const BINS: usize = 1024;
const WORD: usize = u64::BITS as usize;

/// What a free run starts with.
struct FreeRun {
    size: usize,
    in_bin: LinkedListLink,
    in_tree: RBTreeLink,
}

intrusive_adapter!(Bin = UnsafeRef<FreeRun>: FreeRun { in_bin => LinkedListLink });
intrusive_adapter!(BySize = UnsafeRef<FreeRun>: FreeRun { in_tree => RBTreeLink });

impl KeyAdapter<'_> for BySize {
    type Key = usize;
    fn get_key(&self, run: &FreeRun) -> usize {
        run.size
    }
}

impl FreeRun {
    fn addresses(&self) -> Range<usize> {
        let start = (&raw const *self).addr();
        start..start + self.size
    }
}

pub struct Runs {
    bins: [LinkedList<Bin>; BINS],
    /// One bit for each bin that is not empty.
    occupied: [u64; BINS / WORD],
    big: RBTree<BySize>,
}

impl Runs {
    pub const fn new() -> Self {
        Self {
            bins: [const { LinkedList::new(Bin::NEW) }; _],
            occupied: [0; _],
            big: RBTree::new(BySize::NEW),
        }
    }

    /// A run of `size` bytes. `size` and `alignment` are multiples of a unit, no bigger than a heap.
    ///
    /// Spans and stacks, which are the aligned runs, are cut from the top of a free run. Blocks are
    /// cut from the bottom, and so tend to have room to grow.
    pub fn take(&mut self, size: usize, alignment: usize) -> Option<usize> {
        assert!(size > 0 && size.is_multiple_of(UNIT) && alignment >= UNIT);
        assert!(alignment.is_power_of_two());
        let highest = |run: &Range<usize>| (run.end - size) & !(alignment - 1);
        let fits = |run: &Range<usize>| highest(run) >= run.start;
        let found = self
            .find_binned(size, 1, fits)
            .or_else(|| self.find_big(size + alignment - UNIT, fits))
            .or_else(|| self.find_big(size, fits))
            .or_else(|| self.find_binned(size, usize::MAX, fits))?;
        let start = if alignment == UNIT { found.start } else { highest(&found) };
        // SAFETY: the run was just found among the free ones, and is ours once it is unlisted. Its
        // neighbours are in use.
        unsafe {
            self.unlist(found.clone());
            self.keep_part(found, start..start + size);
        }
        Some(start)
    }

    /// Frees a run.
    ///
    /// # Safety
    /// It is whole units of the heap, which are the caller's and are not used again.
    pub unsafe fn give(&mut self, run: Range<usize>) {
        // SAFETY: the run is ours, and so is all that `absorb` adds to it.
        unsafe {
            let whole = with_free_neighbours(&run);
            self.absorb(run, &whole);
            self.list(whole);
        }
    }

    /// Frees all but the first `size` bytes of a run.
    ///
    /// # Safety
    /// The run is the caller's, and the rest is not used again. `size` is whole units, and not 0.
    pub unsafe fn shorten(&mut self, run: Range<usize>, size: usize) {
        if size < run.len() {
            // SAFETY: both parts are the caller's, and the tags mark off the one that it keeps.
            unsafe {
                tag_ends(&(run.start..run.start + size), Tag::Used);
                self.give(run.start + size..run.end);
            }
        }
    }

    /// Widens a run into its free neighbours, to at least `size` bytes. Its start stays, unless it
    /// must move down and `may_move_to` gives the alignment for that.
    ///
    /// # Safety
    /// The run is the caller's. `size` and the alignment are whole units.
    pub unsafe fn widen(
        &mut self,
        run: Range<usize>,
        size: usize,
        may_move_to: Option<usize>,
    ) -> Option<Range<usize>> {
        // SAFETY: the run is the caller's.
        let mut whole = unsafe { with_free_neighbours(&run) };
        let start = if run.start + size <= whole.end {
            whole.start = run.start;
            run.start
        } else {
            whole.start.next_multiple_of(may_move_to?)
        };
        let wide = start..run.end.max(start + size);
        if wide.end > whole.end {
            return None;
        }
        // SAFETY: `whole` is the run and free neighbours of it. What lies beyond a spare end of it
        // is in use, as no free run touches another.
        unsafe {
            self.absorb(run, &whole);
            self.keep_part(whole, wide.clone());
        }
        Some(wide)
    }

    /// The smallest binned run that fits, among the first `depth` in each bin.
    fn find_binned(
        &self,
        size: usize,
        depth: usize,
        fits: impl Fn(&Range<usize>) -> bool,
    ) -> Option<Range<usize>> {
        let first = self.first_occupied(size / UNIT);
        let mut bins = core::iter::successors(first, |bin| self.first_occupied(bin + 1));
        bins.find_map(|bin| self.bins[bin].iter().take(depth).map(FreeRun::addresses).find(&fits))
    }

    /// The smallest big run of at least `size` bytes that fits.
    fn find_big(&self, size: usize, fits: impl Fn(&Range<usize>) -> bool) -> Option<Range<usize>> {
        let mut cursor = self.big.lower_bound(Bound::Included(&size));
        while !fits(&cursor.get()?.addresses()) {
            cursor.move_next();
        }
        cursor.get().map(FreeRun::addresses)
    }

    fn first_occupied(&self, from: usize) -> Option<usize> {
        let mut mask = u64::MAX << (from % WORD);
        (from / WORD..self.occupied.len()).find_map(|index| {
            let bits = self.occupied[index] & core::mem::replace(&mut mask, u64::MAX);
            (bits != 0).then(|| index * WORD + bits.trailing_zeros() as usize)
        })
    }

    /// Makes all of `whole` the caller's, with no tags in it.
    ///
    /// # Safety
    /// The run is the caller's, and `whole` adds only entire free runs on either side of it.
    #[inline]
    unsafe fn absorb(&mut self, run: Range<usize>, whole: &Range<usize>) {
        // SAFETY: the run is the caller's, and each neighbour that is not empty is a listed run.
        unsafe {
            tag_ends(&run, Tag::Nothing);
            self.unlist(whole.start..run.start);
            self.unlist(run.end..whole.end);
        }
    }

    /// Marks `part` of `whole` as in use, and frees the rest.
    ///
    /// # Safety
    /// `whole` is the caller's, and no free run touches the rest.
    #[inline]
    unsafe fn keep_part(&mut self, whole: Range<usize>, part: Range<usize>) {
        // SAFETY: all three pieces are the caller's, and the spare ones have no free neighbour.
        unsafe {
            tag_ends(&part, Tag::Used);
            self.list(whole.start..part.start);
            self.list(part.end..whole.end);
        }
    }

    /// # Safety
    /// The run is empty, or else is unused and unlisted, and touches no free run.
    #[inline]
    unsafe fn list(&mut self, run: Range<usize>) {
        if run.is_empty() {
            return;
        }
        let (size, header) = (run.len(), run.start as *mut FreeRun);
        // SAFETY: an unused run's memory is the heap's to write, and stays so until it is unlisted.
        let header = unsafe {
            tag_ends(&run, Tag::Free(size));
            header.write(FreeRun {
                size,
                in_bin: LinkedListLink::new(),
                in_tree: RBTreeLink::new(),
            });
            UnsafeRef::from_raw(header)
        };
        match size / UNIT {
            bin @ ..BINS => {
                self.bins[bin].push_front(header);
                self.occupied[bin / WORD] |= 1 << (bin % WORD);
            }
            _ => _ = self.big.insert(header),
        }
    }

    /// # Safety
    /// The run is empty, or listed.
    #[inline]
    unsafe fn unlist(&mut self, run: Range<usize>) {
        if run.is_empty() {
            return;
        }
        let (bin, header) = (run.len() / UNIT, run.start as *const FreeRun);
        // SAFETY: a listed run is the heap's own, and starts with its link in the place for its size.
        unsafe {
            tag_ends(&run, Tag::Nothing);
            if bin >= BINS {
                self.big.cursor_mut_from_ptr(header).remove();
                return;
            }
            self.bins[bin].cursor_mut_from_ptr(header).remove();
        }
        if self.bins[bin].is_empty() {
            self.occupied[bin / WORD] &= !(1 << (bin % WORD));
        }
    }
}

/// # Safety
/// The run is whole units of the heap.
#[inline]
unsafe fn with_free_neighbours(run: &Range<usize>) -> Range<usize> {
    // SAFETY: the units on each side of a run are within one unit of the heap's bounds.
    let free = |address| if let Tag::Free(size) = unsafe { map::tag(address) } { size } else { 0 };
    run.start - free(run.start - UNIT)..run.end + free(run.end)
}

/// # Safety
/// The caller owns the run.
#[inline]
unsafe fn tag_ends(run: &Range<usize>, tag: Tag) {
    // SAFETY: a run is whole units of the heap, so both ends have tags, which are its owner's.
    unsafe {
        map::set_tag(run.start, tag);
        map::set_tag(run.end - UNIT, tag);
    }
}
