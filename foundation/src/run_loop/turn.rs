//! Running a loop: the turn that Apple's Threading Programming Guide sets out, step by step.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use bare_objc_dispatch::main_thread;
use bare_objc_kernel::thread;
use bare_objc_runtime::autoreleasepool;

use super::mode::Mode;
use super::observer::{Activity, Observer};
use super::request::Request;
use super::schedule::{Schedule, Shelf};
use super::source::Source;
use super::timer::NSTimer;
use crate::define::*;
use crate::sharing::*;

/// `CFRunLoopRunResult`.
#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    /// Nothing is left that could wake the loop.
    Finished = 1,
    Stopped,
    TimedOut,
    HandledSource,
}

/// What other threads may ask about the innermost run.
pub struct Status {
    pub mode: SpinLock<Option<Mode>>,
    pub is_stopped: AtomicBool,
    pub is_waiting: AtomicBool,
}

impl Default for Status {
    fn default() -> Self {
        let [is_stopped, is_waiting] = [false; 2].map(AtomicBool::new);
        Self { mode: SpinLock::new(None), is_stopped, is_waiting }
    }
}

/// Every thread is blocked for good, so nothing more can reach the main queue.
static HAS_STALLED: AtomicBool = AtomicBool::new(false);
/// A loop ended for that reason, and none has done anything since. Another stall is a deadlock.
static STALL_WAS_REPORTED: AtomicBool = AtomicBool::new(false);

pub struct Run<'a> {
    pub schedule: &'a Schedule,
    pub status: &'a Status,
    pub mode: Mode,
    pub limit: Deadline,
    pub returns_after_source: bool,
}

impl Run<'_> {
    /// `None` if the mode has nothing to wait for.
    pub fn run(&self) -> Result<Option<Ending>> {
        if self.mode == Mode::COMMON || !self.has_input() {
            return Ok(None);
        }
        let outer_mode = self.status.mode.with(|mode| mode.replace(self.mode));
        let outer_is_stopped = self.status.is_stopped.swap(false, AcqRel);
        let ending = self.take_turns();
        self.status.is_stopped.store(outer_is_stopped && outer_mode.is_some(), Release);
        self.status.mode.with(|mode| *mode = outer_mode);
        ending.map(Some)
    }

    fn take_turns(&self) -> Result<Ending> {
        autoreleasepool(|_| self.tell(Activity::Entry))?;
        loop {
            if let Some(ending) = autoreleasepool(|_| self.turn())? {
                return autoreleasepool(|_| self.tell(Activity::Exit)).map(|()| ending);
            }
        }
    }

    fn turn(&self) -> Result<Option<Ending>> {
        self.schedule.take_waking();
        self.tell(Activity::BeforeTimers)?;
        self.run_requests(Shelf::Ordered)?;
        self.tell(Activity::BeforeSources)?;
        let ran_blocks = self.run_requests(Shelf::Blocks)?;
        let mut handled_source = self.run_requests(Shelf::Performs)? | self.perform_sources()?;

        let is_polling = handled_source || self.limit == Deadline::PAST;
        let mut has_stalled = false;
        if !is_polling && !self.main_queue_has_work() {
            self.tell(Activity::BeforeWaiting)?;
            has_stalled = !self.sleep();
            self.tell(Activity::AfterWaiting)?;
        }

        let fired_timers = self.fire_timers()?;
        handled_source |= self.serves_main_queue() && main_thread::drain();
        self.run_requests(Shelf::Blocks)?;
        if self.schedule.is_main && (has_stalled || ran_blocks || fired_timers || handled_source) {
            STALL_WAS_REPORTED.store(has_stalled, Relaxed);
        }

        Ok(if handled_source && self.returns_after_source {
            Some(Ending::HandledSource)
        } else if self.limit.has_passed() {
            Some(Ending::TimedOut)
        } else if self.status.is_stopped.load(Acquire) {
            Some(Ending::Stopped)
        } else {
            (has_stalled || !self.has_input()).then_some(Ending::Finished)
        })
    }

    fn serves_main_queue(&self) -> bool {
        self.schedule.is_main && self.schedule.is_common(self.mode)
    }

    fn main_queue_has_work(&self) -> bool {
        self.serves_main_queue() && main_thread::has_work()
    }

    fn has_input(&self) -> bool {
        self.schedule.stock(self.mode).has_input() || self.serves_main_queue()
    }

    fn each<T: ClassType>(&self, shelf: Shelf, last_rank: u64) -> impl Iterator<Item = Strong<T>> {
        self.schedule.items(self.mode, shelf, 0..=last_rank).filter_map(|it| it.downcast().ok())
    }

    fn tell(&self, activity: Activity) -> Result<()> {
        trace!(Queue, None, "run loop", "`kCFRunLoop{activity:?}`");
        self.each::<Observer>(Shelf::Observers, u64::MAX).try_for_each(|it| it.tell(activity))
    }

    /// Says whether there were any, as do the next two.
    fn run_requests(&self, shelf: Shelf) -> Result<bool> {
        self.each::<Request>(shelf, u64::MAX).try_fold(false, |any, it| Ok(it.run()? | any))
    }

    fn perform_sources(&self) -> Result<bool> {
        let mut handled = false;
        for source in self.each::<Source>(Shelf::Sources, u64::MAX) {
            handled |= source.perform()?;
            if handled && self.returns_after_source {
                break;
            }
        }
        Ok(handled)
    }

    fn fire_timers(&self) -> Result<bool> {
        let now = Deadline::now();
        self.each::<NSTimer>(Shelf::Timers, now.0)
            .try_fold(false, |_, it| it.fire_if_due(now).map(|()| true))
    }

    /// Sleeps until there is something to do. Gives false if there never will be.
    fn sleep(&self) -> bool {
        self.status.is_waiting.store(true, Release);
        let has_stalled = loop {
            let (deadline, stock) = (self.next_deadline(), self.schedule.stock(self.mode));
            let has_requests =
                [Shelf::Performs, Shelf::Blocks, Shelf::Ordered].map(|it| stock.has(it));
            if self.schedule.take_waking()
                || has_requests.contains(&true)
                || self.status.is_stopped.load(Acquire)
                || deadline.has_passed()
                || self.main_queue_has_work()
                || !stock.has_input() && !self.serves_main_queue()
            {
                break false;
            }
            if stock.has_input() || STALL_WAS_REPORTED.load(Relaxed) {
                self.schedule.changed().wait(deadline);
            } else if wait_for_main_queue(deadline) {
                break true;
            }
        };
        self.status.is_waiting.store(false, Release);
        !has_stalled
    }

    fn next_deadline(&self) -> Deadline {
        next_timer(self.schedule, self.mode).map_or(self.limit, |(_, due)| due.min(self.limit))
    }
}

/// The timer that the mode will fire next, and when.
pub fn next_timer(schedule: &Schedule, mode: Mode) -> Option<(Strong<NSTimer>, Deadline)> {
    schedule.all(mode, Shelf::Timers).find_map(|timer| {
        let timer = timer.downcast::<NSTimer>().ok()?;
        timer.deadline().map(|deadline| (timer, deadline))
    })
}

/// Sleeps as the main loop does when the main queue is its only input, and says whether it stalled.
/// A Mac would then sleep for ever, though Apple's documents say that the loop ends.
#[allow(unsafe_code)]
fn wait_for_main_queue(deadline: Deadline) -> bool {
    fn stall() {
        HAS_STALLED.store(true, Relaxed);
        main_thread::WAKE.signal();
    }
    // SAFETY: the hook only stores, and wakes a thread.
    let set_hook =
        |is_set: bool| unsafe { thread::before_deadlock(is_set.then_some(stall as fn())) };
    set_hook(true);
    main_thread::WAKE.wait(deadline);
    set_hook(false);
    HAS_STALLED.swap(false, Relaxed)
}
