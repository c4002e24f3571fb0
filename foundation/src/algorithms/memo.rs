//! Remembers what was worked out from a piece of text. It takes no lock, and has a fixed size.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;
use core::ptr::null_mut;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::{Acquire, Release};

use rustc_hash::FxHasher;

const CAPACITY: usize = 512;
const PROBES: usize = 4;
const LONGEST_TEXT: usize = 128;

struct Entry<Unit, T> {
    text: Box<[Unit]>,
    value: Arc<T>,
}

/// For a `static`: an entry is never replaced or freed. Text that finds no room is not remembered.
pub struct Memo<Unit, T> {
    entries: [AtomicPtr<Entry<Unit, T>>; CAPACITY],
    /// Threads share what the entries hold.
    shared: PhantomData<Entry<Unit, T>>,
}

impl<Unit: Copy + Eq + Hash, T> Memo<Unit, T> {
    pub const fn new() -> Self {
        Self { entries: [const { AtomicPtr::new(null_mut()) }; _], shared: PhantomData }
    }

    #[inline]
    pub fn get(&self, text: &[Unit], work_out: impl FnOnce() -> Option<T>) -> Option<Arc<T>> {
        // Unit by unit: to hash or compare a slice whole costs more than these short texts do.
        let mut hasher = FxHasher::default();
        text.iter().for_each(|unit| unit.hash(&mut hasher));
        let home = hasher.finish() as usize % CAPACITY;
        for probe in home..home + PROBES {
            let place = &self.entries[probe % CAPACITY];
            // SAFETY: it is null, or a box that `remember` has leaked.
            match unsafe { place.load(Acquire).as_ref() } {
                Some(entry) if entry.text.iter().eq(text) => return Some(entry.value.clone()),
                None if text.len() <= LONGEST_TEXT => {
                    return work_out().map(|value| remember(place, text, value));
                }
                _ => {}
            }
        }
        work_out().map(Arc::new)
    }
}

#[cold]
fn remember<Unit: Copy, T>(place: &AtomicPtr<Entry<Unit, T>>, text: &[Unit], value: T) -> Arc<T> {
    let value = Arc::new(value);
    let entry = Box::into_raw(Box::new(Entry { text: text.into(), value: value.clone() }));
    if place.compare_exchange(null_mut(), entry, Release, Acquire).is_err() {
        // SAFETY: another thread took the place, so nothing else has seen this box.
        drop(unsafe { Box::from_raw(entry) });
    }
    value
}
