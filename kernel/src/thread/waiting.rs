//! The blocked threads, by the word that each waits on and by its deadline.
#![allow(unsafe_code)]

use intrusive_collections::{Bound, KeyAdapter, RBTree, RBTreeLink, intrusive_adapter};

use super::task::Task;
use crate::arch::clock::NEVER;

/// There are as many buckets as there can be threads, so few words share one.
const BUCKET_BITS: u32 = 11;

intrusive_adapter!(ByWord = &'static Task: Task { waiting_link => RBTreeLink });
intrusive_adapter!(ByDeadline = &'static Task: Task { deadline_link => RBTreeLink });

impl KeyAdapter<'_> for ByWord {
    type Key = usize;
    fn get_key(&self, task: &Task) -> usize {
        task.waits_on.get()
    }
}

impl KeyAdapter<'_> for ByDeadline {
    type Key = u64;
    fn get_key(&self, task: &Task) -> u64 {
        task.deadline.get()
    }
}

pub struct Waiting {
    /// Trees, so that a crowd on one word does not slow another in its bucket.
    buckets: [RBTree<ByWord>; 1 << BUCKET_BITS],
    deadlines: RBTree<ByDeadline>,
}

impl Waiting {
    pub const fn new() -> Self {
        Self {
            buckets: [const { RBTree::new(ByWord::NEW) }; _],
            deadlines: RBTree::new(ByDeadline::NEW),
        }
    }

    pub fn add(&mut self, task: &'static Task, word: usize, deadline: u64) {
        task.waits_on.set(word);
        task.deadline.set(deadline);
        self.buckets[bucket(word)].insert(task);
        if deadline != NEVER {
            self.deadlines.insert(task);
        }
    }

    /// The thread that has waited longest on the word at this address.
    pub fn first(&self, word: usize) -> Option<&'static Task> {
        let first = self.buckets[bucket(word)].lower_bound(Bound::Included(&word));
        first.clone_pointer().filter(|task| task.waits_on.get() == word)
    }

    pub fn take_first(&mut self, word: usize) -> Option<&'static Task> {
        // SAFETY: it was just found here.
        self.first(word).inspect(|task| unsafe { self.remove(task) })
    }

    pub fn take_expired(&mut self, now: u64) -> Option<&'static Task> {
        let first = self.deadlines.front().clone_pointer();
        // SAFETY: it was just found here.
        first.filter(|task| task.deadline.get() <= now).inspect(|task| unsafe { self.remove(task) })
    }

    pub fn next_deadline(&self) -> u64 {
        self.deadlines.front().get().map_or(NEVER, |task| task.deadline.get())
    }

    /// # Safety
    /// The task is waiting here.
    unsafe fn remove(&mut self, task: &Task) {
        // SAFETY: `add` put it in its word's bucket, and in `deadlines` if that link is in use.
        unsafe {
            self.buckets[bucket(task.waits_on.get())].cursor_mut_from_ptr(task).remove();
            if task.deadline_link.is_linked() {
                self.deadlines.cursor_mut_from_ptr(task).remove();
            }
        }
    }
}

/// Fibonacci hashing, as words on different stacks differ only in their high bits.
fn bucket(word: usize) -> usize {
    word.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (usize::BITS - BUCKET_BITS)
}
