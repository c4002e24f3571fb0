//! loom runs the real code of `waiting/` through every interleaving of a few threads. It fails a
//! model if a thread is never woken, or if two uses of a [`Guarded`] are not ordered.

use loom::cell::UnsafeCell;
use loom::sync::atomic::{AtomicU32, AtomicUsize};
use loom::sync::{Arc, Mutex};
use loom::thread;

use crate::waiting::deadline::Deadline;
use crate::waiting::event::Event;
use crate::waiting::line::{Access, Admitted, Line, Route, Suspension};
use crate::waiting::once::once;
use crate::waiting::permits::Permits;

/// Any wait with this limit times out as soon as it would block.
const SOON: Deadline = Deadline(1);

#[derive(Default)]
struct Guarded(UnsafeCell<Vec<u32>>);

#[allow(unsafe_code)]
// SAFETY: loom itself checks each access to the cell.
unsafe impl Sync for Guarded {}

#[allow(unsafe_code)]
impl Guarded {
    fn push(&self, value: u32) {
        // SAFETY: loom checks it.
        self.0.with_mut(|values| unsafe { (*values).push(value) });
    }

    fn read(&self) -> Vec<u32> {
        // SAFETY: loom checks it.
        self.0.with(|values| unsafe { (*values).clone() })
    }
}

/// Runs each part on its own thread, and then checks the outcome.
fn race<T: Default + Send + Sync + 'static>(parts: &'static [fn(&T)], check: fn(&T)) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(if parts.len() > 2 { 2 } else { 4 });
    model.check(move || {
        let shared = Arc::new(T::default());
        let start = |&part: &fn(&T)| {
            let shared = shared.clone();
            thread::spawn(move || part(&shared))
        };
        let others: Vec<_> = parts[1..].iter().map(start).collect();
        parts[0](&shared);
        others.into_iter().for_each(|other| other.join().unwrap());
        check(&shared);
    });
}

#[test]
fn an_event_is_never_lost_and_publishes_what_came_before() {
    type Shared = (Event, Guarded);
    race::<Shared>(
        &[
            |(event, data)| {
                assert!(event.wait(SOON) || event.wait(Deadline::NEVER));
                assert_eq!(data.read(), [1]);
            },
            |(event, data)| {
                data.push(1);
                event.signal();
            },
        ],
        |(event, _)| assert!(!event.wait(SOON)),
    );
}

#[test]
fn a_permit_goes_to_exactly_one_taker_though_one_times_out() {
    type Shared = (Permits, Guarded);
    fn use_and_return((permits, data): &Shared) {
        data.push(1);
        permits.give();
    }
    race::<Shared>(
        &[
            use_and_return,
            |shared| _ = shared.0.take(SOON).then(|| use_and_return(shared)),
            |shared| {
                assert!(shared.0.take(Deadline::NEVER));
                use_and_return(shared);
            },
        ],
        |(permits, _)| assert!(permits.take(Deadline::PAST) && !permits.take(SOON)),
    );
}

#[test]
fn once_does_its_work_once_and_again_after_a_failure() {
    type Shared = (AtomicUsize, AtomicU32, Guarded);
    fn succeed((word, endings, data): &Shared) {
        assert_eq!(once(word, endings, || Ok::<_, ()>(data.push(1))), Ok(()));
        assert_eq!(data.read(), [1]);
    }
    race::<Shared>(
        &[succeed, succeed, |(word, endings, _)| _ = once(word, endings, || Err(()))],
        succeed,
    );
}

struct Direct;

impl Route for Direct {
    fn is_direct(&self) -> bool {
        true
    }
}

/// A line whose admitted work is run by whichever thread next calls `serve`.
struct Queue {
    line: Line<u32, Direct>,
    admitted: Mutex<Vec<Admitted<u32>>>,
    log: Guarded,
}

impl Default for Queue {
    fn default() -> Self {
        let line = Line::new(Direct, Suspension::default());
        Self { line, admitted: Mutex::new(Vec::new()), log: Guarded::default() }
    }
}

impl Queue {
    fn start(&self) -> impl Fn(&Direct, Admitted<u32>) {
        |_, admitted| self.admitted.lock().unwrap().push(admitted)
    }

    fn serve(&self) {
        while let Some(admitted) = { self.admitted.lock().unwrap().pop() } {
            if let Admitted::Turn = admitted {
                core::iter::from_fn(|| self.line.next_in_turn()).for_each(|it| self.log.push(it));
                self.line.leave(Access::Exclusive, self.start());
            } else {
                self.log.read();
                self.line.leave(Access::Shared, self.start());
            }
        }
    }

    fn spawn(&self, access: Access, value: u32) {
        self.line.push(access, value, self.start());
        self.serve();
    }

    fn sync(&self, access: Access, value: u32) {
        if !self.line.try_enter(access) {
            self.line.enter(access, self.start());
        }
        match access {
            Access::Exclusive => self.log.push(value),
            Access::Shared => _ = self.log.read(),
        }
        self.line.leave(access, self.start());
        self.serve();
    }

    fn is_idle(&self) -> bool {
        self.line.try_enter(Access::Exclusive)
    }
}

#[test]
fn a_serial_queue_runs_everything_alone_and_in_order() {
    race::<Queue>(
        &[
            |queue| {
                queue.spawn(Access::Exclusive, 1);
                queue.sync(Access::Exclusive, 2);
            },
            |queue| queue.sync(Access::Exclusive, 3),
        ],
        |queue| {
            let log = queue.log.read();
            assert!([[1, 2, 3], [1, 3, 2], [3, 1, 2]].iter().any(|order| log == order), "{log:?}");
            assert!(queue.is_idle());
        },
    );
}

#[test]
fn a_barrier_excludes_readers_of_both_kinds() {
    race::<Queue>(
        &[
            |queue| queue.spawn(Access::Exclusive, 1),
            |queue| queue.sync(Access::Shared, 0),
            |queue| queue.spawn(Access::Shared, 0),
        ],
        |queue| assert!(queue.log.read() == [1] && queue.is_idle()),
    );
}

#[test]
fn a_resume_lets_through_whoever_the_suspension_held() {
    race::<Queue>(
        &[
            |queue| {
                queue.line.change(|state| state.suspension.suspend(), queue.start());
                assert!(queue.line.change(|state| state.suspension.resume(), queue.start()));
            },
            |queue| queue.sync(Access::Exclusive, 1),
        ],
        |queue| assert!(queue.log.read() == [1] && queue.is_idle()),
    );
}
