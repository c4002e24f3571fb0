//! Which thread each core runs. All cores share two queues, each taken in order.
//!
//! A thread that has just woken goes ahead of the busy ones, for one short turn. Such turns are
//! paid for out of the time that busy threads have had, so those keep at least half of it.
//!
//! A core's timer ticks only while some thread is waiting for a core. The boot core also keeps
//! time for sleepers and timer handlers. A thread enters a queue only from a trap, with its
//! registers saved, so another core may resume it at once.
#![allow(unsafe_code)]

use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::Relaxed;

use bare_objc_board::MAX_CORES;
use intrusive_collections::{LinkedList, LinkedListLink, intrusive_adapter};

use super::task::{Claim, Task, Waking};
use super::waiting::Waiting;
use crate::arch::clock::{self, NEVER};
use crate::arch::cpu;
use crate::sync::SpinLock;
use crate::{crash, machine};

/// How many short turns make a time slice.
const SHORT_TURNS: u64 = 4;

intrusive_adapter!(Ready = &'static Task: Task { ready_link => LinkedListLink });

/// Why a core is choosing a thread.
#[derive(Clone, Copy)]
pub enum Reason<'a> {
    /// It has none.
    Idle,
    /// This one was interrupted, and goes on unless its time is up or another has woken.
    Interrupted(&'static Task),
    /// This one offers its turn.
    Yield(&'static Task),
    /// This one blocks, if `word` holds `expected`, until woken or `deadline`.
    Wait { task: &'static Task, word: &'a AtomicU32, expected: u32, deadline: u64 },
    /// Its thread has ended.
    Exit,
}

/// What one core is running.
#[derive(Clone, Copy)]
struct Turn {
    /// Up to when its time has been counted. `None` while the core is idle.
    counted: Option<u64>,
    /// Until when it counts as just woken.
    favoured_until: u64,
    end: u64,
}

struct Scheduler {
    woken: LinkedList<Ready>,
    busy: LinkedList<Ready>,
    waiting: Waiting,
    /// How many threads are running or ready.
    runnable: usize,
    /// One bit for each core that is asleep and has not been woken.
    idle: u32,
    slice: u64,
    turns: [Turn; MAX_CORES],
    /// The ticks for which woken threads may yet keep busy ones waiting.
    credit: i64,
    /// The ticks for which threads have run.
    total_time: u64,
    timekeeper: usize,
    /// When the next timer handler is due.
    alarm: u64,
    has_handlers: bool,
    last_resort: Option<fn()>,
}

// SAFETY: it touches only those fields of a task that its lock guards.
unsafe impl Send for Scheduler {}

/// All zeroes until [`init`], so that it takes no room in the image.
static SCHEDULER: SpinLock<Scheduler> = SpinLock::new(Scheduler {
    woken: LinkedList::new(Ready::NEW),
    busy: LinkedList::new(Ready::NEW),
    waiting: Waiting::new(),
    runnable: 0,
    idle: 0,
    slice: 0,
    turns: [Turn { counted: None, favoured_until: 0, end: 0 }; _],
    credit: 0,
    total_time: 0,
    timekeeper: 0,
    alarm: 0,
    has_handlers: false,
    last_resort: None,
});

impl Scheduler {
    fn unblock(&mut self, task: &'static Task, waking: Waking) {
        task.waking.set(waking);
        self.woken.push_back(task);
        self.find_core(self.short_turn());
    }

    /// Sees that a thread that has become ready gets a core: an idle one, or this one `within` ticks.
    fn find_core(&mut self, within: u64) {
        self.runnable += 1;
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
        let end = ticks_after(clock::now(), within);
        for core in machine::online_cores() {
            if self.turns[core].end == NEVER || core == me && end < self.turns[core].end {
                self.turns[core].end = end;
                self.update_timer(core);
            }
        }
    }

    fn block(&mut self, task: &'static Task, word: usize, deadline: u64) {
        self.runnable -= 1;
        let is_earliest = deadline != NEVER && deadline < self.next_deadline();
        self.waiting.add(task, word, deadline);
        if is_earliest {
            self.update_timer(self.timekeeper);
        }
    }

    fn short_turn(&self) -> u64 {
        self.slice.div_ceil(SHORT_TURNS)
    }

    fn next_deadline(&self) -> u64 {
        self.waiting.next_deadline().min(self.alarm)
    }

    /// Another core sets its own timer, as it does after any interrupt.
    fn update_timer(&self, core: usize) {
        if core != cpu::index() {
            return machine::wake(core);
        }
        let others = if core == self.timekeeper { self.next_deadline() } else { NEVER };
        clock::set_deadline(self.turns[core].end.min(others));
    }

    /// Counts the time that a core has run for since it was last counted, and gives it.
    fn count_time(&mut self, core: usize, now: u64) -> u64 {
        let Turn { counted: Some(since), favoured_until, .. } = self.turns[core] else { return 0 };
        let ran = now.saturating_sub(since);
        let favoured = favoured_until.saturating_sub(since).min(ran);
        let owed = if self.busy.is_empty() { 0 } else { 2 * favoured };
        self.credit = (self.credit + ran as i64 - owed as i64).min(self.short_turn() as i64);
        self.total_time += ran;
        ran
    }

    fn woken_go_first(&self) -> bool {
        !self.woken.is_empty() && (self.credit >= 0 || self.busy.is_empty())
    }

    fn may_go_on(&self, core: usize, now: u64) -> bool {
        let must_give_way = self.credit >= 0
            && !self.woken.is_empty()
            && now >= self.turns[core].favoured_until
            && self.runnable > machine::online_cores().count();
        now < self.turns[core].end && !must_give_way
    }

    fn choose(&mut self, core: usize, reason: Reason<'_>) -> Option<&'static Task> {
        let now = clock::now();
        let ran = self.count_time(core, now);
        if let Reason::Interrupted(task) | Reason::Yield(task) | Reason::Wait { task, .. } = reason
        {
            task.processor_time.update(|time| time + ran);
        }
        while let Some(task) = self.waiting.take_expired(now) {
            self.unblock(task, Waking::Unasked);
        }
        let staying = match reason {
            Reason::Idle => None,
            Reason::Interrupted(task) if self.may_go_on(core, now) => Some(task),
            Reason::Interrupted(task) | Reason::Yield(task) => {
                self.busy.push_back(task);
                None
            }
            // Relaxed: a waker stores to the word before it takes this lock, or under it.
            Reason::Wait { task, word, expected, .. } if word.load(Relaxed) != expected => {
                task.waking.set(Waking::Unasked);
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
        let next = staying.or_else(|| self.start_turn(core, now));
        self.turns[core].counted = next.map(|_| now);
        self.turns[core].end = self.end_of_turn(core, now);
        self.idle = self.idle & !(1 << core) | u32::from(next.is_none()) << core;
        self.update_timer(core);
        next
    }

    fn start_turn(&mut self, core: usize, now: u64) -> Option<&'static Task> {
        let is_favoured = self.woken_go_first();
        let favoured_until = if is_favoured { ticks_after(now, self.short_turn()) } else { 0 };
        self.turns[core] = Turn { counted: None, favoured_until, end: NEVER };
        if is_favoured { self.woken.pop_front() } else { self.busy.pop_front() }
    }

    fn end_of_turn(&self, core: usize, now: u64) -> u64 {
        let turn = &self.turns[core];
        let latest = match (self.woken.is_empty(), self.busy.is_empty()) {
            (true, true) => return NEVER,
            _ if now < turn.favoured_until => turn.favoured_until,
            (false, _) => ticks_after(now, self.short_turn()),
            (true, false) => ticks_after(now, self.slice),
        };
        turn.end.min(latest)
    }

    fn is_deadlocked(&self) -> bool {
        self.runnable == 0 && self.waiting.next_deadline() == NEVER && !self.has_handlers
    }
}

fn ticks_after(now: u64, ticks: u64) -> u64 {
    now.saturating_add(ticks).min(NEVER - 1)
}

/// Makes the calling core the timekeeper, and sets the time slice in ticks.
pub fn init(slice: u64) {
    SCHEDULER.with(|scheduler| {
        (scheduler.timekeeper, scheduler.slice, scheduler.alarm) = (cpu::index(), slice, NEVER);
    });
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
    SCHEDULER.with(|scheduler| {
        scheduler.busy.push_back(task);
        scheduler.find_core(scheduler.slice);
    });
}

/// The thread that the calling core is to run. With none, it should sleep until an interrupt.
///
/// # Safety
/// A trap calls it. A task in `reason` is the one that trapped, with its registers saved.
pub unsafe fn choose(reason: Reason<'_>) -> Option<&'static Task> {
    let (next, last_resort) = SCHEDULER.with(|scheduler| {
        let next = scheduler.choose(cpu::index(), reason);
        let last_resort = scheduler.is_deadlocked().then(|| scheduler.last_resort.take());
        // The hook counts as a thread while it runs, so that no other core gives up meanwhile.
        scheduler.runnable += usize::from(last_resort.is_some());
        (next, last_resort)
    });
    match last_resort {
        None => next,
        Some(None) => crash::fatal(format_args!(
            "deadlock: every thread is blocked, and nothing can wake one"
        )),
        Some(Some(hook)) => {
            hook();
            // SAFETY: this is still the trap, and the reason names no task.
            unsafe { choose(Reason::Exit) }
        }
    }
}

/// Has `hook` called once, in place of stopping the program, when every thread is blocked for good.
///
/// # Safety
/// The hook runs in a trap. It may wake threads, and must not allocate, free or block.
pub unsafe fn before_deadlock(hook: Option<fn()>) {
    SCHEDULER.with(|scheduler| scheduler.last_resort = hook);
}

/// The threads that wait on one word, longest waiting first.
pub struct Queue<'a> {
    scheduler: &'a mut Scheduler,
    word: usize,
}

impl Queue<'_> {
    /// What the first of them waits for.
    pub fn first(&self) -> Option<Claim> {
        self.scheduler.waiting.first(self.word).map(|task| task.claim.get())
    }

    /// Says whether there was one to wake.
    pub fn wake_first(&mut self, waking: Waking) -> bool {
        let first = self.scheduler.waiting.take_first(self.word);
        first.map(|task| self.scheduler.unblock(task, waking)).is_some()
    }
}

/// Runs `work` on the queue of the word at this address. No thread joins it or resumes meanwhile.
pub fn with_queue<R>(word: usize, work: impl FnOnce(&mut Queue<'_>) -> R) -> R {
    SCHEDULER.with(|scheduler| work(&mut Queue { scheduler, word }))
}

/// The ticks for which the calling thread has run, and those for which all threads have.
pub fn processor_times() -> (u64, u64) {
    SCHEDULER.with(|scheduler| {
        let now = clock::now();
        let uncounted = |turn: &Turn| turn.counted.map_or(0, |since| now.saturating_sub(since));
        let own = Task::current().processor_time.get() + uncounted(&scheduler.turns[cpu::index()]);
        (own, scheduler.total_time + scheduler.turns.iter().map(uncounted).sum::<u64>())
    })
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
