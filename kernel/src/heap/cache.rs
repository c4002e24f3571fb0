//! Free lists that belong to one thread, or to one core's handlers, and so need no lock.
//!
//! When memory runs out, others take back what the lists hold, while their owner is not running.
//! It may have been interrupted in the middle of a `pop` or `push` of a small block, so the first
//! two blocks of those lists stay. All its other work on the lists is done with interrupts masked.
#![allow(unsafe_code)]

use core::cell::{Cell, UnsafeCell};
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU8};

use bare_objc_runtime::Context;
use intrusive_collections::LinkedListLink;

use super::map::{GRAIN, MAX_SMALL, UNIT};
use super::spans::{Block, Chain};
use crate::arch::cpu;

/// The largest block that a list keeps.
pub const MAX_LISTED: usize = 128 << 10;
const SMALL_LISTS: usize = MAX_SMALL / GRAIN;
const LISTS: usize = SMALL_LISTS + (MAX_LISTED - MAX_SMALL) / UNIT + 1;

/// A list starts with room for this many bytes, and doubles each time that proves too few.
const FIRST_DEPTH: usize = 4 << 10;
const MAX_DEPTH: usize = 512 << 10;

const IN_USE: u8 = 0;
/// The owner has stopped between uses of its lists.
const PARKED: u8 = 1;
/// The owner has stopped at any instruction.
const INTERRUPTED: u8 = 2;
const BORROWED: u8 = 3;

/// What `TPIDR_EL1` points at.
#[repr(C)]
pub struct Local {
    pub runtime: UnsafeCell<Context>,
    pub cache: Cache,
}

impl Local {
    pub const fn new() -> Self {
        Self { runtime: UnsafeCell::new(Context::new()), cache: Cache::new() }
    }

    /// The running thread's or handler's.
    #[inline(always)]
    pub fn current() -> &'static Self {
        // SAFETY: boot makes no such call before it has a task, and a task outlives its thread's
        // code. A `Local` is not `Sync`, so the reference cannot reach any other code.
        unsafe { &*cpu::local().cast() }
    }
}

/// The size of the blocks in one list: small sizes by the grain, then large ones by the unit.
/// Class 0 has no blocks, and its list is always both empty and full.
#[derive(Clone, Copy)]
pub struct Class(usize);

impl Class {
    /// # Safety
    /// `size` is a multiple of the grain, at most [`MAX_SMALL`].
    #[inline(always)]
    pub unsafe fn small(size: usize) -> Self {
        Self(size)
    }

    /// The class of a large block of `size` bytes, if lists keep such blocks.
    #[inline(always)]
    pub fn large(size: usize) -> Option<Self> {
        let units = (MAX_SMALL < size && size <= MAX_LISTED).then(|| (size - 1) / UNIT + 1)?;
        Some(Self(MAX_SMALL + (units - MAX_SMALL / UNIT) * size_of::<List>()))
    }

    pub fn all() -> impl Iterator<Item = Self> {
        (1..LISTS).map(|index| Self(index * size_of::<List>()))
    }

    pub fn size(self) -> usize {
        self.0.min(MAX_SMALL) + self.0.saturating_sub(MAX_SMALL) / size_of::<List>() * UNIT
    }

    fn index(self) -> usize {
        self.0 / size_of::<List>()
    }
}

/// A list is as big as the grain, so a small block's size is also the offset of its list.
#[repr(C, align(16))]
pub struct List {
    head: Cell<*mut Block>,
    /// How many more blocks it may take.
    room: Cell<usize>,
}

const _: () = assert!(size_of::<List>() == GRAIN);

impl List {
    /// Volatile makes it one `ldp`. Two plain loads are put on either side of the test between.
    #[inline(always)]
    fn read(&self) -> (*mut Block, usize) {
        // SAFETY: a list is two words, aligned as one `u128`, and only its owner uses it.
        let words = unsafe { core::ptr::from_ref(self).cast::<u128>().read_volatile() };
        (words as usize as *mut Block, (words >> 64) as usize)
    }

    #[inline(always)]
    pub fn pop(&self) -> Option<NonNull<u8>> {
        let (head, room) = self.read();
        let block = NonNull::new(head)?;
        // SAFETY: a listed block is free, and holds its link.
        self.head.set(unsafe { block.as_ref().next });
        self.room.set(room + 1);
        Some(block.cast())
    }

    /// Says whether there was room.
    ///
    /// # Safety
    /// If there is, the block is of this list's class, and is not used again.
    #[inline(always)]
    pub unsafe fn push(&self, block: NonNull<u8>) -> bool {
        let (next, room) = self.read();
        if room == 0 {
            return false;
        }
        // SAFETY: the block is now the heap's.
        unsafe { block.cast().write(Block { next }) };
        self.head.set(block.cast().as_ptr());
        self.room.set(room - 1);
        true
    }

    fn cut_after_two(&self) -> Chain {
        // SAFETY: a listed block is free, and holds its link.
        let next = |block: &NonNull<Block>| NonNull::new(unsafe { block.as_ref().next });
        let mut blocks = core::iter::successors(NonNull::new(self.head.get()), next);
        let Some(mut second) = blocks.nth(1) else { return Chain { head: null_mut(), length: 0 } };
        let length = blocks.count();
        // SAFETY: the block is listed, so its link is the list's to change.
        Chain { head: core::mem::take(unsafe { &mut second.as_mut().next }), length }
    }

    #[inline(always)]
    pub fn starts_with(&self, block: NonNull<u8>) -> bool {
        self.head.get() == block.cast().as_ptr()
    }
}

#[repr(C)]
pub struct Cache {
    lists: [List; LISTS],
    /// Each list's length plus its room.
    limits: [Cell<u32>; LISTS],
    /// The bytes that the lists would hold if all were full. It changes only under the heap's lock.
    capacity: Cell<usize>,
    state: AtomicU8,
    /// Whether another core is waiting for the lists to be given back.
    pub(super) is_wanted: AtomicBool,
    pub(super) link: LinkedListLink,
}

impl Cache {
    const fn new() -> Self {
        Self {
            lists: [const { List { head: Cell::new(null_mut()), room: Cell::new(0) } }; _],
            limits: [const { Cell::new(0) }; _],
            capacity: Cell::new(0),
            state: AtomicU8::new(IN_USE),
            is_wanted: AtomicBool::new(false),
            link: LinkedListLink::new(),
        }
    }

    #[inline(always)]
    pub(super) fn list(&self, class: Class) -> &List {
        // SAFETY: a class is the offset of one of the lists.
        unsafe { &*self.lists.as_ptr().byte_add(class.0) }
    }

    pub(super) fn limit(&self, class: Class) -> usize {
        self.limits[class.index()].get() as usize
    }

    pub(super) fn capacity(&self) -> usize {
        self.capacity.get()
    }

    /// Doubles a list's limit, and says whether it was still below the deepest.
    pub(super) fn deepen(&self, class: Class) -> bool {
        let (size, old) = (class.size(), self.limit(class));
        let new = (old * 2).max(FIRST_DEPTH / size).clamp(2, MAX_DEPTH / size);
        self.limits[class.index()].set(new as u32);
        self.list(class).room.update(|room| room + (new - old));
        self.capacity.update(|capacity| capacity + (new - old) * size);
        new > old
    }

    /// Puts a chain into a list that is empty and has room for it.
    ///
    /// # Safety
    /// Its blocks are free, of this class, and in no other list.
    pub(super) unsafe fn fill(&self, class: Class, chain: Chain) {
        self.list(class).head.set(chain.head);
        self.list(class).room.update(|room| room - chain.length);
    }

    pub(super) fn drain(&self, class: Class) -> Chain {
        let (list, limit) = (self.list(class), self.limit(class));
        Chain { head: list.head.replace(null_mut()), length: limit - list.room.replace(limit) }
    }

    /// Drains every list into `sink`, and leaves none with any room.
    pub(super) fn reset(&self, mut sink: impl FnMut(Class, Chain)) {
        if self.capacity.replace(0) != 0 {
            for class in Class::all().filter(|&class| self.limit(class) != 0) {
                sink(class, self.drain(class));
                self.limits[class.index()].set(0);
                self.list(class).room.set(0);
            }
        }
    }

    /// Like [`reset`](Self::reset), but spares what an interrupted `pop` or `push` may have read:
    /// a small list's room, and its first two blocks.
    pub(super) fn trim(&self, mut sink: impl FnMut(Class, Chain)) {
        for class in Class::all().filter(|&class| self.limit(class) != 0) {
            let chain = match class.size() {
                ..=MAX_SMALL => self.list(class).cut_after_two(),
                _ => self.drain(class),
            };
            if class.size() <= MAX_SMALL {
                self.limits[class.index()].update(|limit| limit - chain.length as u32);
                self.capacity.update(|capacity| capacity - chain.length * class.size());
            }
            sink(class, chain);
        }
    }

    /// The bytes in the lists. Asked of a running thread's cache, it is only a snapshot.
    pub(super) fn bytes(&self) -> usize {
        let bytes = |class: Class| {
            let (limit, room) =
                (self.limits[class.index()].as_ptr(), self.list(class).room.as_ptr());
            // SAFETY: the owner may be storing to these aligned words, as a device might. Either
            // value will do, and atomics here would stop the fast paths from using `ldp` and `stp`.
            let (limit, room) = unsafe { (limit.read_volatile(), room.read_volatile()) };
            (limit as usize).saturating_sub(room) * class.size()
        };
        Class::all().map(bytes).sum()
    }

    /// Lets others empty the lists when memory runs out, until [`unpark`](Self::unpark).
    ///
    /// # Safety
    /// The owner calls it, and neither allocates nor frees until then.
    pub unsafe fn park(&self) {
        self.state.store(PARKED, Release);
    }

    pub fn unpark(&self) {
        self.leave(PARKED);
    }

    /// Lets others trim the lists when memory runs out, until [`resume`](Self::resume).
    ///
    /// # Safety
    /// The owner has been interrupted, and does not run until then.
    pub(super) unsafe fn interrupt(&self) {
        _ = self.state.compare_exchange(IN_USE, INTERRUPTED, Release, Relaxed);
    }

    pub fn resume(&self) {
        self.leave(INTERRUPTED);
    }

    fn leave(&self, state: u8) {
        while self.state.compare_exchange(state, IN_USE, Acquire, Relaxed) == Err(BORROWED) {
            cpu::relax();
        }
    }

    pub(super) fn is_in_use(&self) -> bool {
        self.state.load(Relaxed) == IN_USE
    }

    /// Gives `sink` what can be taken from the lists, if their owner is not running.
    pub(super) fn reclaim(&self, sink: impl FnMut(Class, Chain)) {
        let borrow = |state| matches!(state, PARKED | INTERRUPTED).then_some(BORROWED);
        let Ok(state) = self.state.try_update(Acquire, Relaxed, borrow) else { return };
        if state == PARKED {
            self.reset(sink)
        } else {
            self.trim(sink)
        }
        self.is_wanted.store(false, Relaxed);
        self.state.store(state, Release);
    }
}
