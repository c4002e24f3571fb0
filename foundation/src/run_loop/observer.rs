//! Observers, which are told of the stages of a loop's turn.

use core::sync::atomic::AtomicBool;
use core::sync::atomic::Ordering::{Acquire, Release};

use super::membership::Membership;
use super::schedule::{Shelf, rank_of};
use crate::define::*;
use crate::sharing::*;

/// `CFRunLoopActivity`.
#[derive(Clone, Copy, Debug)]
pub enum Activity {
    Entry = 1 << 0,
    BeforeTimers = 1 << 1,
    BeforeSources = 1 << 2,
    BeforeWaiting = 1 << 5,
    AfterWaiting = 1 << 6,
    Exit = 1 << 7,
}

pub type Callback = Arc<dyn Fn(&Observer, Activity) -> Result<()> + Send + Sync>;

pub struct State {
    pub membership: Membership,
    pub activities: usize,
    pub repeats: bool,
    pub order: isize,
    is_firing: AtomicBool,
    callback: SpinLock<Option<Callback>>,
}

impl State {
    fn new(activities: usize, repeats: bool, order: isize, callback: Option<Callback>) -> Self {
        let membership = Membership::new(Shelf::Observers, rank_of(order));
        let (is_firing, callback) = (AtomicBool::new(false), SpinLock::new(callback));
        Self { membership, activities, repeats, order, is_firing, callback }
    }
}

class! {
    pub struct __NSCFRunLoopObserver: NSObject where Self: Sync {
        ivars: State = State::new(0, false, 0, None),
    }
}

pub type Observer = __NSCFRunLoopObserver;

impl Observer {
    pub fn create(
        activities: usize,
        repeats: bool,
        order: isize,
        callback: Callback,
    ) -> Result<Strong<Self>> {
        Self::with_ivars(State::new(activities, repeats, order, Some(callback)))
    }

    /// A loop that its own callback runs does not tell it anything.
    pub fn tell(&self, activity: Activity) -> Result<()> {
        let state = self.ivars();
        if state.activities & activity as usize == 0 || state.is_firing.swap(true, Acquire) {
            return Ok(());
        }
        let callback = state.callback.with(|callback| callback.clone());
        let outcome = callback.map_or(Ok(()), |callback| callback(self, activity));
        if !state.repeats {
            self.invalidate();
        }
        state.is_firing.store(false, Release);
        outcome
    }

    pub fn invalidate(&self) {
        let this = self.retain();
        this.ivars().membership.invalidate();
        drop(this.ivars().callback.with(Option::take));
    }
}
