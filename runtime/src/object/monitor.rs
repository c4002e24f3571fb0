//! `@synchronized`: a recursive lock for any object, which blocks the thread that has to wait.
//!
//! Objects share slots by address. While a slot has at most one hold, its word names that hold's
//! object and thread, and entering or leaving is one compare-and-swap. The thread itself counts
//! how often it has entered one such hold again. Anything more (a waiter, a second object) makes the
//! slot crowded, and its holds move to a map under a lock.
//!
//! Waiters queue, and leaving wakes only the first. A running thread may get in ahead of it, which
//! spares a switch of threads, but only once: the next to leave hands the object straight over.

use core::cell::Cell;
use core::ptr::{self, NonNull};
use core::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicUsize};

use bare_objc_abi::isa::SHIFTCLS;

use crate::class::id::Id;
use crate::platform::context::Context;
use crate::platform::lock::{Lock, STRIPES, scatter};
use crate::platform::small_map::SmallMap;
use crate::platform::{self, stop};

pub(super) const FREE: usize = 0;
/// No sole hold looks like this, as it has no thread.
const CROWDED: usize = 1;
/// In a sole hold, the object's address over 8 takes 33 bits and the context's over 32 the rest.
const OBJECT_BITS: u32 = 33;
const CONTEXT_SHIFT: u32 = OBJECT_BITS - align_of::<Context>().ilog2();

#[repr(C, align(64))]
pub(super) struct Slot {
    pub word: AtomicUsize,
    crowd: Lock<Crowd>,
}

type Crowd = SmallMap<Hold, 1>;

#[derive(Clone, Copy)]
struct Hold {
    /// `NOBODY` while the object is free and has waiters.
    thread: Thread,
    depth: u32,
    /// The waiters form a ring, so this one's next is the first.
    last_waiter: Option<NonNull<Waiter>>,
}

// SAFETY: a waiter stays alive while it is in a ring, and is used only under its slot's lock.
unsafe impl Send for Hold {}

/// A context's address over its alignment.
type Thread = u32;
const NOBODY: Thread = 0;

/// Lives on the stack of a thread that waits.
struct Waiter {
    thread: Thread,
    next: Cell<*const Waiter>,
    /// Whether it has been woken once, only to find that another thread got in first.
    was_passed_over: Cell<bool>,
    /// `ASLEEP`, or `WOKEN`.
    state: AtomicU32,
}

const ASLEEP: u32 = 0;
const WOKEN: u32 = 1;

impl Hold {
    const VACANT: Self = Self { thread: NOBODY, depth: 0, last_waiter: None };

    fn first_waiter(&self) -> Option<&Waiter> {
        // SAFETY: every waiter in the ring is alive, and the hold is reached only under the lock.
        self.last_waiter.map(|last| unsafe { &*last.as_ref().next.get() })
    }

    /// # Safety
    /// The waiter stays where it is until [`dequeue`](Self::dequeue) has taken it out.
    unsafe fn enqueue(&mut self, waiter: &Waiter) {
        // SAFETY: as in `first_waiter`.
        let last = self.last_waiter.replace(waiter.into()).map(|last| unsafe { last.as_ref() });
        waiter.next.set(last.map_or(waiter, |last| last.next.replace(waiter)));
    }

    fn dequeue(&mut self) {
        let (Some(last), Some(first)) = (self.last_waiter, self.first_waiter()) else { return };
        // SAFETY: as in `first_waiter`.
        unsafe { last.as_ref() }.next.set(first.next.get());
        if ptr::eq(first, last.as_ptr()) {
            self.last_waiter = None;
        }
    }

    /// Takes the hold, or takes it again, if no other thread has it.
    fn take(&mut self, thread: Thread) -> bool {
        let is_ours = self.thread == NOBODY || self.thread == thread;
        if is_ours {
            let depth = self.depth.checked_add(1);
            self.depth = depth.unwrap_or_else(|| stop!("@synchronized is nested 2^32 deep"));
            self.thread = thread;
        }
        is_ours
    }
}

static SLOTS: [Slot; STRIPES] =
    [const { Slot { word: AtomicUsize::new(FREE), crowd: Lock::new(SmallMap::new()) } }; _];

fn current_thread() -> Thread {
    (Context::current().address() / align_of::<Context>()) as Thread
}

#[inline(always)]
pub(super) fn slot_for(id: Id) -> &'static Slot {
    &SLOTS[scatter(id.bits()) % STRIPES]
}

/// The word for this thread's sole hold on `id`, if its address fits.
#[inline(always)]
pub(super) fn sole_hold(id: Id) -> Option<usize> {
    (id.bits() & !SHIFTCLS.mask() as usize == 0)
        .then(|| Context::current().address() << CONTEXT_SHIFT | id.bits() >> 3)
}

impl Context {
    /// Undoes one of the entries that this thread counts itself, if it has any on `id`.
    #[inline(always)]
    pub(super) fn leave_reentered(&self, id: Id) -> bool {
        let (object, depth) = self.reentered.get();
        let has_any = depth > 0 && object == id.bits();
        if has_any {
            self.reentered.set((object, depth - 1));
        }
        has_any
    }
}

impl Slot {
    /// Runs `change` with all of the slot's holds in its map.
    fn with_crowd<R>(&self, change: impl FnOnce(&mut Crowd) -> R) -> R {
        let crowd = &mut *self.crowd.lock();
        let word = self.word.swap(CROWDED, AcqRel);
        if word > CROWDED {
            let hold = Hold { thread: (word >> OBJECT_BITS) as Thread, depth: 1, ..Hold::VACANT };
            crowd.add((word % (1 << OBJECT_BITS)) << 3, hold);
        }
        let result = change(crowd);
        if crowd.is_empty() {
            crowd.drain(|_, _| {});
            self.word.store(FREE, Release);
        }
        result
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum IfHeld {
    Wait,
    Fail,
}

/// Returns whether this thread now holds `id`. Nil is always to be had.
#[doc(alias = "objc_sync_enter")]
#[inline(never)]
pub fn enter(id: Id, if_held: IfHeld) -> bool {
    if id.is_nil() {
        return true;
    }
    let (slot, thread) = (slot_for(id), current_thread());
    let (next, was_passed_over) = (Cell::new(ptr::null()), Cell::new(false));
    let waiter = Waiter { thread, next, was_passed_over, state: AtomicU32::new(ASLEEP) };
    let mut is_ours = slot.with_crowd(|crowd| {
        let hold = crowd.entry(id.bits(), Hold::VACANT);
        let is_ours = hold.take(thread);
        if !is_ours && if_held == IfHeld::Wait {
            // SAFETY: the loop below ends only once the waiter has been taken out.
            unsafe { hold.enqueue(&waiter) };
        }
        is_ours
    });
    while !is_ours && if_held == IfHeld::Wait {
        platform::wait(&waiter.state, ASLEEP);
        is_ours = slot.with_crowd(|crowd| {
            let hold = crowd.entry(id.bits(), Hold::VACANT);
            // Only the first waiter is woken, and it stays the first until it has the hold.
            if waiter.state.swap(ASLEEP, Relaxed) != WOKEN {
                return false;
            }
            let is_ours = hold.take(thread);
            if is_ours {
                hold.dequeue()
            } else {
                waiter.was_passed_over.set(true)
            }
            is_ours
        });
    }
    is_ours
}

/// Returns whether this thread held `id`.
#[doc(alias = "objc_sync_exit")]
#[inline(never)]
pub fn exit(id: Id) -> bool {
    if id.is_nil() || Context::current().leave_reentered(id) {
        return true;
    }
    slot_for(id).with_crowd(|crowd| {
        if crowd.get(id.bits()).is_none_or(|hold| hold.thread != current_thread()) {
            return false;
        }
        let hold = crowd.entry(id.bits(), Hold::VACANT);
        hold.depth -= 1;
        if hold.depth > 0 {
            return true;
        }
        match hold.first_waiter() {
            Some(first) => {
                // Under the lock, which keeps the waiter from returning meanwhile.
                if first.state.swap(WOKEN, Relaxed) == ASLEEP {
                    platform::wake_all(&first.state);
                }
                hold.thread = if first.was_passed_over.get() { first.thread } else { NOBODY };
            }
            None => _ = crowd.remove(id.bits()),
        }
        true
    })
}
