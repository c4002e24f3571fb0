//! `@synchronized`: a recursive lock for any object, which blocks the thread that has to wait.
//!
//! Objects share slots by address. While a slot has at most one hold, its word names that hold's
//! object and thread, and entering or leaving is one compare-and-swap. The thread itself counts
//! how often it has entered one such hold again. Anything more (a waiter, a second object) makes the
//! slot crowded, and its holds move to a map under a lock.

use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicU32, AtomicUsize};

use bare_objc_abi::isa::SHIFTCLS;

use crate::class::id::Id;
use crate::platform;
use crate::platform::context::Context;
use crate::platform::lock::{Lock, STRIPES, scatter};
use crate::platform::small_map::SmallMap;

const FREE: usize = 0;
/// No sole hold looks like this, as it has no thread.
const CROWDED: usize = 1;
/// In a sole hold, the object's address over 8 takes 33 bits and the context's over 32 the rest.
const OBJECT_BITS: u32 = 33;
const CONTEXT_SHIFT: u32 = OBJECT_BITS - align_of::<Context>().ilog2();

#[repr(C, align(64))]
struct Slot {
    word: AtomicUsize,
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
fn slot_for(id: Id) -> &'static Slot {
    &SLOTS[scatter(id.bits()) % STRIPES]
}

/// The word for this thread's sole hold on `id`, if its address fits.
#[inline(always)]
fn sole_hold(id: Id) -> Option<usize> {
    (id.bits() & !SHIFTCLS.mask() as usize == 0)
        .then(|| Context::current().address() << CONTEXT_SHIFT | id.bits() >> 3)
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
#[inline(always)]
pub fn enter(id: Id, if_held: IfHeld) -> bool {
    let take = |hold| slot_for(id).word.compare_exchange_weak(FREE, hold, Acquire, Relaxed).is_ok();
    if id.is_nil() || sole_hold(id).is_some_and(take) {
        return true;
    }
    let (object, depth) = Context::current().reentered.get();
    if (depth == 0 || object == id.bits()) && sole_hold(id) == Some(slot_for(id).word.load(Relaxed))
    {
        Context::current().reentered.set((id.bits(), depth + 1));
        return true;
    }
    enter_crowded(id, if_held)
}

#[inline(never)]
fn enter_crowded(id: Id, if_held: IfHeld) -> bool {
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
#[inline(always)]
pub fn exit(id: Id) -> bool {
    let (object, depth) = Context::current().reentered.get();
    if depth > 0 && object == id.bits() {
        Context::current().reentered.set((object, depth - 1));
        return true;
    }
    let give_back =
        |hold| slot_for(id).word.compare_exchange_weak(hold, FREE, Release, Relaxed).is_ok();
    if id.is_nil() || sole_hold(id).is_some_and(give_back) {
        return true;
    }
    exit_crowded(id)
}

#[inline(never)]
fn exit_crowded(id: Id) -> bool {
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
