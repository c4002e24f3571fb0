//! `@synchronized`: a recursive lock for any object, which blocks the thread that has to wait.
//!
//! Objects share slots by address. While a slot has at most one hold, its word names that hold's
//! object and thread, and entering or leaving is one compare-and-swap. The thread itself counts
//! how often it has entered one such hold again. Anything more (a waiter, a second object) makes the
//! slot crowded, and its holds move to a map under a lock.

use core::sync::atomic::Ordering::{AcqRel, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicUsize};

use bare_objc_abi::isa::SHIFTCLS;

use crate::class::id::Id;
use crate::platform;
use crate::platform::context::Context;
use crate::platform::lock::{Lock, STRIPES, scatter};
use crate::platform::small_map::SmallMap;

pub(super) const FREE: usize = 0;
/// No sole hold looks like this, as it has no thread.
const CROWDED: usize = 1;
/// In a sole hold, the object's address over 8 takes 33 bits and the context's over 32 the rest.
const OBJECT_BITS: u32 = 33;
const CONTEXT_SHIFT: u32 = OBJECT_BITS - align_of::<Context>().ilog2();

#[repr(C, align(64))]
pub(super) struct Slot {
    pub word: AtomicUsize,
    /// Counts the holds that have ended, for waiters to sleep on.
    exits: AtomicU32,
    crowd: Lock<Crowd>,
}

struct Crowd {
    holds: SmallMap<Hold, 1>,
    waiters: usize,
}

#[derive(Clone, Copy)]
struct Hold {
    thread: usize,
    depth: usize,
}

static SLOTS: [Slot; STRIPES] = [const {
    let crowd = Crowd { holds: SmallMap::new(), waiters: 0 };
    Slot { word: AtomicUsize::new(FREE), exits: AtomicU32::new(0), crowd: Lock::new(crowd) }
}; _];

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
            let thread = (word >> OBJECT_BITS) * align_of::<Context>();
            crowd.holds.add((word % (1 << OBJECT_BITS)) << 3, Hold { thread, depth: 1 });
        }
        let result = change(crowd);
        if crowd.holds.is_empty() && crowd.waiters == 0 {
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
    let (slot, thread) = (slot_for(id), Context::current().address());
    let mut has_waited = false;
    loop {
        let exits_when_held = slot.with_crowd(|crowd| {
            crowd.waiters -= usize::from(has_waited);
            let hold = crowd.holds.entry(id.bits(), Hold { thread, depth: 0 });
            if hold.thread == thread {
                hold.depth += 1;
                return None;
            }
            crowd.waiters += usize::from(if_held == IfHeld::Wait);
            Some(slot.exits.load(Relaxed))
        });
        match exits_when_held {
            Some(exits) if if_held == IfHeld::Wait => platform::wait(&slot.exits, exits),
            outcome => return outcome.is_none(),
        }
        has_waited = true;
    }
}

/// Returns whether this thread held `id`.
#[doc(alias = "objc_sync_exit")]
#[inline(never)]
pub fn exit(id: Id) -> bool {
    if id.is_nil() || Context::current().leave_reentered(id) {
        return true;
    }
    let (slot, thread) = (slot_for(id), Context::current().address());
    let mut must_wake = false;
    let was_held = slot.with_crowd(|crowd| {
        let Some(hold) = crowd.holds.get(id.bits()).filter(|hold| hold.thread == thread) else {
            return false;
        };
        if hold.depth > 1 {
            crowd.holds.entry(id.bits(), hold).depth -= 1;
        } else {
            crowd.holds.remove(id.bits());
            slot.exits.store(slot.exits.load(Relaxed).wrapping_add(1), Relaxed);
            must_wake = crowd.waiters > 0;
        }
        true
    });
    if must_wake {
        platform::wake_all(&slot.exits);
    }
    was_held
}
