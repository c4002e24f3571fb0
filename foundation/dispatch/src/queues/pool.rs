//! The threads that run queued work.
//!
//! A pool keeps a few threads running while it has work. One that blocks stops counting, so another
//! takes its place. As on Darwin, serial queues have a pool of their own, so that long work on the
//! global queues cannot hold them up.

use alloc::collections::LinkedList;
use core::time::Duration;

use bare_objc_kernel::sync::SpinLock;
use bare_objc_kernel::{machine, thread};
use bare_objc_runtime::ffi::fatal;
use bare_objc_runtime::with_pool;

use super::current;
use super::work::Work;
use crate::waiting::deadline::Deadline;
use crate::waiting::permits::Permits;

/// Programs for a Mac count on a few pieces of work running at once, even if they spin.
const LEAST_WIDTH: usize = 4;
/// How long a thread with nothing to do lives.
const PATIENCE: Duration = Duration::from_secs(1);

/// A quality of service. Of the work that is waiting for a thread, the highest goes first.
#[doc(alias = "qos_class_t")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Qos {
    UserInteractive,
    UserInitiated,
    Default,
    Utility,
    Background,
}

impl Qos {
    pub(crate) const ALL: [Self; 5] = [
        Self::UserInteractive,
        Self::UserInitiated,
        Self::Default,
        Self::Utility,
        Self::Background,
    ];
}

/// Where work waits for a thread.
#[derive(Clone, Copy)]
pub struct Lane {
    pub is_for_serial_queues: bool,
    pub qos: Qos,
}

impl Lane {
    pub const fn global(qos: Qos) -> Self {
        Self { is_for_serial_queues: false, qos }
    }

    /// The lane whose work the calling thread is running.
    pub fn current() -> Option<Self> {
        let number = current::job().checked_sub(1)?;
        Some(Self { is_for_serial_queues: number % 2 == 1, qos: Qos::ALL[number / 2] })
    }

    fn number(self) -> usize {
        1 + 2 * self.qos as usize + usize::from(self.is_for_serial_queues)
    }

    pub fn submit(self, work: Work) {
        self.pool().change(|state| {
            state.lanes[self.qos as usize].push_back(work);
            state.waiting += 1;
        });
    }

    fn pool(self) -> &'static Pool {
        static POOLS: [Pool; 2] = [Pool::new(false), Pool::new(true)];
        &POOLS[usize::from(self.is_for_serial_queues)]
    }
}

struct Pool {
    is_for_serial_queues: bool,
    state: SpinLock<State>,
    /// What idle threads sleep on.
    calls: Permits,
}

struct State {
    lanes: [LinkedList<Work>; Qos::ALL.len()],
    /// How much work the lanes hold.
    waiting: usize,
    threads: usize,
    /// Those that are neither idle nor blocked.
    running: usize,
    /// Those among the running that have been called, and have not yet looked for work.
    arriving: usize,
    idle: usize,
}

fn width() -> usize {
    machine::board().cores.len().max(LEAST_WIDTH)
}

impl Pool {
    const fn new(is_for_serial_queues: bool) -> Self {
        let lanes = [const { LinkedList::new() }; _];
        let state = State { lanes, waiting: 0, threads: 0, running: 0, arriving: 0, idle: 0 };
        Self { is_for_serial_queues, state: SpinLock::new(state), calls: Permits::new(0) }
    }

    /// Darwin's limits.
    fn most_threads(&self) -> usize {
        if self.is_for_serial_queues { 512 } else { 64 }
    }

    /// Makes a change, and calls one more thread to work if there is then need and room.
    fn change(&'static self, change: impl FnOnce(&mut State)) {
        let must_be_new = self.state.with(|state| {
            change(state);
            let is_wanted = state.waiting > state.arriving && state.running < width();
            if !is_wanted || state.idle == 0 && state.threads == self.most_threads() {
                return None;
            }
            let must_be_new = state.idle == 0;
            state.idle -= usize::from(!must_be_new);
            state.threads += usize::from(must_be_new);
            state.running += 1;
            state.arriving += 1;
            Some(must_be_new)
        });
        match must_be_new {
            Some(true) => self.start_thread(),
            Some(false) => _ = self.calls.give(),
            None => {}
        }
    }

    #[cold]
    fn start_thread(&'static self) {
        let Err(error) = thread::spawn(|| self.serve()) else { return };
        // The threads that there are will get to the work.
        let threads = self.state.with(|state| {
            state.running -= 1;
            state.arriving -= 1;
            state.threads -= 1;
            state.threads
        });
        if threads == 0 {
            fatal(format_args!("cannot start a thread to run a queue's work: {error}"));
        }
    }

    fn serve(&'static self) {
        thread::on_block(Some(note_blocking));
        loop {
            let mut has_just_arrived = true;
            while let Some((qos, work)) = self.next(core::mem::take(&mut has_just_arrived)) {
                let lane = Lane { is_for_serial_queues: self.is_for_serial_queues, qos };
                current::set_job(lane.number());
                with_pool(|| work.run());
                current::set_job(0);
            }
            if !self.await_call() {
                return;
            }
        }
    }

    /// The most urgent work. With none, or with too many threads running, the caller is now idle.
    fn next(&self, has_just_arrived: bool) -> Option<(Qos, Work)> {
        self.state.with(|state| {
            state.arriving -= usize::from(has_just_arrived);
            if state.waiting == 0 || state.running > width() {
                state.running -= 1;
                state.idle += 1;
                return None;
            }
            state.waiting -= 1;
            let mut lanes = Qos::ALL.into_iter().zip(&mut state.lanes);
            lanes.find_map(|(qos, lane)| Some((qos, lane.pop_front()?)))
        })
    }

    /// Says whether the thread is wanted. If not, it has left the pool.
    fn await_call(&self) -> bool {
        while !self.calls.take(Deadline::after(PATIENCE)) {
            // If none is counted as idle, a call for this one is on its way.
            let has_left = self.state.with(|state| {
                let may_leave = state.idle > 0;
                state.idle -= usize::from(may_leave);
                state.threads -= usize::from(may_leave);
                may_leave
            });
            if has_left {
                return false;
            }
        }
        true
    }
}

fn note_blocking(is_blocked: bool) {
    let Some(lane) = Lane::current() else { return };
    if is_blocked {
        lane.pool().change(|state| state.running -= 1);
    } else {
        lane.pool().state.with(|state| state.running += 1);
    }
}
