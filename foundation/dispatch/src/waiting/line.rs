//! The heart of a queue: a gate, and the line of work and of threads that wait to pass it.
//!
//! The gate is one word, so a thread that finds nobody in line passes with one atomic step, and
//! leaves with another. Whenever anything is in line, the word's `ATTENTION` bit is set: newcomers
//! then join the line, and whoever leaves moves it on. Setting the bit and leaving both rewrite the
//! word, so either the leaver sees the bit, or the one who set it sees the gate free.

use alloc::collections::LinkedList;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::deadline::Deadline;
use super::event::Event;
use super::system::{self, Arc, AtomicU32, SpinLock};

/// The low bits count those who are inside with shared access.
const EXCLUSIVE: u32 = 1 << 30;
const ATTENTION: u32 = 1 << 31;

/// Its value is what it adds to the gate's word.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u32)]
pub enum Access {
    /// Alongside others: ordinary work on a concurrent queue.
    Shared = 1,
    /// Alone: a barrier, or any work on a serial queue.
    Exclusive = EXCLUSIVE,
}

/// What has been let through the gate, and now needs a thread. That thread calls [`Line::leave`].
pub enum Admitted<W> {
    /// One piece of work, with shared access.
    Shared(W),
    /// Exclusive access, for as much of [`Line::next_in_turn`] as the thread cares to run.
    Turn,
}

/// Where admitted work goes.
pub trait Route {
    /// Whether passing the gate is all that a thread needs to do.
    fn is_direct(&self) -> bool;
}

/// Whether a queue or a source may run.
#[derive(Default)]
pub struct Suspension {
    count: usize,
    is_inactive: bool,
}

impl Suspension {
    pub const fn new(is_inactive: bool) -> Self {
        Self { count: 0, is_inactive }
    }

    pub fn is_running(&self) -> bool {
        self.count == 0 && !self.is_inactive
    }

    pub fn suspend(&mut self) {
        self.count += 1;
    }

    /// Says whether there was a suspension to undo, or else an activation still to make.
    pub fn resume(&mut self) -> bool {
        let Some(count) = self.count.checked_sub(1) else {
            return core::mem::take(&mut self.is_inactive);
        };
        self.count = count;
        true
    }

    pub fn activate(&mut self) {
        self.is_inactive = false;
    }
}

enum Entry<W> {
    Work(W),
    Thread(Arc<Event>),
}

pub struct State<W, R> {
    entries: LinkedList<(Access, Entry<W>)>,
    has_attention: bool,
    pub suspension: Suspension,
    pub route: R,
}

impl<W, R> State<W, R> {
    pub fn length(&self) -> usize {
        self.entries.len()
    }
}

/// `start` is called under the lock, so work reaches the route in the order in which it was pushed.
pub struct Line<W, R> {
    gate: AtomicU32,
    state: SpinLock<State<W, R>>,
}

impl<W, R: Route> Line<W, R> {
    pub fn new(route: R, suspension: Suspension) -> Self {
        let has_attention = !route.is_direct() || !suspension.is_running();
        Self {
            gate: AtomicU32::new(if has_attention { ATTENTION } else { 0 }),
            state: SpinLock::new(State {
                entries: LinkedList::new(),
                has_attention,
                suspension,
                route,
            }),
        }
    }

    /// Passes the gate if it is open, nobody is in line, and the route is direct.
    #[inline(always)]
    pub fn try_enter(&self, access: Access) -> bool {
        match access {
            Access::Exclusive => self.gate.compare_exchange(0, EXCLUSIVE, Acquire, Relaxed).is_ok(),
            Access::Shared => self.pass(access, EXCLUSIVE | ATTENTION),
        }
    }

    /// Blocks until the calling thread is through the gate.
    pub fn enter(&self, access: Access, start: impl Fn(&R, Admitted<W>)) {
        let admitted = Arc::new(Event::default());
        let entry = (access, Entry::Thread(admitted.clone()));
        self.change(|state| state.entries.push_back(entry), start);
        admitted.wait(Deadline::NEVER);
    }

    #[inline]
    pub fn push(&self, access: Access, work: W, start: impl Fn(&R, Admitted<W>)) {
        let may_go_on = self.state.with(|state| {
            state.entries.push_back((access, Entry::Work(work)));
            // Behind others, it changes nothing about who may pass.
            state.entries.len() == 1 && self.reconsider(state, &start)
        });
        if may_go_on {
            self.advance(start);
        }
    }

    #[inline(always)]
    pub fn leave(&self, access: Access, start: impl Fn(&R, Admitted<W>)) {
        if self.gate.fetch_sub(access as u32, Release) & ATTENTION != 0 {
            self.advance(start);
        }
    }

    /// For the thread that has a [`Turn`](Admitted::Turn): the next work that it may run.
    #[inline]
    pub fn next_in_turn(&self) -> Option<W> {
        self.state.with(|state| {
            let is_next = matches!(state.entries.front()?, (Access::Exclusive, Entry::Work(_)));
            match (is_next && state.suspension.is_running())
                .then(|| state.entries.pop_front())??
            {
                (_, Entry::Work(work)) => Some(work),
                (_, Entry::Thread(_)) => None,
            }
        })
    }

    pub fn read<T>(&self, read: impl FnOnce(&State<W, R>) -> T) -> T {
        self.state.with(|state| read(state))
    }

    /// Makes a change, and lets through whatever can then pass.
    #[inline]
    pub fn change<T>(
        &self,
        change: impl FnOnce(&mut State<W, R>) -> T,
        start: impl Fn(&R, Admitted<W>),
    ) -> T {
        let (result, may_go_on) = self.state.with(|state| {
            let result = change(state);
            (result, self.reconsider(state, &start))
        });
        if may_go_on {
            self.advance(start);
        }
        result
    }

    /// One at a time, as interrupts are masked while the lock is held.
    #[inline(never)]
    fn advance(&self, start: impl Fn(&R, Admitted<W>)) {
        while self.state.with(|state| self.reconsider(state, &start)) {}
    }

    /// Lets the first in line through if it can pass, and says whether the next might too.
    #[inline(never)]
    fn reconsider(&self, state: &mut State<W, R>, start: &impl Fn(&R, Admitted<W>)) -> bool {
        self.update_attention(state);
        let Some(&(access, ref entry)) = state.entries.front() else { return false };
        let obstacles = if access == Access::Shared { EXCLUSIVE } else { !ATTENTION };
        if !state.suspension.is_running() || !self.pass(access, obstacles) {
            return false;
        }
        if access == Access::Exclusive && matches!(entry, Entry::Work(_)) {
            start(&state.route, Admitted::Turn);
            return false;
        }
        match state.entries.pop_front() {
            Some((_, Entry::Work(work))) => start(&state.route, Admitted::Shared(work)),
            Some((_, Entry::Thread(admitted))) => admitted.signal(),
            None => {}
        }
        self.update_attention(state);
        access == Access::Shared && !state.entries.is_empty()
    }

    #[inline(always)]
    fn pass(&self, access: Access, obstacles: u32) -> bool {
        let step = |word| (word & obstacles == 0).then(|| word + access as u32);
        self.gate.fetch_update(Acquire, Relaxed, step).is_ok()
    }

    #[inline]
    fn update_attention(&self, state: &mut State<W, R>) {
        let is_needed =
            !state.entries.is_empty() || !state.suspension.is_running() || !state.route.is_direct();
        if core::mem::replace(&mut state.has_attention, is_needed) != is_needed {
            self.gate.fetch_xor(ATTENTION, Relaxed);
        }
    }
}

/// Stops the program unless [`Suspension::resume`] found something to resume.
pub fn expect_balanced(was_suspended: bool, object: &dyn core::fmt::Display) {
    if !was_suspended {
        system::fatal(format_args!("dispatch_resume of {object}, which is not suspended"));
    }
}
