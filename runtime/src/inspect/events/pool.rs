//! The `pool` topic.

use crate::inspect::Traced;

use super::traced_object;
use crate::class::id::Id;
use crate::inspect::Topic;
use crate::inspect::report::{Named, tell};

fn named(topic: Topic, id: Id) -> Option<Named> {
    traced_object(topic, id.as_object()?)
}

pub fn autoreleased(entry: usize) {
    // SAFETY: a pool's entry is an object, or a token that looks tagged.
    let id = unsafe { Id::from_bits(entry) };
    if let Some(named) = named(Topic::Retain, id).or_else(|| named(Topic::Pool, id)) {
        tell!("autorelease", "{} joins the pool", named);
    }
}

pub fn pool_pushed(place: usize) {
    if Topic::Pool.covers_no_class() {
        tell!("pool", "push: its start is entry {=u64} of the thread's stack", place as u64);
    }
}

pub fn pool_popping(place: usize, length: usize) {
    if Topic::Pool.covers_no_class() {
        let above = (length - place - 1) as u64;
        tell!("pool", "pop: back to entry {=u64}, with {=u64} above it", place as u64, above);
    }
}

pub fn pool_releasing(entry: Id) {
    if let Some(named) = named(Topic::Pool, entry) {
        tell!("drain", "{} is released", named);
    }
}

pub fn pool_resizing(from: usize, to: usize) {
    if from > 0 && to > 0 && Topic::Pool.covers_no_class() {
        tell!(
            "pool",
            "the stack goes from room for {=u64} entries to {=u64}",
            from as u64,
            to as u64
        );
    }
}

pub fn handing_over(id: Id) {
    if let Some(named) = named(Topic::Pool, id) {
        tell!("pool", "{} skips the pool: the caller takes its count", named);
    }
}
