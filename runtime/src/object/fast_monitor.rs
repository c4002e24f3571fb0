//! The fast paths of `@synchronized`, for an object that has its slot to itself.

use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::monitor::{FREE, slot_for, sole_hold};
use crate::class::id::Id;
use crate::platform::context::Context;

#[inline(always)]
pub fn try_enter(id: Id) -> bool {
    let Some(hold) = sole_hold(id) else { return false };
    let word = &slot_for(id).word;
    if id.is_nil() || word.compare_exchange_weak(FREE, hold, Acquire, Relaxed).is_ok() {
        return true;
    }
    let (object, depth) = Context::current().reentered.get();
    let is_again = (depth == 0 || object == id.bits()) && word.load(Relaxed) == hold;
    if is_again {
        Context::current().reentered.set((id.bits(), depth + 1));
    }
    is_again
}

#[inline(always)]
pub fn try_exit(id: Id) -> bool {
    let word = &slot_for(id).word;
    let give_back = |hold| word.compare_exchange_weak(hold, FREE, Release, Relaxed).is_ok();
    Context::current().leave_reentered(id) || id.is_nil() || sole_hold(id).is_some_and(give_back)
}
