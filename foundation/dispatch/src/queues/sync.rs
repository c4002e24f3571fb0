//! Work that its caller waits for. It runs on the caller's thread, unless it is the main queue's.

use alloc::sync::Arc;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{AcqRel, Relaxed};

use bare_objc_kernel::{machine, thread};
use bare_objc_runtime::ffi::fatal;
use bare_objc_runtime::{ClassType, Object, trace};

use super::current::{self, Frame};
use super::main_thread;
use super::pool::{Lane, Qos};
use super::queue::{Kind, Queue, Target};
use super::work::Work;
use crate::waiting::deadline::Deadline;
use crate::waiting::event::Event;
use crate::waiting::line::Access;

impl Queue {
    /// Runs `work` in its turn, and gives its result. If the caller is itself what the queue would
    /// have to wait for, the program stops.
    #[doc(alias = "dispatch_sync")]
    #[inline(always)]
    pub fn sync<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        if self.is_serial() {
            self.run_sync(Access::Exclusive, work)
        } else {
            self.run_sync(Access::Shared, work)
        }
    }

    /// As [`sync`](Self::sync), for work that runs alone.
    #[doc(alias = "dispatch_barrier_sync")]
    #[inline(always)]
    pub fn sync_barrier<R: Send>(&self, work: impl FnOnce() -> R + Send) -> R {
        let is_global = matches!(self.ivars().kind, Kind::Global(_));
        self.run_sync(if is_global { Access::Shared } else { Access::Exclusive }, work)
    }

    #[inline(always)]
    fn run_sync<R: Send>(&self, access: Access, work: impl FnOnce() -> R + Send) -> R {
        let line = &self.ivars().line;
        if !line.try_enter(access) {
            trace!(Queue, None, "queue", "the caller waits for its turn on {:?}", self.label());
            return self.wait_and_run(access, work);
        }
        trace!(Queue, None, "queue", "{:?} is free, so the caller runs the work", self.label());
        let result = current::inside(self, access, work);
        line.leave(access, self.starter());
        result
    }

    #[cold]
    #[inline(never)]
    fn wait_and_run<R: Send>(&self, access: Access, work: impl FnOnce() -> R + Send) -> R {
        let (mut work, mut result) = (Some(work), None);
        // The targets are entered after this queue, but this one is to be the innermost.
        self.enter_all(access, &mut || {
            result = work.take().map(|work| current::inside(self, access, work));
        });
        result.expect("the work has run")
    }

    /// Passes this queue's gate and each of its targets', and runs `work` inside them all.
    fn enter_all(&self, access: Access, work: &mut (dyn FnMut() + Send)) {
        self.refuse_deadlock(access);
        if self.ivars().kind == Kind::Main {
            return self.run_on_main_thread(work);
        }
        let line = &self.ivars().line;
        if !line.try_enter(access) {
            line.enter(access, self.starter());
        }
        current::inside(self, access, || match self.target() {
            Target::Queue(target) => target.enter_all(target.ivars().usual_access, work),
            Target::Pool(_) | Target::MainThread => work(),
        });
        line.leave(access, self.starter());
    }

    /// The whole lineage is checked first, as this queue's turn may be waiting for a target's.
    fn refuse_deadlock(&self, access: Access) {
        for (depth, queue) in self.lineage().enumerate() {
            let wanted = if depth == 0 { access } else { queue.ivars().usual_access };
            let excludes = |frame: &Frame| {
                queue.is(frame.queue()) && [wanted, frame.access].contains(&Access::Exclusive)
            };
            let is_held =
                current::with_innermost(|it| it.is_some_and(|it| it.chain().any(excludes)));
            if is_held || queue.ivars().kind == Kind::Main && main_thread::is_current() {
                fatal(format_args!(
                    "deadlock: dispatch_sync would wait for {}, which this thread is running",
                    *queue
                ));
            }
        }
    }

    fn run_on_main_thread(&self, work: &mut (dyn FnMut() + Send)) {
        let done = Arc::new(Event::new());
        current::with_innermost(|frames| {
            let mut inside_frames = || current::within(frames, &mut *work);
            let borrowed: &mut (dyn FnMut() + Send) = &mut inside_frames;
            // SAFETY: only the lifetime changes. This call does not return until `done` is
            // signalled, and the main thread has finished with the borrow by then.
            let borrowed: &'static mut (dyn FnMut() + Send) =
                unsafe { core::mem::transmute(borrowed) };
            let signal = done.clone();
            self.spawn(move || {
                borrowed();
                signal.signal();
            });
            done.wait(Deadline::NEVER);
        });
    }

    #[inline(always)]
    pub(crate) fn is_serial(&self) -> bool {
        self.ivars().usual_access == Access::Exclusive
    }

    fn is(&self, object: &Object) -> bool {
        self.as_ptr() == object.as_ptr()
    }

    /// Whether the caller is running as its work, however indirectly. If so, says whether alone.
    pub(crate) fn is_running_caller(&self) -> Option<bool> {
        let innermost_access = current::with_innermost(|frame| {
            frame?.chain().find(|frame| self.is(frame.queue())).map(|frame| frame.access)
        });
        match (self.ivars().kind, innermost_access) {
            (Kind::Main, _) if main_thread::is_current() => Some(true),
            (_, Some(access)) => Some(access == Access::Exclusive),
            (Kind::Global(qos), None) => Lane::current().filter(|it| it.qos == qos).map(|_| false),
            _ => None,
        }
    }

    /// Calls `work` with each index below `count`, on every core if the queue is concurrent, and
    /// returns once all the calls have.
    #[doc(alias = "dispatch_apply")]
    pub fn apply(&self, count: usize, work: impl Fn(usize) + Sync) {
        let is_concurrent =
            self.lineage().all(|queue| queue.ivars().usual_access == Access::Shared);
        // A handler could not wait for its helpers.
        let may_share = is_concurrent && thread::current().is_some();
        let threads = if may_share { machine::board().cores.len().min(count) } else { 1 };
        match threads {
            _ if count == 0 => {}
            1 => self.sync(|| (0..count).for_each(&work)),
            _ => self.sync(|| self.share_out(count, threads, &work)),
        }
    }

    fn share_out(&self, count: usize, threads: usize, work: &(dyn Fn(usize) + Sync)) {
        let shared = Arc::new(Indices {
            count,
            next: AtomicUsize::new(0),
            unfinished: AtomicUsize::new(count),
            done: Event::new(),
            // SAFETY: only the lifetime changes, and that is a raw pointer's.
            work: unsafe { core::mem::transmute::<&(dyn Fn(usize) + Sync), IndexWork>(work) },
        });
        let qos = self.ivars().attributes.qos.map_or(Qos::Default, |(qos, _)| qos);
        for _ in 1..threads {
            let (queue, shared) = (self.retain(), shared.clone());
            // The caller is through the gate on behalf of them all.
            let help = move || current::inside(&queue, Access::Shared, || shared.work_through());
            Lane::global(qos).submit(Work::from(help));
        }
        shared.work_through();
        shared.done.wait(Deadline::NEVER);
    }
}

type IndexWork = *const (dyn Fn(usize) + Sync);

/// What the threads of one `apply` share. A helper may arrive after that has returned.
struct Indices {
    count: usize,
    next: AtomicUsize,
    unfinished: AtomicUsize,
    done: Event,
    work: IndexWork,
}

// SAFETY: the pointer stands for a shared reference to something that is `Sync`.
unsafe impl Send for Indices {}
// SAFETY: as for `Send`.
unsafe impl Sync for Indices {}

impl Indices {
    fn work_through(&self) {
        let claimed = core::iter::repeat_with(|| self.next.fetch_add(1, Relaxed));
        let mut finished = 0;
        for index in claimed.take_while(|&index| index < self.count) {
            // SAFETY: `share_out` borrows the work until `done`, which waits for this index.
            unsafe { (*self.work)(index) };
            finished += 1;
        }
        if finished > 0 && self.unfinished.fetch_sub(finished, AcqRel) == finished {
            self.done.signal();
        }
    }
}
