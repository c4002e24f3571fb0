//! Groups: a count of unfinished work, and what is to happen when it reaches zero.

use alloc::vec::Vec;
use core::sync::atomic::AtomicU32;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bare_objc_kernel::sync::SpinLock;
use bare_objc_kernel::thread;
use bare_objc_runtime::ffi::fatal;
use bare_objc_runtime::{ClassType, Strong, class, protocol};

use super::object::{Context, OBJECT, OS_dispatch_object, created};
use super::pool::{Lane, Qos};
use super::queue::Queue;
use super::work::Work;
use crate::waiting::deadline::Deadline;

protocol! { static GROUP = "OS_dispatch_group" { adopts: [OBJECT], } }

class! {
    /// See [`Group`].
    pub struct OS_dispatch_group: OS_dispatch_object where Self: Sync {
        ivars: State = State::new(),
        protocols: [GROUP],
    }
}

/// Work that can be waited for as a whole.
#[doc(alias = "dispatch_group_t")]
pub type Group = OS_dispatch_group;

pub(crate) struct State {
    round: SpinLock<Round>,
    /// How many rounds have ended. It changes under the lock, and waiting threads sleep on it.
    endings: AtomicU32,
    pub context: Context,
}

/// From when an empty group is entered until it is empty again.
#[derive(Default)]
struct Round {
    unfinished: usize,
    is_awaited: bool,
    notifications: Vec<(Strong<Queue>, Work)>,
    /// A C block does not retain the group that it will leave.
    group: Option<Strong<Group>>,
}

impl State {
    fn new() -> Self {
        let round = SpinLock::new(Round::default());
        Self { round, endings: AtomicU32::new(0), context: Context::default() }
    }
}

impl Drop for State {
    fn drop(&mut self) {
        if let Some(work) = self.context.take_last_work() {
            Lane::global(Qos::Default).submit(work);
        }
    }
}

impl Group {
    /// A group with no work.
    #[doc(alias = "dispatch_group_create")]
    pub fn empty() -> Strong<Self> {
        created(Self::with_ivars(State::new()))
    }

    /// Counts one more piece of work.
    pub fn enter(&self) {
        self.ivars().round.with(|round| {
            round.unfinished += 1;
            round.group.get_or_insert_with(|| self.retain());
        });
    }

    /// Counts one as finished. With none unfinished, the program stops.
    pub fn leave(&self) {
        let State { round, endings, .. } = self.ivars();
        let ended = round.with(|round| {
            round.unfinished = round.unfinished.checked_sub(1)?;
            Some((round.unfinished == 0).then(|| {
                endings.fetch_add(1, Release);
                core::mem::take(round)
            }))
        });
        let Some(ended) = ended else {
            fatal(format_args!("dispatch_group_leave has no dispatch_group_enter to balance it"));
        };
        let Some(Round { is_awaited, notifications, group: _alive, .. }) = ended else { return };
        if is_awaited {
            thread::wake(endings, usize::MAX);
        }
        notifications.into_iter().for_each(|(queue, work)| queue.spawn(work));
    }

    /// Makes `work` part of the group, from now until it has run.
    #[doc(alias = "dispatch_group_async")]
    pub fn track(&self, work: impl Into<Work>) -> Work {
        let (group, work) = (self.retain(), work.into());
        self.enter();
        Work::from(move || {
            work.run();
            group.leave();
        })
    }

    /// Leaves `work` on the queue once the group is empty, which may be now.
    pub fn notify(&self, queue: &Queue, work: impl Into<Work>) {
        let mut notification = Some((queue.retain(), work.into()));
        self.ivars().round.with(|round| {
            round.notifications.extend(notification.take_if(|_| round.unfinished > 0));
        });
        if let Some((_, work)) = notification {
            queue.spawn(work);
        }
    }

    /// Says whether the group was empty at some time before the deadline.
    pub fn wait(&self, deadline: Deadline) -> bool {
        let State { round, endings, .. } = self.ivars();
        let seen = round.with(|round| {
            round.is_awaited = round.unfinished > 0;
            round.is_awaited.then(|| endings.load(Relaxed))
        });
        while let Some(seen) = seen.filter(|&seen| endings.load(Acquire) == seen) {
            if deadline.has_passed() {
                return false;
            }
            thread::wait(endings, seen, deadline.ticks());
        }
        true
    }
}
