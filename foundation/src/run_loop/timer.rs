//! `NSTimer`, but for the methods that add one to the current loop.

use core::time::Duration;

use super::membership::Membership;
use super::schedule::Shelf;
use crate::define::*;
use crate::messaging::invocation::NSInvocation;
use crate::sharing::time::{date_of, deadline_at, duration};
use crate::sharing::*;
use crate::values::date::{NSDate, date};

/// What a timer with an interval of zero or less gets, as on a Mac.
const LEAST_INTERVAL: f64 = 0.0001;

pub type Callback = Arc<dyn Fn(&NSTimer) -> Result<()> + Send + Sync>;

/// When a timer first fires.
#[derive(Clone, Copy)]
pub enum Start {
    /// This many seconds from now.
    After(f64),
    /// In seconds from the start of 2001.
    At(f64),
}

#[derive(Default)]
struct Timing {
    /// The date, if the program gave one: a deadline would not give it back exactly.
    date: Option<f64>,
    deadline: u64,
    /// Zero if it does not repeat.
    interval: f64,
    tolerance: f64,
    is_firing: bool,
    /// Both go when it is invalidated, which breaks any cycle through its target.
    callback: Option<Callback>,
    user_info: Option<SharedObject>,
}

pub struct State {
    pub membership: Membership,
    timing: SpinLock<Timing>,
}

impl Default for State {
    fn default() -> Self {
        let membership = Membership::new(Shelf::Timers, 0);
        Self { membership, timing: SpinLock::new(Timing::default()) }
    }
}

class! {
    pub struct NSTimer: NSObject where Self: Sync {
        ivars: State = State::default(),
        include: [CONSTRUCTORS, METHODS],
    }
}

methods! { const CONSTRUCTORS for NSTimer {
    "initWithFireDate:interval:target:selector:userInfo:repeats:" =>
    init at_with_target(
        &self,
        first: &NSDate,
        interval: f64,
        target: Any,
        action: Action,
        user_info: Any,
        repeats: bool,
    ) -> Result<()> {
        let start = Start::At(first.seconds()?);
        self.set_up(start, repeats.then_some(interval), sending(target, action)?, user_info);
        Ok(())
    }

    "initWithFireDate:interval:repeats:block:" =>
    init at_with_block(&self, first: &NSDate, interval: f64, repeats: bool, block: &Block<(Id,)>) -> Result<()> {
        self.set_up(Start::At(first.seconds()?), repeats.then_some(interval), calling(block), None);
        Ok(())
    }

    "timerWithTimeInterval:target:selector:userInfo:repeats:" =>
    pub fn with_target(
        _class,
        interval: f64,
        target: Any,
        action: Action,
        user_info: Any,
        repeats: bool,
    ) -> Result<Strong<NSTimer>> {
        every(interval, repeats, sending(target, action)?, user_info)
    }

    "timerWithTimeInterval:repeats:block:" =>
    pub fn with_block(_class, interval: f64, repeats: bool, block: &Block<(Id,)>) -> Result<Strong<NSTimer>> {
        every(interval, repeats, calling(block), None)
    }

    "timerWithTimeInterval:invocation:repeats:" =>
    pub fn with_invocation(_class, interval: f64, invocation: &NSInvocation, repeats: bool) -> Result<Strong<NSTimer>> {
        invocation.retain_arguments()?;
        let invocation = share(invocation);
        let invoke = move |_: &NSTimer| Object::downcast(&invocation).map_or(Ok(()), NSInvocation::invoke);
        every(interval, repeats, Arc::new(invoke), None)
    }
} }

methods! { const METHODS for NSTimer {
    "isValid" => fn is_valid(&self) -> bool { self.ivars().membership.is_valid() }
    "invalidate" => fn invalidate(&self) { self.retire() }
    "timeInterval" => pub fn interval(&self) -> f64 { self.timing(|timing| timing.interval) }
    "userInfo" => fn user_info(&self) -> Option<Owned> { self.timing(|it| unshare(&it.user_info)) }
    "fireDate" => fn next_date(&self) -> Result<Owned> { date(self.fire_date()) }
    "tolerance" => pub fn tolerance(&self) -> f64 { self.timing(|timing| timing.tolerance) }

    "setTolerance:" => pub fn set_tolerance(&self, tolerance: f64) {
        self.timing(|timing| timing.tolerance = tolerance.max(0.0))
    }

    "setFireDate:" => fn set_next_date(&self, next: &NSDate) -> Result<()> {
        self.move_to(Start::At(next.seconds()?));
        Ok(())
    }

    "fire" => fn fire(&self) -> Result<()> {
        let this = self.retain();
        let (callback, repeats) = this.timing(|it| (it.callback.clone(), it.interval > 0.0));
        let outcome = callback.map_or(Ok(()), |callback| callback(&this));
        if !repeats {
            this.retire();
        }
        outcome
    }
} }

fn sending(target: Any, action: Action) -> Result<Callback> {
    let (target, action) = (target.map(share), action.required()?);
    Ok(Arc::new(move |timer| target.iter().try_for_each(|target| action.send(target, Some(timer)))))
}

pub fn calling(block: &Block<(Id,)>) -> Callback {
    let block = Shared(block.copy());
    Arc::new(move |timer| block.call((timer.as_ptr(),)))
}

fn every(
    interval: f64,
    repeats: bool,
    callback: Callback,
    user_info: Any,
) -> Result<Strong<NSTimer>> {
    timer(Start::After(positive(interval)), repeats.then_some(interval), callback, user_info)
}

fn positive(interval: f64) -> f64 {
    if interval > 0.0 { interval } else { LEAST_INTERVAL }
}

/// It repeats if it has an interval.
pub fn timer(
    start: Start,
    interval: Option<f64>,
    callback: Callback,
    user_info: Any,
) -> Result<Strong<NSTimer>> {
    let timer = NSTimer::with_ivars(State::default())?;
    timer.set_up(start, interval, callback, user_info);
    Ok(timer)
}

impl NSTimer {
    fn timing<R>(&self, use_it: impl FnOnce(&mut Timing) -> R) -> R {
        self.ivars().timing.with(use_it)
    }

    fn set_up(&self, start: Start, interval: Option<f64>, callback: Callback, user_info: Any) {
        let new = Timing {
            interval: interval.map_or(0.0, positive),
            callback: Some(callback),
            user_info: user_info.map(share),
            ..Timing::default()
        };
        drop(self.timing(|timing| core::mem::replace(timing, new)));
        self.move_to(start);
    }

    pub fn move_to(&self, next: Start) {
        let (date, deadline) = match next {
            Start::After(seconds) => (None, Deadline::after(duration(seconds))),
            Start::At(date) => (Some(date), deadline_at(date)),
        };
        self.timing(|timing| self.set_deadline(timing, date, deadline));
    }

    fn set_deadline(&self, timing: &mut Timing, date: Option<f64>, deadline: Deadline) {
        (timing.date, timing.deadline) = (date, deadline.0);
        self.ivars().membership.set_rank(deadline.0);
    }

    pub fn fire_date(&self) -> f64 {
        let (date, deadline) = self.timing(|timing| (timing.date, Deadline(timing.deadline)));
        date.unwrap_or_else(|| date_of(deadline))
    }

    /// When a loop is to fire it. A loop that its own callback runs is not to.
    pub fn deadline(&self) -> Option<Deadline> {
        self.timing(|timing| (!timing.is_firing).then_some(Deadline(timing.deadline)))
    }

    /// The caller has a count of the timer.
    pub fn fire_if_due(&self, now: Deadline) -> Result<()> {
        let Some((callback, due)) = self.timing(|timing| {
            let is_due = !timing.is_firing && timing.deadline <= now.0;
            timing.is_firing |= is_due;
            is_due.then(|| (timing.callback.clone(), timing.deadline))
        }) else {
            return Ok(());
        };
        trace!(Queue, None, "timer", "{} is due, and fires", Identity(self));
        let outcome = callback.map_or(Ok(()), |callback| callback(self));
        let repeats = self.timing(|timing| {
            timing.is_firing = false;
            // The callback may have put it off.
            if timing.interval > 0.0 && timing.deadline <= due {
                self.set_deadline(
                    timing,
                    None,
                    next_beat(Deadline(due), duration(timing.interval)),
                );
            }
            timing.interval > 0.0
        });
        if !repeats {
            self.retire();
        }
        outcome
    }

    pub fn retire(&self) {
        let this = self.retain();
        this.ivars().membership.invalidate();
        drop(this.timing(|timing| (timing.callback.take(), timing.user_info.take())));
    }
}

/// The first time still to come that is a whole number of intervals after `due`.
fn next_beat(due: Deadline, interval: Duration) -> Deadline {
    let interval = Deadline::PAST.plus(interval).0.max(1);
    let beats = Deadline::now().0.saturating_sub(due.0) / interval + 1;
    Deadline(due.0.saturating_add(beats.saturating_mul(interval)))
}
