//! The part of the heap that all cores share, behind one lock: every slow path ends here.
#![allow(unsafe_code)]

use core::ops::Range;
use core::ptr::{NonNull, null_mut};
use core::sync::atomic::Ordering::Relaxed;
use core::time::Duration;

use intrusive_collections::{LinkedList, LinkedListLink, UnsafeRef, intrusive_adapter};

use super::cache::{Cache, Class, Local};
use super::countdown::Countdown;
use super::map::{self, MAX_SMALL, SPAN_SIZE, UNIT};
use super::runs::Runs;
use super::spans::{Block, Chain, Spans};
use crate::arch::layout::PAGE_SIZE;
use crate::arch::{clock, cpu, zero};
use crate::machine;
use crate::sync::SpinLock;

/// The most that one cache may hold, if the heap is at least 16 times as big.
const MAX_CACHE_CAPACITY: usize = 8 << 20;

/// How long to wait for another core's cache. That core may be masked, and waiting for this one.
const PATIENCE: Duration = Duration::from_millis(100);

intrusive_adapter!(Caches = UnsafeRef<Cache>: Cache { link => LinkedListLink });

struct Central {
    runs: Runs,
    spans: Spans,
    caches: LinkedList<Caches>,
    /// The bytes of blocks that are live or in a cache.
    lent: usize,
}

// SAFETY: its pointers lead to free memory, which is any core's, and to caches, which are touched
// only as `Cache` allows.
unsafe impl Send for Central {}

static CENTRAL: SpinLock<Central> = SpinLock::new(Central {
    runs: Runs::new(),
    spans: Spans::new(),
    caches: LinkedList::new(Caches::NEW),
    lent: 0,
});

static COUNTDOWN: Countdown = Countdown::off();

impl Central {
    /// # Safety
    /// The chain's blocks are of this class, and are not used again.
    unsafe fn give(&mut self, class: Class, chain: Chain) {
        let size = class.size();
        self.lent -= chain.length * size;
        // SAFETY: the blocks are free, so each holds its link, and their size says whether they
        // came from a span or are runs. A run's link is read before it is given away.
        unsafe {
            if size <= MAX_SMALL {
                return self.spans.give(&mut self.runs, size, chain.head);
            }
            let mut next = chain.head;
            while let Some(block) = NonNull::new(next) {
                next = block.as_ref().next;
                self.runs.give(block.addr().get()..block.addr().get() + size);
            }
        }
    }

    /// # Safety
    /// The cache is the caller's own, or its owner is kept away from it.
    unsafe fn reset(&mut self, cache: &Cache) {
        // SAFETY: a list's blocks are free, and of its class.
        cache.reset(|class, chain| unsafe { self.give(class, chain) });
    }

    fn reset_own(&mut self) {
        // Boot takes the first stacks before it has a cache.
        if !cpu::local().is_null() {
            // SAFETY: it is the caller's own cache.
            unsafe { self.reset(&Local::current().cache) };
        }
    }

    fn reclaim(&mut self, cache: &Cache) {
        // SAFETY: a list's blocks are free, and of its class.
        cache.reclaim(|class, chain| unsafe { self.give(class, chain) });
    }

    /// Empties every cache that may be touched, and asks for those in use on other cores.
    fn reclaim_all(&mut self) {
        self.reset_own();
        let caches = self.caches.take();
        for cache in &caches {
            // A thread that has yet to run has nothing, and would never answer.
            cache.is_wanted.store(cache.capacity() != 0, Relaxed);
            self.reclaim(cache);
        }
        self.caches = caches;
    }

    fn awaits_a_cache(&self) -> bool {
        self.caches.iter().any(|cache| cache.is_wanted.load(Relaxed) && cache.is_in_use())
    }

    /// Gives one of the caller's lists more room if it may have it, and says whether it got any.
    fn deepen(&mut self, class: Class) -> bool {
        let cache = &Local::current().cache;
        // Lists stay empty during a countdown, so that every allocation is counted.
        let is_counting = COUNTDOWN.is_running();
        if is_counting || cache.capacity() > MAX_CACHE_CAPACITY.min(map::bounds().len() / 16) {
            // Starting afresh lets the sizes now in use take the place of those that were.
            self.reset_own();
        }
        !is_counting && cache.deepen(class)
    }
}

/// Tries `attempt` under the lock, and if it fails, again with the caches' blocks taken back.
#[inline]
fn insist<T>(mut attempt: impl FnMut(&mut Central) -> Option<T>) -> Option<T> {
    CENTRAL.with(&mut attempt).or_else(|| {
        reclaim_caches();
        CENTRAL.with(attempt)
    })
}

#[cold]
fn reclaim_caches() {
    CENTRAL.with(Central::reclaim_all);
    let is_waiting = || CENTRAL.with(|central| central.awaits_a_cache());
    if is_waiting() {
        machine::online_cores().for_each(machine::wake);
        let deadline = clock::after(PATIENCE);
        while is_waiting() && clock::now() < deadline {
            clock::delay(Duration::from_micros(10));
        }
        // Some may have stopped running before the interrupt reached them.
        CENTRAL.with(Central::reclaim_all);
    }
}

/// Opens a cache to others until it is resumed, and gives its blocks back if they are wanted.
///
/// # Safety
/// Its owner has been interrupted, and does not run before [`Cache::resume`].
pub unsafe fn interrupt(cache: &Cache) {
    // SAFETY: the owner stays stopped until the cache is resumed.
    unsafe { cache.interrupt() };
    if cache.is_wanted.load(Relaxed) {
        CENTRAL.with(|central| central.reclaim(cache));
    }
}

/// # Safety
/// Boot calls it once. `memory` is mapped, unused, and ends where the heap does.
pub unsafe fn init(memory: Range<usize>) -> Option<()> {
    let tables = map::tables_size(memory.len()).next_multiple_of(UNIT);
    let start = memory.start + tables + Spans::records_size(memory.len());
    let start = Some(start.next_multiple_of(PAGE_SIZE)).filter(|&start| start < memory.end)?;
    // SAFETY: the tables, the records and the rest are disjoint parts of the caller's memory.
    unsafe {
        zero::all(NonNull::new(memory.start as *mut u8)?, tables);
        map::init(memory.clone(), start)?;
        CENTRAL.with(|central| {
            central.spans.init(memory.start + tables);
            central.runs.give(start..memory.end);
        });
    }
    Some(())
}

/// # Safety
/// The cache stays where it is until [`unregister`].
pub unsafe fn register(cache: &Cache) {
    // SAFETY: the cache stays in place for as long as the list points at it.
    CENTRAL.with(|central| central.caches.push_back(unsafe { UnsafeRef::from_raw(cache) }));
}

/// Takes back all that a cache holds.
///
/// # Safety
/// It is registered, and its owner has ended.
pub unsafe fn unregister(cache: &Cache) {
    // SAFETY: an owner that has ended touches nothing, and `register` put the cache in this list.
    CENTRAL.with(|central| unsafe {
        central.reset(cache);
        central.caches.cursor_mut_from_ptr(cache).remove();
    });
}

/// The address of one of the registered caches, which between them stand for every task.
#[cfg(feature = "inspect")]
pub fn nth_cache(index: usize) -> Option<usize> {
    CENTRAL.with(|central| central.caches.iter().nth(index).map(|it| (&raw const *it).addr()))
}

/// Counts one allocation, and says whether it is the one that is to fail.
pub fn is_refused() -> bool {
    COUNTDOWN.refuses()
}

/// A small block, when its list is empty. The list gets a batch of others.
pub fn refill(class: Class) -> Option<NonNull<u8>> {
    let (cache, size) = (&Local::current().cache, class.size());
    insist(|central| {
        central.deepen(class);
        let batch = (cache.limit(class) / 2).clamp(1, SPAN_SIZE / size);
        let chain = central.spans.take(&mut central.runs, size, batch);
        central.lent += chain.length * size;
        let first = NonNull::new(chain.head)?;
        // SAFETY: the first block holds its link. The rest are free, of this class, and were lent
        // to us alone.
        unsafe { cache.fill(class, Chain { head: first.as_ref().next, length: chain.length - 1 }) };
        Some(first.cast())
    })
}

/// Frees a block whose list has no room.
///
/// # Safety
/// It is of this class, and is not used again.
#[inline(never)]
pub unsafe fn overflow(class: Class, block: NonNull<u8>) {
    let cache = &Local::current().cache;
    // SAFETY: the caller gives up a block of this class, which goes to just one of the list and the
    // centre. A drained list's blocks are free and of its class.
    CENTRAL.with(|central| unsafe {
        if !central.deepen(class) {
            central.give(class, cache.drain(class));
        }
        if !cache.list(class).push(block) {
            block.cast().write(Block { next: null_mut() });
            central.give(class, Chain { head: block.cast().as_ptr(), length: 1 });
        }
    });
}

/// Whether a run counts towards [`live_bytes`].
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Program,
    Kernel,
}

/// A run of `size` bytes, rounded up to the unit. `alignment` is a power of two.
pub fn take_run(size: usize, alignment: usize, holder: Holder) -> Option<NonNull<u8>> {
    if size.max(alignment) > map::bounds().len() {
        return None;
    }
    let size = size.max(1).next_multiple_of(UNIT);
    insist(|central| {
        let start = central.runs.take(size, alignment)?;
        central.lent += if holder == Holder::Program { size } else { 0 };
        NonNull::new(start as *mut u8)
    })
}

/// # Safety
/// The run came from [`take_run`] with this size and holder, and is not used again.
#[inline(never)]
pub unsafe fn give_run(start: NonNull<u8>, size: usize, holder: Holder) {
    CENTRAL.with(|central| {
        central.lent -= if holder == Holder::Program { size } else { 0 };
        // SAFETY: `take_run` had the run from `runs`, and the caller gives all of it up.
        unsafe { central.runs.give(start.addr().get()..start.addr().get() + size) };
    });
}

/// Widens a block's run, as [`Runs::widen`] does.
///
/// # Safety
/// The run is a live block's, which is the caller's. `size` and the alignment are whole units.
pub unsafe fn widen_run(
    run: Range<usize>,
    size: usize,
    may_move_to: Option<usize>,
) -> Option<Range<usize>> {
    CENTRAL.with(|central| {
        // SAFETY: the run is the caller's, and the sizes are whole units.
        let wide = unsafe { central.runs.widen(run.clone(), size, may_move_to)? };
        central.lent += wide.len() - run.len();
        Some(wide)
    })
}

/// Frees all but the first `size` bytes of a block's run.
///
/// # Safety
/// The run is the caller's, and the rest is not used again. `size` is whole units, and not 0.
pub unsafe fn shorten_run(run: Range<usize>, size: usize) {
    if size < run.len() {
        CENTRAL.with(|central| {
            central.lent -= run.len() - size;
            // SAFETY: the caller gives up the rest of its own run.
            unsafe { central.runs.shorten(run, size) };
        });
    }
}

/// The bytes in live blocks, as rounded up by the heap. Stacks and page tables are left out.
/// It is exact while no other thread or handler is allocating or freeing.
pub fn live_bytes() -> usize {
    CENTRAL
        .with(|central| central.lent.saturating_sub(central.caches.iter().map(Cache::bytes).sum()))
}

/// For tests: lets `successes` more allocations succeed, then fails one. `None` calls that off.
///
/// A thread that is running elsewhere at the time is counted only once its own lists run out.
pub fn fail_after(successes: Option<usize>) {
    COUNTDOWN.set(successes);
    CENTRAL.with(Central::reclaim_all);
}

/// Whether the failure that [`fail_after`] asked for is still to come.
pub fn failure_is_pending() -> bool {
    COUNTDOWN.is_running()
}
