//! `NSRunLoop`.

use core::sync::atomic::Ordering::Release;

use super::mode::Mode;
use super::request::{Message, Request, Task};
use super::schedule::{Schedule, Shelf};
use super::source::{NSPort, Source};
use super::timer::NSTimer;
use super::turn::{Ending, Run, Status, next_timer};
use crate::collections::array::NSArray;
use crate::define::*;
use crate::messaging::invocation::NSInvocation;
use crate::sharing::time::deadline_of;
use crate::sharing::*;
use crate::text::string::NSString;
use crate::threads::thread::{self, NSThread};
use crate::values::date::{NSDate, date};

pub struct State {
    pub schedule: Arc<Schedule>,
    pub status: Status,
}

class! {
    pub struct NSRunLoop: NSObject where Self: Sync {
        ivars: State = State { schedule: Arc::new(Schedule::new(false)), status: Status::default() },
        include: [ACCESS, INPUTS, RUNNING],
    }
}

/// `CFRunLoopRef`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct LoopPointer(Id);

plain_data!(unsafe LoopPointer = "^{__CFRunLoop=}");

methods! { const ACCESS for NSRunLoop {
    "currentRunLoop" => fn current(_class) -> Result<Id> { Ok(current()?.as_ptr()) }
    "mainRunLoop" => fn main(_class) -> Result<Id> { Ok(main()?.as_ptr()) }
    "getCFRunLoop" => fn pointer(&self) -> LoopPointer { LoopPointer(self.as_ptr()) }

    "currentMode" => pub fn current_mode(&self) -> Result<Option<Owned>> {
        self.ivars().status.mode.with(|mode| *mode).map(Mode::name).transpose()
    }

    "_threadWillExit" => fn close(&self) -> Result<()> {
        let schedule = self.schedule();
        let modes = schedule.used_modes().into_iter().chain([Mode::COMMON]);
        for mode in modes {
            let sources = schedule.all(mode, Shelf::Sources);
            sources.filter_map(|it| it.downcast::<Source>().ok()).try_for_each(|it| it.remove(schedule, mode))?;
        }
        // A timer can be in no other loop, and may be all that keeps its target alive.
        schedule.close().filter_map(|it| it.downcast::<NSTimer>().ok()).for_each(|it| it.retire());
        Ok(())
    }
} }

methods! { const INPUTS for NSRunLoop {
    "addTimer:forMode:" => fn add_timer(&self, timer: &NSTimer, mode: &NSString) -> Result<()> {
        timer.ivars().membership.add(timer, self.schedule(), Mode::named(mode)?);
        Ok(())
    }

    "addPort:forMode:" => fn add_port(&self, port: &NSPort, mode: &NSString) -> Result<()> {
        port.ivars().add(port, self.schedule(), Mode::named(mode)?);
        Ok(())
    }

    "removePort:forMode:" => fn remove_port(&self, port: &NSPort, mode: &NSString) -> Result<()> {
        port.retain().ivars().remove(self.schedule(), Mode::named(mode)?);
        Ok(())
    }

    "performBlock:" => fn perform(&self, block: &Block<()>) -> Result<()> {
        self.add_block(&[Mode::DEFAULT], block)
    }

    "performInModes:block:" => fn perform_in(&self, modes: &NSArray, block: &Block<()>) -> Result<()> {
        self.add_block(&Mode::all_named(modes)?, block)
    }

    "performSelector:target:argument:order:modes:" =>
    fn perform_in_order(
        &self,
        action: Action,
        target: &Object,
        argument: Any,
        order: usize,
        modes: &NSArray,
    ) -> Result<()> {
        let task = Task::Message(Message::new(target, action, argument)?);
        Request::submit(self.schedule(), &Mode::all_named(modes)?, (Shelf::Ordered, order as u64), task).map(drop)
    }

    "cancelPerformSelector:target:argument:" =>
    fn cancel_one(&self, action: Action, target: Any, argument: Any) -> Result<()> {
        self.cancel_ordered(target, Some((action, argument)))
    }

    "cancelPerformSelectorsWithTarget:" => fn cancel_all(&self, target: Any) -> Result<()> {
        self.cancel_ordered(target, None)
    }
} }

methods! { const RUNNING for NSRunLoop {
    "run" => fn run(&self) -> Result<()> { run_until(Deadline::NEVER) }

    "runUntilDate:" => fn run_until_date(&self, limit: Option<&NSDate>) -> Result<()> {
        run_until(deadline_of(limit)?)
    }

    "runMode:beforeDate:" => fn run_mode(&self, mode: &NSString, limit: Option<&NSDate>) -> Result<bool> {
        let ending = run(Mode::named(mode)?, deadline_of(limit)?, true)?;
        // The main loop finishes only when nothing can ever reach it again.
        Ok(ending.is_some_and(|ending| ending != Ending::Finished || !self.schedule().is_main))
    }

    "acceptInputForMode:beforeDate:" =>
    fn accept_input(&self, mode: &NSString, limit: Option<&NSDate>) -> Result<()> {
        run(Mode::named(mode)?, deadline_of(limit)?, true).map(drop)
    }

    "limitDateForMode:" => fn limit_date(&self, mode: &NSString) -> Result<Option<Owned>> {
        let mode = Mode::named(mode)?;
        if run(mode, Deadline::PAST, true)?.is_none() {
            return Ok(None);
        }
        match next_timer(self.schedule(), mode) {
            Some((timer, _)) => date(timer.fire_date()).map(Some),
            None => NSDate::future(NSDate::class()),
        }
    }
} }

category!(NSTimer (NSRunLoop): SCHEDULING);

methods! { const SCHEDULING for NSTimer {
    "scheduledTimerWithTimeInterval:target:selector:userInfo:repeats:" =>
    fn scheduled_with_target(
        class,
        interval: f64,
        target: Any,
        action: Action,
        user_info: Any,
        repeats: bool,
    ) -> Result<Option<Owned>> {
        scheduled(NSTimer::with_target(class, interval, target, action, user_info, repeats)?)
    }

    "scheduledTimerWithTimeInterval:repeats:block:" =>
    fn scheduled_with_block(class, interval: f64, repeats: bool, block: &Block<(Id,)>) -> Result<Option<Owned>> {
        scheduled(NSTimer::with_block(class, interval, repeats, block)?)
    }

    "scheduledTimerWithTimeInterval:invocation:repeats:" =>
    fn scheduled_with_invocation(class, interval: f64, invocation: &NSInvocation, repeats: bool) -> Result<Option<Owned>> {
        scheduled(NSTimer::with_invocation(class, interval, invocation, repeats)?)
    }
} }

fn scheduled(made: Option<Owned>) -> Result<Option<Owned>> {
    if let Some(timer) = made.as_deref().and_then(Object::downcast::<NSTimer>) {
        timer.ivars().membership.add(timer, current()?.schedule(), Mode::DEFAULT);
    }
    Ok(made)
}

/// `None` if the thread has ended.
pub fn of_thread(thread: &NSThread) -> Result<Option<Strong<NSRunLoop>>> {
    let run_loop = thread.run_loop(|| {
        let schedule = Arc::new(Schedule::new(thread == thread::main()));
        let made = NSRunLoop::with_ivars(State { schedule, status: Status::default() })?;
        made.schedule().owner.store(Some(&made));
        Ok(made.into_object())
    })?;
    Ok(run_loop.and_then(|run_loop| run_loop.downcast().ok()))
}

pub fn current() -> Result<Strong<NSRunLoop>> {
    of_thread(&*thread::current()?)?
        .ok_or_else(|| invalid("the thread is ending, and has no run loop"))
}

pub fn main() -> Result<Strong<NSRunLoop>> {
    require(of_thread(thread::main())?, "the main run loop")
}

/// As on a Mac, it is the calling thread's loop that runs, whichever is asked to.
pub fn run(mode: Mode, limit: Deadline, returns_after_source: bool) -> Result<Option<Ending>> {
    let this = current()?;
    let State { schedule, status } = this.ivars();
    let limit = if limit.has_passed() { Deadline::PAST } else { limit };
    Run { schedule, status, mode, limit, returns_after_source }.run()
}

/// Stopping ends only one of these runs.
fn run_until(limit: Deadline) -> Result<()> {
    while let Some(Ending::Stopped) = run(Mode::DEFAULT, limit, false)? {}
    Ok(())
}

impl NSRunLoop {
    pub fn schedule(&self) -> &Arc<Schedule> {
        &self.ivars().schedule
    }

    /// Ends the innermost run, if there is one.
    pub fn stop(&self) {
        self.ivars().status.is_stopped.store(true, Release);
        self.schedule().changed().signal();
    }

    pub fn add_block(&self, modes: &[Mode], block: &Block<()>) -> Result<()> {
        let task = Task::Block(Shared(block.copy()));
        Request::submit(self.schedule(), modes, (Shelf::Blocks, 0), task).map(drop)
    }

    fn cancel_ordered(&self, target: Any, only: Option<(Action, Any)>) -> Result<()> {
        let modes = self.schedule().used_modes().into_iter();
        let all = modes.flat_map(|mode| self.schedule().all(mode, Shelf::Ordered));
        all.filter_map(|it| it.downcast::<Request>().ok())
            .try_for_each(|it| it.cancel_if(target, only))
    }
}
