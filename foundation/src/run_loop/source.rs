//! Sources, which any thread signals and a loop then performs. And ports, which only keep a loop
//! from ending.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{AcqRel, Release};

use super::membership::Membership;
use super::mode::Mode;
use super::schedule::{Schedule, Shelf, rank_of};
use crate::define::*;
use crate::sharing::*;

pub trait Callbacks: Send + Sync {
    fn perform(&self) -> Result<()>;
    /// The source has been added to a mode of a loop, or else removed.
    fn moved(&self, is_added: bool, schedule: &Schedule, mode: Mode) -> Result<()>;
}

pub struct State {
    pub membership: Membership,
    pub order: isize,
    is_signalled: AtomicBool,
    callbacks: Option<Arc<dyn Callbacks>>,
}

impl State {
    fn new(order: isize, callbacks: Option<Arc<dyn Callbacks>>) -> Self {
        let membership = Membership::new(Shelf::Sources, rank_of(order));
        Self { membership, order, is_signalled: AtomicBool::new(false), callbacks }
    }
}

class! {
    pub struct __NSCFRunLoopSource: NSObject where Self: Sync {
        ivars: State = State::new(0, None),
    }
}

pub type Source = __NSCFRunLoopSource;

impl Source {
    pub fn create(order: isize, callbacks: Arc<dyn Callbacks>) -> Result<Strong<Self>> {
        Self::with_ivars(State::new(order, Some(callbacks)))
    }

    pub fn signal(&self) {
        self.ivars().is_signalled.store(true, Release);
    }

    /// Says whether it had been signalled.
    pub fn perform(&self) -> Result<bool> {
        let State { is_signalled, callbacks, .. } = self.ivars();
        let callbacks = callbacks.as_ref().filter(|_| is_signalled.swap(false, AcqRel));
        callbacks.map_or(Ok(false), |callbacks| callbacks.perform().map(|()| true))
    }

    pub fn add(&self, schedule: &Arc<Schedule>, mode: Mode) -> Result<()> {
        let is_added = self.ivars().membership.add(self, schedule, mode);
        if is_added { self.report(true, schedule, mode) } else { Ok(()) }
    }

    pub fn remove(&self, schedule: &Arc<Schedule>, mode: Mode) -> Result<()> {
        let this = self.retain();
        let was_there = this.ivars().membership.remove(schedule, mode);
        if was_there { this.report(false, schedule, mode) } else { Ok(()) }
    }

    pub fn invalidate(&self) -> Result<()> {
        let this = self.retain();
        let places = this.ivars().membership.invalidate().unwrap_or_default();
        places.iter().try_for_each(|(schedule, mode)| this.report(false, schedule, *mode))
    }

    /// The common modes are each reported by their own name.
    fn report(&self, is_added: bool, schedule: &Schedule, mode: Mode) -> Result<()> {
        let Some(callbacks) = &self.ivars().callbacks else { return Ok(()) };
        if mode != Mode::COMMON {
            return callbacks.moved(is_added, schedule, mode);
        }
        let mut common = schedule.used_modes().into_iter().filter(|&it| schedule.is_common(it));
        common.try_for_each(|mode| callbacks.moved(is_added, schedule, mode))
    }
}

class! {
    pub struct NSPort: NSObject where Self: Sync {
        ivars: Membership = Membership::new(Shelf::Ports, 0),
        include: [PORT],
    }
}

class! {
    pub struct NSMachPort: NSPort {}
}

methods! { const PORT for NSPort {
    "port" => fn port(_class) -> Result<Strong<NSMachPort>> { NSMachPort::new() }
    "isValid" => fn is_valid(&self) -> bool { self.ivars().is_valid() }
    "invalidate" => fn invalidate(&self) { self.retain().ivars().invalidate(); }
} }
