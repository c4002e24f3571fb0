//! Free lists that belong to one thread, or to one core's handlers, and so need no lock or mask.
#![allow(unsafe_code)]

use core::cell::{Cell, UnsafeCell};
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::AtomicU8;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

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
const PARKED: u8 = 1;
const BORROWED: u8 = 2;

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
    /// The bytes that the lists would hold if all were full.
    capacity: Cell<usize>,
    state: AtomicU8,
    pub(super) link: LinkedListLink,
}

impl Cache {
    const fn new() -> Self {
        Self {
            lists: [const { List { head: Cell::new(null_mut()), room: Cell::new(0) } }; _],
            limits: [const { Cell::new(0) }; _],
            capacity: Cell::new(0),
            state: AtomicU8::new(IN_USE),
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
        while self.state.compare_exchange(PARKED, IN_USE, Acquire, Relaxed) == Err(BORROWED) {
            cpu::relax();
        }
    }

    /// Runs `work` if the cache is parked, and keeps the owner out meanwhile.
    pub(super) fn borrow_if_parked(&self, work: impl FnOnce()) {
        if self.state.compare_exchange(PARKED, BORROWED, Acquire, Relaxed).is_ok() {
            work();
            self.state.store(PARKED, Release);
        }
    }
}
