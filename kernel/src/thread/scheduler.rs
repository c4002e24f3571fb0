//! Which thread each core runs: one queue for all cores, taken in turn.
//!
//! A core's timer ticks only while some thread is waiting for a core. The boot core also keeps
//! time for sleepers and timer handlers. A thread enters a queue only from a trap, with its
//! registers saved, so another core may resume it at once.
#![allow(unsafe_code)]

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_board::MAX_CORES;
use intrusive_collections::{
    Bound, KeyAdapter, LinkedList, LinkedListLink, RBTree, RBTreeLink, intrusive_adapter,
};

use super::task::Task;
use crate::arch::clock::{self, NEVER};
use crate::arch::cpu;
use crate::sync::SpinLock;
use crate::{crash, machine};

intrusive_adapter!(Ready = &'static Task: Task { ready_link => LinkedListLink });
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

/// Why a core is choosing a thread.
#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// It has none.
    Idle,
    /// This one was interrupted, and goes on unless its time is up.
    Interrupted(&'static Task),
    /// This one offers its turn.
    Yield(&'static Task),
    /// This one blocks, if `word` holds `expected`, until woken or `deadline`.
    Wait { task: &'static Task, word: &'a AtomicU32, expected: u32, deadline: u64 },
    /// Its thread has ended.
    Exit,
}

struct Scheduler {
    ready: LinkedList<Ready>,
    waiting: RBTree<ByWord>,
    deadlines: RBTree<ByDeadline>,
    /// How many threads are running or ready.
    runnable: usize,
    /// One bit for each core that is asleep and has not been woken.
    idle: u32,
    slice: u64,
    slice_ends: [u64; MAX_CORES],
    timekeeper: usize,
    /// When the next timer handler is due.
    alarm: u64,
    has_handlers: bool,
}

// SAFETY: it touches only those fields of a task that its lock guards.
unsafe impl Send for Scheduler {}

static SCHEDULER: SpinLock<Scheduler> = SpinLock::new(Scheduler {
    ready: LinkedList::new(Ready::NEW),
    waiting: RBTree::new(ByWord::NEW),
    deadlines: RBTree::new(ByDeadline::NEW),
    runnable: 0,
    idle: 0,
    slice: 0,
    slice_ends: [NEVER; _],
    timekeeper: 0,
    alarm: NEVER,
    has_handlers: false,
});

impl Scheduler {
    fn make_ready(&mut self, task: &'static Task) {
        self.runnable += 1;
        self.ready.push_back(task);
        let me = cpu::index();
        if self.idle != 0 {
            let core =
                if self.idle >> me & 1 != 0 { me } else { self.idle.trailing_zeros() as usize };
            self.idle &= !(1 << core);
            if core != me {
                machine::wake(core);
            }
            return;
        }
        for core in machine::online_cores() {
            if self.slice_ends[core] == NEVER {
                self.slice_ends[core] = self.next_slice_end();
                self.update_timer(core);
            }
        }
    }

    /// # Safety
    /// The task is blocked.
    unsafe fn unblock(&mut self, task: &'static Task) {
        // SAFETY: a blocked task is in `waiting`, and in `deadlines` if that link is in use.
        unsafe {
            self.waiting.cursor_mut_from_ptr(task).remove();
            if task.deadline_link.is_linked() {
                self.deadlines.cursor_mut_from_ptr(task).remove();
            }
        }
        self.make_ready(task);
    }

    fn block(&mut self, task: &'static Task, word: usize, deadline: u64) {
        self.runnable -= 1;
        task.waits_on.set(word);
        task.deadline.set(deadline);
        self.waiting.insert(task);
        if deadline != NEVER {
            let is_earliest = deadline < self.next_deadline();
            self.deadlines.insert(task);
            if is_earliest {
                self.update_timer(self.timekeeper);
            }
        }
    }

    fn next_slice_end(&self) -> u64 {
        clock::now().saturating_add(self.slice).min(NEVER - 1)
    }

    fn next_deadline(&self) -> u64 {
        self.deadlines.front().get().map_or(NEVER, |task| task.deadline.get()).min(self.alarm)
    }

    /// Another core sets its own timer, as it does after any interrupt.
    fn update_timer(&self, core: usize) {
        if core != cpu::index() {
            return machine::wake(core);
        }
        let others = if core == self.timekeeper { self.next_deadline() } else { NEVER };
        clock::set_deadline(self.slice_ends[core].min(others));
    }

    fn choose(&mut self, core: usize, reason: Reason<'_>) -> Option<&'static Task> {
        let now = clock::now();
        while let Some(task) = self.deadlines.front().clone_pointer()
            && task.deadline.get() <= now
        {
            // SAFETY: only a blocked task has a deadline.
            unsafe { self.unblock(task) };
        }
        let staying = match reason {
            Reason::Idle => None,
            Reason::Interrupted(task) if now < self.slice_ends[core] => Some(task),
            Reason::Interrupted(task) | Reason::Yield(task) => {
                self.ready.push_back(task);
                None
            }
            // Relaxed: a waker stores to the word before it takes this lock.
            Reason::Wait { task, word, expected, .. } if word.load(Relaxed) != expected => {
                Some(task)
            }
            Reason::Wait { task, word, deadline, .. } => {
                self.block(task, word.as_ptr().addr(), deadline);
                None
            }
            Reason::Exit => {
                self.runnable -= 1;
                None
            }
        };
        let next = staying.or_else(|| self.ready.pop_front());
        if self.ready.is_empty() {
            self.slice_ends[core] = NEVER;
        } else if staying.is_none() || self.slice_ends[core] == NEVER {
            self.slice_ends[core] = self.next_slice_end();
        }
        self.idle = self.idle & !(1 << core) | u32::from(next.is_none()) << core;
        self.update_timer(core);
        next
    }

    fn is_deadlocked(&self) -> bool {
        self.runnable == 0 && self.deadlines.is_empty() && !self.has_handlers
    }
}

/// Makes the calling core the timekeeper, and sets the time slice in ticks.
pub fn init(slice: u64) {
    SCHEDULER.with(|scheduler| (scheduler.timekeeper, scheduler.slice) = (cpu::index(), slice));
}

/// Whether the calling core is the one that runs timer handlers.
pub fn is_timekeeper() -> bool {
    SCHEDULER.with(|scheduler| scheduler.timekeeper == cpu::index())
}

/// Adds a new thread.
///
/// # Safety
/// It is added once, and is sound to run from its registers.
pub unsafe fn add(task: &'static Task) {
    SCHEDULER.with(|scheduler| scheduler.make_ready(task));
}

/// The thread that the calling core is to run. With none, it should sleep until an interrupt.
///
/// # Safety
/// A trap calls it. A task in `reason` is the one that trapped, with its registers saved.
pub unsafe fn choose(reason: Reason<'_>) -> Option<&'static Task> {
    let (next, is_deadlocked) = SCHEDULER
        .with(|scheduler| (scheduler.choose(cpu::index(), reason), scheduler.is_deadlocked()));
    if is_deadlocked {
        crash::fatal(format_args!("deadlock: every thread is blocked, and nothing can wake one"));
    }
    next
}

/// Wakes up to `most` of the threads waiting on the word at `address`, longest waiting first.
pub fn wake(address: usize, most: usize) {
    SCHEDULER.with(|scheduler| {
        for _ in 0..most {
            match scheduler.waiting.lower_bound(Bound::Included(&address)).clone_pointer() {
                // SAFETY: it was just found among the blocked.
                Some(task) if task.waits_on.get() == address => unsafe { scheduler.unblock(task) },
                _ => break,
            }
        }
    });
}

/// Whether any thread is waiting on the word at `address`.
pub fn is_awaited(address: usize) -> bool {
    SCHEDULER.with(|scheduler| !scheduler.waiting.find(&address).is_null())
}

/// Asks for the timekeeper to be interrupted at `alarm`, and says whether any handler is attached.
pub fn set_alarm(alarm: u64, has_handlers: bool) {
    SCHEDULER.with(|scheduler| {
        let is_sooner = alarm < core::mem::replace(&mut scheduler.alarm, alarm);
        scheduler.has_handlers = has_handlers;
        if is_sooner || scheduler.timekeeper == cpu::index() {
            scheduler.update_timer(scheduler.timekeeper);
        }
    });
}
