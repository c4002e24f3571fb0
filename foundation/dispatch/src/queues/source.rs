//! Sources: news from a timer, a thread or an interrupt handler, gathered and delivered on a queue.
//!
//! At most one delivery is queued or running, so a handler is never re-entered, and news that comes
//! meanwhile is merged into the next.

use alloc::sync::Arc;
use core::mem;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::Relaxed;
use core::time::Duration;

use bare_objc_kernel::sync::SpinLock;
use bare_objc_runtime::{ClassType, Strong, Weak, class, protocol};

use super::object::{Context, OBJECT, OS_dispatch_object, created};
use super::pool::Qos;
use super::queue::Queue;
use super::timers::{self, Alarm};
use super::work::Work;
use crate::waiting::deadline::Deadline;
use crate::waiting::line::{Suspension, expect_balanced};

protocol! { static SOURCE = "OS_dispatch_source" { adopts: [OBJECT], } }

class! {
    /// See [`Source`].
    pub struct OS_dispatch_source: OS_dispatch_object where Self: Sync {
        ivars: State = State::new(SourceKind::Add, Queue::global(Qos::Default)),
        protocols: [SOURCE],
    }
}

/// A source of events. It starts inactive, and a timer stops when its last owner lets go.
#[doc(alias = "dispatch_source_t")]
pub type Source = OS_dispatch_source;

/// What a source's data is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SourceKind {
    /// The sum of what was merged.
    Add,
    /// The bits of all that was merged.
    Or,
    /// The last value that was merged.
    Replace,
    /// How many times the timer has come due.
    Timer,
}

pub(crate) type Handler = Arc<dyn Fn(&Source) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Handlers {
    /// Runs once, before any event.
    pub registration: Option<Handler>,
    pub event: Option<Handler>,
    /// Runs once, after the last event.
    pub cancel: Option<Handler>,
}

struct Timer {
    next: Deadline,
    /// In nanoseconds, and not zero.
    interval: u64,
    alarm: Option<Alarm>,
    source: Arc<Weak<Source>>,
}

impl Timer {
    /// How many times it has come due since this was last asked.
    fn take_expirations(&mut self) -> usize {
        let Some(lateness) = Deadline::now().0.checked_sub(self.next.0) else { return 0 };
        let count = lateness / self.interval + 1;
        self.next.0 = self.next.0.saturating_add(count.saturating_mul(self.interval));
        count as usize
    }

    fn arm(&mut self) {
        if self.alarm.is_none() && self.next != Deadline::NEVER {
            let source = self.source.clone();
            let ring = move || source.load().iter().for_each(|source| source.ring());
            self.alarm = Some(timers::schedule(self.next, Work::from(ring)));
        }
    }
}

impl Drop for Timer {
    fn drop(&mut self) {
        self.alarm.and_then(timers::cancel);
    }
}

struct News {
    suspension: Suspension,
    is_cancelled: bool,
    /// A delivery is queued or running.
    is_delivering: bool,
    pending: usize,
    timer: Option<Timer>,
    handlers: Handlers,
    queue: Strong<Queue>,
}

impl News {
    fn has_something_to_deliver(&self) -> bool {
        let Handlers { registration, event, cancel } = &self.handlers;
        if self.is_cancelled {
            return registration.is_some() || event.is_some() || cancel.is_some();
        }
        let is_due = || self.timer.as_ref().is_some_and(|timer| timer.next.has_passed());
        self.pending != 0 || registration.is_some() || is_due()
    }

    fn is_live(&self) -> bool {
        self.suspension.is_running() && !self.is_cancelled
    }
}

pub(crate) struct State {
    kind: SourceKind,
    news: SpinLock<News>,
    /// What the running event handler is being told.
    data: AtomicUsize,
    pub context: Context,
}

impl State {
    fn new(kind: SourceKind, queue: &Queue) -> Self {
        let news = SpinLock::new(News {
            suspension: Suspension::new(true),
            is_cancelled: false,
            is_delivering: false,
            pending: 0,
            timer: None,
            handlers: Handlers::default(),
            queue: queue.retain(),
        });
        Self { kind, news, data: AtomicUsize::new(0), context: Context::default() }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(work) = self.context.take_last_work() {
            self.news.with(|news| news.queue.clone()).spawn(work);
        }
    }
}

impl Source {
    /// A source whose handlers run on `queue`, once it has been [activated](Self::activate).
    #[doc(alias = "dispatch_source_create")]
    pub fn on_queue(kind: SourceKind, queue: &Queue) -> Strong<Self> {
        created(Self::with_ivars(State::new(kind, queue)))
    }

    /// What it was made as.
    pub fn kind(&self) -> SourceKind {
        self.ivars().kind
    }

    /// Sets what is called with each event's data.
    #[doc(alias = "dispatch_source_set_event_handler")]
    pub fn on_event(&self, handler: impl Fn(usize) + Send + Sync + 'static) {
        let handler: Handler = Arc::new(move |source| handler(source.data()));
        self.set_handler(|handlers| &mut handlers.event, Some(handler));
    }

    pub(crate) fn set_handler(
        &self,
        which: fn(&mut Handlers) -> &mut Option<Handler>,
        handler: Option<Handler>,
    ) {
        self.change(|news| mem::replace(which(&mut news.handlers), handler));
    }

    pub(crate) fn set_queue(&self, queue: &Queue) {
        let queue = queue.retain();
        self.change(|news| mem::replace(&mut news.queue, queue));
    }

    pub(crate) fn data(&self) -> usize {
        self.ivars().data.load(Relaxed)
    }

    /// Adds to the data of the next event. There is none while the data is zero.
    #[doc(alias = "dispatch_source_merge_data")]
    pub fn merge(&self, value: usize) {
        self.change(|news| match self.kind() {
            SourceKind::Add | SourceKind::Timer => news.pending = news.pending.wrapping_add(value),
            SourceKind::Or => news.pending |= value,
            SourceKind::Replace => news.pending = value,
        });
    }

    /// Has it come due at `start`, and then at every `interval` if there is one.
    pub fn set_timer(&self, start: Deadline, interval: Option<Duration>) {
        let timer = Timer {
            next: if start == Deadline::PAST { Deadline::now() } else { start },
            interval: interval.map_or(u64::MAX, |interval| Deadline::PAST.plus(interval).0.max(1)),
            alarm: None,
            source: Arc::new(Weak::new(self)),
        };
        self.change(|news| news.timer.replace(timer));
    }

    /// Lets it start. A second call does nothing.
    pub fn activate(&self) {
        self.change(|news| news.suspension.activate());
    }

    /// Holds back its handlers, while the data gathers.
    pub fn suspend(&self) {
        self.change(|news| news.suspension.suspend());
    }

    /// Undoes one [`suspend`](Self::suspend), or else activates it. With neither to do, the
    /// program stops.
    pub fn resume(&self) {
        expect_balanced(self.change(|news| news.suspension.resume()), &"a source");
    }

    /// Starts no more events, and lets go of its handlers.
    pub fn cancel(&self) {
        self.change(|news| {
            news.is_cancelled = true;
            news.timer.take()
        });
    }

    /// Whether [`cancel`](Self::cancel) has been called.
    pub fn is_cancelled(&self) -> bool {
        self.ivars().news.with(|news| news.is_cancelled)
    }

    /// Makes a change, and then queues a delivery or sets an alarm if one is called for. Whatever
    /// may run the program's code as it is dropped leaves the lock as the result.
    fn change<T>(&self, change: impl FnOnce(&mut News) -> T) -> T {
        self.ivars().news.with(|news| {
            let result = change(news);
            self.follow_up(news);
            result
        })
    }

    fn follow_up(&self, news: &mut News) {
        if news.is_delivering || !news.suspension.is_running() {
            return;
        }
        if news.has_something_to_deliver() {
            news.is_delivering = true;
            let source = self.retain();
            news.queue.spawn(move || source.deliver());
        } else if let Some(timer) = news.timer.as_mut().filter(|_| !news.is_cancelled) {
            timer.arm();
        }
    }

    /// The timer may have been set anew since the alarm went off, and have a later one.
    fn ring(&self) {
        self.change(|news| news.timer.as_mut()?.alarm.take_if(|it| it.deadline.has_passed()));
    }

    fn deliver(&self) {
        let State { news, data, .. } = self.ivars();
        let call = |handler: Option<Handler>| handler.iter().for_each(|handler| handler(self));
        call(news.with(|news| news.is_live().then(|| news.handlers.registration.take())?));
        call(news.with(|news| {
            news.is_live().then_some(())?;
            let expirations = news.timer.as_mut().map_or(0, Timer::take_expirations);
            let gathered = mem::take(&mut news.pending).wrapping_add(expirations);
            data.store(gathered, Relaxed);
            news.handlers.event.as_ref().filter(|_| gathered != 0).cloned()
        }));
        let is_over = |news: &News| news.is_cancelled && news.suspension.is_running();
        let spent = news.with(|news| is_over(news).then(|| mem::take(&mut news.handlers)));
        call(spent.and_then(|handlers| handlers.cancel));
        self.change(|news| news.is_delivering = false);
    }
}
