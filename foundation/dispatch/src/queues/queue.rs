//! Queues, and work that is left on them. `sync.rs` has the work that a thread waits for.
//!
//! A queue has no thread. It admits work through its [`Line`], and passes it to its target: another
//! queue, a lane of a pool, or the main thread. A serial queue passes on a whole turn at a time.

use alloc::ffi::CString;
use alloc::vec::Vec;
use core::ffi::CStr;
use core::fmt;

use bare_objc_kernel::sync::SpinLock;
use bare_objc_runtime::ffi::fatal;
use bare_objc_runtime::{ClassType, Strong, class, protocol, trace, with_pool};

use super::lasting::Lasting;
use super::object::{Context, OBJECT, OS_dispatch_object, created};
use super::pool::{Lane, Qos};
use super::work::Work;
use super::{current, main_thread, timers};
use crate::waiting::deadline::Deadline;
use crate::waiting::line::{Access, Admitted, Line, Route, Suspension, expect_balanced};

/// A turn on a pool's thread runs this much work if it keeps coming, since a new turn is dear.
const LEAST_TURN: usize = 32;

protocol! { static QUEUE = "OS_dispatch_queue" { adopts: [OBJECT], } }

class! {
    /// See [`Queue`].
    pub struct OS_dispatch_queue: OS_dispatch_object where Self: Sync {
        ivars: State = State::new(c"", Kind::Serial, Attributes::default()),
        protocols: [QUEUE],
    }
}

/// A queue of work. A [`Strong`] owns one, and so does its work until that has run.
#[doc(alias = "dispatch_queue_t")]
pub type Queue = OS_dispatch_queue;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Serial,
    Concurrent,
    Main,
    Global(Qos),
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Attributes {
    pub is_inactive: bool,
    /// With its relative priority, which is only remembered.
    pub qos: Option<(Qos, i8)>,
}

#[derive(Clone)]
pub(crate) enum Target {
    Pool(Lane),
    Queue(Strong<Queue>),
    MainThread,
}

impl Route for Target {
    #[inline]
    fn is_direct(&self) -> bool {
        matches!(self, Self::Pool(_))
    }
}

impl Target {
    fn submit(&self, work: Work) {
        match self {
            Self::Pool(lane) => lane.submit(work),
            Self::Queue(queue) => queue.spawn(work),
            Self::MainThread => main_thread::submit(work),
        }
    }
}

/// A value that a C program has left on a queue, under the address of its key.
pub(crate) struct Specific {
    pub key: usize,
    pub value: usize,
    pub destructor: Option<Work>,
}

pub(crate) struct State {
    pub(super) line: Line<Work, Target>,
    /// That of work which is not a barrier.
    pub(super) usual_access: Access,
    pub kind: Kind,
    pub attributes: Attributes,
    pub context: Context,
    label: CString,
    specifics: SpinLock<Vec<Specific>>,
}

impl State {
    fn new(label: &CStr, kind: Kind, attributes: Attributes) -> Self {
        let is_serial = matches!(kind, Kind::Serial | Kind::Main);
        Self {
            line: Line::new(
                usual_target(kind, attributes),
                Suspension::new(attributes.is_inactive),
            ),
            usual_access: if is_serial { Access::Exclusive } else { Access::Shared },
            kind,
            attributes,
            context: Context::default(),
            label: label.into(),
            specifics: SpinLock::new(Vec::new()),
        }
    }
}

fn usual_target(kind: Kind, attributes: Attributes) -> Target {
    let qos = attributes.qos.map_or(Qos::Default, |(qos, _)| qos);
    match kind {
        Kind::Main => Target::MainThread,
        _ => Target::Pool(Lane { is_for_serial_queues: kind == Kind::Serial, qos }),
    }
}

impl Drop for State {
    fn drop(&mut self) {
        let (target, length) = self.line.read(|state| (state.route.clone(), state.length()));
        // Work that can run keeps its queue alive.
        if length > 0 {
            fatal(format_args!(
                "queue {:?} is released while it is suspended, so its work would never run",
                self.label
            ));
        }
        let destructors = self.specifics.with(core::mem::take).into_iter();
        let destructors = destructors.filter_map(|specific| specific.destructor);
        destructors.chain(self.context.take_last_work()).for_each(|work| target.submit(work));
    }
}

impl fmt::Display for Queue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "queue {:?}", self.label())
    }
}

impl Queue {
    /// A queue that runs one piece of work at a time, in order.
    #[doc(alias = "dispatch_queue_create")]
    pub fn serial(label: &CStr) -> Strong<Self> {
        Self::create(label, Kind::Serial, Attributes::default())
    }

    /// A queue that starts its work in order, and runs any amount at once but for barriers.
    pub fn concurrent(label: &CStr) -> Strong<Self> {
        Self::create(label, Kind::Concurrent, Attributes::default())
    }

    pub(crate) fn create(label: &CStr, kind: Kind, attributes: Attributes) -> Strong<Self> {
        created(Self::with_ivars(State::new(label, kind, attributes)))
    }

    /// The serial queue that the main thread runs, in [`main_thread::run`] or its run loop.
    #[doc(alias = "dispatch_get_main_queue")]
    #[inline]
    pub fn main() -> &'static Self {
        static MAIN: Lasting<Queue> = Lasting::new();
        MAIN.get(|| Self::create(c"com.apple.main-thread", Kind::Main, Attributes::default()))
    }

    /// A concurrent queue that the whole program shares. It has no barriers.
    #[doc(alias = "dispatch_get_global_queue")]
    #[inline]
    pub fn global(qos: Qos) -> &'static Self {
        static GLOBAL: [Lasting<Queue>; Qos::ALL.len()] = [const { Lasting::new() }; _];
        GLOBAL[qos as usize].get(|| {
            let label = match qos {
                Qos::UserInteractive => c"com.apple.root.user-interactive-qos",
                Qos::UserInitiated => c"com.apple.root.user-initiated-qos",
                Qos::Default => c"com.apple.root.default-qos",
                Qos::Utility => c"com.apple.root.utility-qos",
                Qos::Background => c"com.apple.root.background-qos",
            };
            let attributes = Attributes { qos: Some((qos, 0)), is_inactive: false };
            Self::create(label, Kind::Global(qos), attributes)
        })
    }

    /// The queue whose work the caller is running. The main thread is always on the main queue.
    #[doc(alias = "dispatch_get_current_queue")]
    pub fn current() -> Strong<Self> {
        let outermost = || match Lane::current() {
            None if main_thread::is_current() => Self::main(),
            lane => Self::global(lane.map_or(Qos::Default, |lane| lane.qos)),
        };
        current::with_innermost(|frame| {
            let innermost = frame.and_then(|frame| frame.queue().downcast());
            innermost.map_or_else(|| outermost().retain(), Self::retain)
        })
    }

    /// The name that it was made with.
    pub fn label(&self) -> &CStr {
        &self.ivars().label
    }

    /// Whether it is the main queue or a global one, which cannot be suspended or freed.
    pub(crate) fn is_lasting(&self) -> bool {
        matches!(self.ivars().kind, Kind::Main | Kind::Global(_))
    }

    /// Leaves work to be run, and returns at once.
    #[doc(alias = "dispatch_async")]
    #[inline]
    pub fn spawn(&self, work: impl Into<Work>) {
        self.push(self.ivars().usual_access, work.into());
    }

    /// As [`spawn`](Self::spawn), for work that runs alone: after all before it, before all after.
    #[doc(alias = "dispatch_barrier_async")]
    #[inline]
    pub fn spawn_barrier(&self, work: impl Into<Work>) {
        self.push(Access::Exclusive, work.into());
    }

    /// Leaves work on the queue once the deadline has come.
    #[doc(alias = "dispatch_after")]
    pub fn spawn_at(&self, deadline: Deadline, work: impl Into<Work>) {
        self.push_at(deadline, false, work.into());
    }

    pub(crate) fn push_at(&self, deadline: Deadline, is_barrier: bool, work: Work) {
        let access = if is_barrier { Access::Exclusive } else { self.ivars().usual_access };
        if deadline == Deadline::PAST {
            return self.push(access, work);
        }
        let queue = self.retain();
        timers::schedule(deadline, Work::from(move || queue.push(access, work)));
    }

    #[inline(never)]
    fn push(&self, access: Access, work: Work) {
        trace!(Queue, None, "queue", "work is left on {:?}", self.label());
        match self.ivars().kind {
            Kind::Global(qos) => Lane::global(qos).submit(work),
            _ => self.ivars().line.push(access, work, self.starter()),
        }
    }

    /// What the line calls with whatever it admits.
    #[inline(always)]
    pub(super) fn starter(&self) -> impl Fn(&Target, Admitted<Work>) {
        |target, admitted| self.start(target, admitted)
    }

    #[inline(never)]
    fn start(&self, target: &Target, admitted: Admitted<Work>) {
        let queue = self.retain();
        target.submit(match admitted {
            Admitted::Turn => Work::from(move || queue.take_turn()),
            Admitted::Shared(work) => Work::from(move || {
                trace!(Queue, None, "queue", "{:?} runs work, beside any other", queue.label());
                current::inside(&queue, Access::Shared, || with_pool(|| work.run()));
                queue.ivars().line.leave(Access::Shared, queue.starter());
            }),
        });
    }

    /// A turn ends, so that other queues get the thread, and the main run loop gets to its timers.
    fn take_turn(&self) {
        let State { line, kind, .. } = self.ivars();
        let least = if *kind == Kind::Main { 1 } else { LEAST_TURN };
        let length = line.read(|state| state.length()).max(least);
        current::inside(self, Access::Exclusive, || {
            for work in core::iter::from_fn(|| line.next_in_turn()).take(length) {
                trace!(Queue, None, "queue", "{:?} runs its next work, alone", self.label());
                with_pool(|| work.run());
            }
        });
        line.leave(Access::Exclusive, self.starter());
    }

    /// Holds back work that has not started, until each such call is matched by a `resume`.
    pub fn suspend(&self) {
        self.change_suspension(Suspension::suspend);
    }

    /// Undoes one [`suspend`](Self::suspend). With none to undo, the program stops.
    pub fn resume(&self) {
        expect_balanced(self.change_suspension(Suspension::resume).unwrap_or(true), self);
    }

    pub(crate) fn change_suspension<T>(&self, change: fn(&mut Suspension) -> T) -> Option<T> {
        let line = (!self.is_lasting()).then_some(&self.ivars().line)?;
        Some(line.change(|state| change(&mut state.suspension), self.starter()))
    }

    /// Has its work run as work of `target`'s, or with `None` as it did at first.
    #[doc(alias = "dispatch_set_target_queue")]
    pub fn set_target(&self, target: Option<&Self>) {
        let State { line, kind, attributes, .. } = self.ivars();
        if self.is_lasting() {
            return;
        }
        if target.is_some_and(|target| target.lineage().any(|above| *above == *self)) {
            fatal(format_args!("dispatch_set_target_queue would make {self} its own target"));
        }
        let target = match target.map(|target| (target, target.ivars().kind)) {
            None => usual_target(*kind, *attributes),
            Some((_, Kind::Global(qos))) => Target::Pool(Lane::global(qos)),
            Some((target, _)) => Target::Queue(target.retain()),
        };
        // The old target is released once the lock is open.
        line.change(|state| core::mem::replace(&mut state.route, target), self.starter());
    }

    pub(super) fn target(&self) -> Target {
        self.ivars().line.read(|state| state.route.clone())
    }

    /// This queue, its target, and so on.
    pub(crate) fn lineage(&self) -> impl Iterator<Item = Strong<Self>> + use<> {
        core::iter::successors(Some(self.retain()), |queue| match queue.target() {
            Target::Queue(target) => Some(target),
            Target::Pool(_) | Target::MainThread => None,
        })
    }

    pub(crate) fn specific(&self, key: usize) -> Option<usize> {
        let specifics = &self.ivars().specifics;
        specifics.with(|all| all.iter().find(|it| it.key == key).map(|it| it.value))
    }

    /// A value of zero removes the key.
    pub(crate) fn set_specific(&self, new: Specific) {
        let old = self.ivars().specifics.with(|all| {
            let old = all.iter().position(|it| it.key == new.key).map(|at| all.swap_remove(at));
            all.extend((new.value != 0).then_some(new));
            old
        });
        if let Some(destructor) = old.and_then(|old| old.destructor) {
            Lane::global(Qos::Default).submit(destructor);
        }
    }
}
