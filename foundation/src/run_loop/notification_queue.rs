//! `NSNotificationQueue`: notifications that the run loop posts later, with duplicates left out.

use alloc::collections::VecDeque;

use super::mode::Mode;
use super::ns_run_loop;
use super::observer::{Activity, Observer};
use crate::collections::array::NSArray;
use crate::collections::dictionary;
use crate::collections::equality::equal_or_nil;
use crate::collections::mutable_dictionary::NSMutableDictionary;
use crate::define::*;
use crate::notifications::center::{NSNotificationCenter, default_center};
use crate::notifications::notification::NSNotification;
use crate::sharing::*;
use crate::threads::thread;

const WHEN_IDLE: usize = 1;
const AS_SOON_AS_POSSIBLE: usize = 2;
const ON_NAME: usize = 1;
const ON_SENDER: usize = 2;

/// Each waits as an observer of the loop, which fires once.
#[derive(Clone)]
struct Waiting {
    notification: SharedObject,
    observer: Strong<Observer>,
}

pub struct State {
    center: Strong<NSNotificationCenter>,
    waiting: VecDeque<Waiting>,
}

class! {
    pub struct NSNotificationQueue: NSObject where Self: Sync {
        ivars: SpinLock<State> = SpinLock::new(State { center: default_center().retain(), waiting: VecDeque::new() }),
        include: [METHODS],
    }
}

methods! { const METHODS for NSNotificationQueue {
    "defaultQueue" => fn of_thread(_class) -> Result<Owned> {
        let key = literal!(c"NSNotificationQueue");
        let locals = require(thread::current()?.dictionary()?, "the thread's dictionary")?;
        if let Some(queue) = dictionary::get(&locals, key)? {
            return Ok(queue);
        }
        let queue = NSNotificationQueue::new()?.into_object();
        locals.treat_as::<NSMutableDictionary>().set(&queue, key).map(|()| queue)
    }

    "initWithNotificationCenter:" => init with_center(&self, center: &NSNotificationCenter) -> Result<()> {
        drop(self.ivars().with(|state| core::mem::replace(&mut state.center, center.retain())));
        Ok(())
    }

    "enqueueNotification:postingStyle:" =>
    fn enqueue(&self, notification: &NSNotification, style: usize) -> Result<()> {
        self.enqueue_in(notification, style, ON_NAME | ON_SENDER, None)
    }

    "enqueueNotification:postingStyle:coalesceMask:forModes:" =>
    pub fn enqueue_in(
        &self,
        notification: &NSNotification,
        style: usize,
        mask: usize,
        modes: Option<&NSArray>,
    ) -> Result<()> {
        let alike = self.alike(notification, mask)?;
        let activities = match style {
            WHEN_IDLE => Activity::BeforeWaiting as usize,
            AS_SOON_AS_POSSIBLE => {
                Activity::BeforeTimers as usize | Activity::BeforeWaiting as usize | Activity::Exit as usize
            }
            _ => {
                alike.iter().for_each(|waiting| self.forget(&waiting.observer));
                return self.ivars().with(|state| state.center.clone()).post(notification);
            }
        };
        if !alike.is_empty() {
            return Ok(());
        }
        // Those that are not for idle times go first.
        self.post_later(notification, activities, isize::from(style == WHEN_IDLE), modes)
    }

    "dequeueNotificationsMatching:coalesceMask:" =>
    fn dequeue(&self, notification: &NSNotification, mask: usize) -> Result<()> {
        self.alike(notification, mask)?.iter().for_each(|waiting| self.forget(&waiting.observer));
        Ok(())
    }
} }

impl NSNotificationQueue {
    fn post_later(
        &self,
        notification: &NSNotification,
        activities: usize,
        order: isize,
        modes: Option<&NSArray>,
    ) -> Result<()> {
        let modes = modes.map_or(Ok([Mode::DEFAULT].into()), Mode::all_named)?;
        let (queue, posted) = (self.retain(), share(notification));
        let post = move |observer: &Observer, _| {
            queue.forget(observer);
            queue.ivars().with(|state| state.center.clone()).post(posted.treat_as())
        };
        let observer = Observer::create(activities, false, order, Arc::new(post))?;
        let run_loop = ns_run_loop::current()?;
        for mode in modes {
            observer.ivars().membership.add(&observer, run_loop.schedule(), mode);
        }
        let waiting = Waiting { notification: share(notification), observer };
        self.ivars().with(|state| state.waiting.push_back(waiting));
        Ok(())
    }

    fn alike(&self, notification: &NSNotification, mask: usize) -> Result<Vec<Waiting>> {
        if mask & (ON_NAME | ON_SENDER) == 0 {
            return Ok(Vec::new());
        }
        let (name, sender, mut alike) = (notification.name()?, notification.sender()?, Vec::new());
        for waiting in self.ivars().with(|state| state.waiting.clone()) {
            let other = waiting.notification.treat_as::<NSNotification>();
            if (mask & ON_NAME == 0 || equal_or_nil(name.as_deref(), other.name()?.as_deref())?)
                && (mask & ON_SENDER == 0 || sender == other.sender()?)
            {
                alike.push(waiting);
            }
        }
        Ok(alike)
    }

    fn forget(&self, observer: &Observer) {
        let forgotten = self.ivars().with(|State { waiting, .. }| {
            waiting.remove(waiting.iter().position(|it| *it.observer == *observer)?)
        });
        forgotten.inspect(|waiting| waiting.observer.invalidate());
    }
}
