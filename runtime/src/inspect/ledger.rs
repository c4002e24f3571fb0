//! `--check`'s account of every block on the heap. The host's heap asks here first.
//!
//! A live block is followed by guard bytes, which are checked when it is freed and at exit. A freed
//! one is poisoned and kept out of use for as long as there is room. If it was an object, its isa
//! now names a class with no methods, so any message or count comes to the slow path, and so here.
//!
//! The ledger's lock comes just before the heap's. Its holder's own allocations go unrecorded.

use alloc::alloc::{Layout, alloc, dealloc};
use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet, VecDeque};
use alloc::vec::Vec;
use core::fmt::{self, Arguments, Display};
use core::mem::offset_of;
use core::ops::Range;
use core::ptr::NonNull;
use core::slice;
use core::sync::atomic::Ordering::Relaxed;
use core::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

use bare_objc_abi::isa::{DEALLOCATING, Isa};
use bare_objc_abi::sizing::BLOCK_ALIGNMENT;

use super::report::{Calls, tell};
use crate::block;
use crate::class::class_object::Class;
use crate::class::class_pair;
use crate::class::id::Id;
use crate::class::text::Text;
use crate::platform::context::Context;
use crate::platform::lock::Lock;
use crate::platform::stop;

pub(super) const BLOCK_CLASS: &str = "__NSMallocBlock__";

/// How far the guard reaches past the padding.
const GUARD_SIZE: usize = 32;
const GUARD: u8 = 0xab;
/// As a pointer it is unmapped, and as a block's flags it says "on the heap".
const POISON: u8 = 0x55;
/// Only so much of a freed block is poisoned.
const POISONED_SIZE: usize = 4096;

pub(super) struct Block {
    /// How many bytes the program may use.
    pub size: usize,
    /// What the heap was asked for.
    room: Layout,
    /// Its class when it was made, if it is an object.
    pub class: Option<&'static str>,
    pub allocated: Calls,
    pub freed: Option<Calls>,
}

pub(super) struct Ledger {
    pub blocks: BTreeMap<usize, Box<Block>>,
    /// Memory outside the heap and the image that holds objects.
    pub roots: Vec<Range<usize>>,
    live_bytes: usize,
    /// The freed blocks, oldest first, and how many more bytes they may take.
    quarantine: VecDeque<usize>,
    quarantine_room: isize,
    /// Copies of class names, since a class may go before the record of its instance does.
    names: BTreeSet<&'static str>,
}

static LEDGER: Lock<Ledger> = Lock::new(Ledger {
    blocks: BTreeMap::new(),
    roots: Vec::new(),
    live_bytes: 0,
    quarantine: VecDeque::new(),
    quarantine_room: 0,
    names: BTreeSet::new(),
});
static IS_ON: AtomicBool = AtomicBool::new(false);
/// Set for the search for leaks, during which no block's memory may be reused.
pub(super) static IS_CLOSED: AtomicBool = AtomicBool::new(false);
/// The context that holds the lock, or 0.
static HOLDER: AtomicUsize = AtomicUsize::new(0);
static ZOMBIE_ISA: AtomicU64 = AtomicU64::new(0);

/// Records each block from now on. Freed ones are held back until they take `quarantine` bytes.
pub fn start(quarantine: usize) {
    LEDGER.lock().quarantine_room = quarantine.cast_signed();
    IS_ON.store(true, Relaxed);
}

/// Whether the caller's blocks are the ledger's business.
#[inline]
pub fn is_watching() -> bool {
    IS_ON.load(Relaxed) && HOLDER.load(Relaxed) != Context::current().address()
}

pub(super) fn with<R>(work: impl FnOnce(&mut Ledger) -> Option<R>) -> Option<R> {
    let mut ledger = is_watching().then(|| LEDGER.lock())?;
    HOLDER.store(Context::current().address(), Relaxed);
    let result = work(&mut ledger);
    HOLDER.store(0, Relaxed);
    result
}

/// A guarded block, if the ledger [is watching](is_watching) and there is memory.
pub fn allocate(layout: Layout) -> Option<NonNull<u8>> {
    with(|ledger| ledger.allocate(layout.size(), layout))
}

/// Says whether the block was the ledger's. If it was not, the heap must free it.
///
/// # Safety
/// The block is not used again.
pub unsafe fn free(address: usize) -> bool {
    IS_CLOSED.load(Relaxed) || with(|ledger| ledger.free(address)).is_some()
}

/// `None` if the block is not the ledger's, and otherwise as for `realloc`.
///
/// # Safety
/// The block is not used again if the result is another.
pub unsafe fn reallocate(address: usize, layout: Layout) -> Option<Option<NonNull<u8>>> {
    with(|ledger| {
        let (block, size) = (ledger.live(address, "realloc")?, layout.size());
        let old_size = block.size;
        if size >= old_size && size + BLOCK_ALIGNMENT + GUARD_SIZE <= block.room.size() {
            ledger.resize(address, size);
            return Some(NonNull::new(address as *mut u8));
        }
        // Room to grow into, so that growing in small steps does not copy each time.
        let roomy = Layout::from_size_align(size.max(old_size + old_size / 2), layout.align());
        let roomy = roomy.ok().filter(|_| size > old_size).and_then(|it| ledger.allocate(size, it));
        Some(roomy.or_else(|| ledger.allocate(size, layout)).inspect(|new| {
            // SAFETY: both blocks are live, apart, and at least this big.
            unsafe {
                new.as_ptr().copy_from_nonoverlapping(address as *const u8, old_size.min(size))
            };
            ledger.free(address);
        }))
    })
}

/// `malloc_size`, if the block is the ledger's. A program that has asked may use the padding.
pub fn usable_size(address: usize) -> Option<usize> {
    with(|ledger| {
        let block = ledger.blocks.get(&address)?;
        if block.freed.is_some() {
            return Some(0);
        }
        block.check(address);
        let (size, usable) = (block.size, padded(block.size));
        bytes(address, size..usable).fill(0);
        ledger.resize(address, usable);
        Some(usable)
    })
}

/// The bytes in live blocks, as the heap would have rounded them, if the ledger is watching.
pub fn live_bytes() -> Option<usize> {
    with(|ledger| Some(ledger.live_bytes))
}

/// Notes that a new block is an object, which may end short of the size that was asked for.
pub(super) fn adopt(block: NonNull<u8>, class: &str, size: Option<usize>) {
    with(|ledger| {
        let name = ledger.names.get(class).copied().unwrap_or_else(|| {
            let name = &*Box::leak(class.into());
            ledger.names.insert(name);
            name
        });
        ledger.blocks.get_mut(&block.addr().get())?.class = Some(name);
        size.map(|size| ledger.resize(block.addr().get(), size))
    });
}

pub(super) fn add_root(memory: Range<usize>) {
    with(|ledger| {
        ledger.roots.push(memory);
        Some(())
    });
}

pub(super) fn make_zombie_class() {
    // It is never registered, so the program cannot come across it.
    if is_watching()
        && let Some(info) = class_pair::allocate(None, Text::new(c"_NSZombie_"), 0)
    {
        ZOMBIE_ISA.store(info.class.fresh_isa().with(DEALLOCATING, 1).0, Relaxed);
    }
}

pub(super) fn refuse_if_freed(receiver: Id, class: Class, what: Arguments<'_>) {
    if class.address() as u64 == Isa(ZOMBIE_ISA.load(Relaxed)).class_address() {
        used_after_free(receiver.bits(), what);
    }
}

extern "C" fn call_freed_block(address: usize) -> ! {
    used_after_free(address, format_args!("a call was made to"))
}

fn used_after_free(address: usize, what: Arguments<'_>) -> ! {
    with::<()>(|ledger| {
        let block = ledger.blocks.get(&address)?;
        block.stop(format_args!(
            "use after free: {what} {}, which has been freed",
            block.at(address)
        ))
    });
    stop!("use after free: {what} {address:#x}, which was freed long ago")
}

impl Ledger {
    fn allocate(&mut self, size: usize, wanted: Layout) -> Option<NonNull<u8>> {
        let alignment = wanted.align().max(BLOCK_ALIGNMENT);
        let room = Layout::from_size_align(padded(wanted.size()) + GUARD_SIZE, alignment).ok()?;
        // SAFETY: the size is not zero.
        let attempt = || NonNull::new(unsafe { alloc(room) });
        // A failure waits on the other cores, so there must not be one for each block given back.
        let start = attempt().or_else(|| {
            self.release_oldest()?;
            while self.release_oldest().is_some() {}
            attempt()
        })?;
        let block = Block { size, room, class: None, allocated: Calls::here(), freed: None };
        block.guard(start.addr().get()).fill(GUARD);
        self.live_bytes += padded(size);
        self.blocks.insert(start.addr().get(), Box::new(block));
        Some(start)
    }

    /// The block, once it has been seen to be sound.
    fn live(&mut self, address: usize, operation: &str) -> Option<&mut Block> {
        let block = self.blocks.get_mut(&address)?;
        if block.freed.is_some() {
            let name = block.at(address);
            block
                .stop(format_args!("double free: cannot {operation} {name}: it was freed already"));
        }
        block.check(address);
        Some(block)
    }

    fn resize(&mut self, address: usize, size: usize) {
        if let Some(block) = self.blocks.get_mut(&address) {
            self.live_bytes = self.live_bytes - padded(block.size) + padded(size);
            block.size = size;
            block.guard(address).fill(GUARD);
        }
    }

    fn free(&mut self, address: usize) -> Option<()> {
        let block = self.live(address, "free")?;
        block.freed = Some(Calls::here());
        for (offset, word) in block.remains() {
            // SAFETY: the word is inside the block, which the program has given up.
            unsafe { ((address + offset) as *mut u64).write(word) };
        }
        let (size, cost) = (block.size, block.cost());
        self.live_bytes -= padded(size);
        self.quarantine_room -= cost;
        self.quarantine.push_back(address);
        while self.quarantine_room < 0 && self.release_oldest().is_some() {}
        Some(())
    }

    fn release_oldest(&mut self) -> Option<()> {
        let address = self.quarantine.pop_front()?;
        let block = self.blocks.remove(&address)?;
        block.check(address);
        self.quarantine_room += block.cost();
        // SAFETY: the block came from `alloc` with this layout, and has been forgotten.
        unsafe { dealloc(address as *mut u8, block.room) };
        Some(())
    }
}

impl Block {
    /// Stops the program if anything has written where it must not.
    pub fn check(&self, address: usize) {
        let name = self.at(address);
        if let Some(past) = self.guard(address).iter().position(|&byte| byte != GUARD) {
            let (size, byte) = (self.size, self.size + past);
            self.stop(format_args!(
                "write past the end: {name} has {size} bytes, and something wrote at offset {byte}"
            ));
        }
        // SAFETY: each word is inside the block, which the ledger still holds.
        let is_changed =
            |&(offset, word): &_| unsafe { *((address + offset) as *const u64) } != word;
        if let Some((offset, _)) = self.freed.and_then(|_| self.remains().find(is_changed)) {
            self.stop(format_args!(
                "use after free: something wrote at offset {offset} of {name} after it was freed"
            ));
        }
    }

    fn guard(&self, address: usize) -> &'static mut [u8] {
        bytes(address, self.size..padded(self.size) + GUARD_SIZE)
    }

    /// The words that it holds once freed, by offset.
    fn remains(&self) -> impl Iterator<Item = (usize, u64)> + use<> {
        let (is_object, is_block) = (self.class.is_some(), self.class == Some(BLOCK_CLASS));
        let offsets = (0..self.size.min(POISONED_SIZE) / 8).map(|word| 8 * word);
        offsets.map(move |offset| match offset {
            0 if is_object => (offset, ZOMBIE_ISA.load(Relaxed)),
            _ if is_block && offset == offset_of!(block::Block, invoke) => {
                (offset, call_freed_block as *const () as u64)
            }
            _ => (offset, u64::from_ne_bytes([POISON; _])),
        })
    }

    /// The memory that keeping it takes.
    fn cost(&self) -> isize {
        (self.room.size() + size_of::<Self>()).cast_signed()
    }

    fn at(&self, address: usize) -> impl Display + use<> {
        let class = self.class;
        fmt::from_fn(move |formatter| match class {
            Some(class) => write!(formatter, "<{class}: {address:#x}>"),
            None => write!(formatter, "the block at {address:#x}"),
        })
    }

    fn stop(&self, fault: Arguments<'_>) -> ! {
        if let Some(freed) = self.freed {
            tell!(from freed, "history", "it was freed in");
        }
        tell!(from self.allocated, "history", "it was allocated in");
        stop!("{fault}")
    }
}

/// A size as the heap would round it. A `Layout`'s size is far from overflowing.
pub(super) fn padded(size: usize) -> usize {
    size.max(1).next_multiple_of(BLOCK_ALIGNMENT)
}

/// Part of a block that only the ledger may touch.
fn bytes(address: usize, part: Range<usize>) -> &'static mut [u8] {
    // SAFETY: each caller names a part inside the block's room, and holds the ledger's lock.
    unsafe { slice::from_raw_parts_mut((address + part.start) as *mut u8, part.len()) }
}
