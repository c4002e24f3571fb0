//! Work that is due at a time. One thread sleeps until the earliest, and only ever passes work on.

use alloc::collections::BTreeMap;
use core::cmp::Reverse;

use bare_objc_kernel::sync::SpinLock;
use bare_objc_kernel::thread;
use bare_objc_runtime::ffi::fatal;
use bare_objc_runtime::with_pool;

use super::work::Work;
use crate::waiting::deadline::Deadline;
use crate::waiting::event::Event;

/// Names work that has been scheduled. Of two with one deadline, the older is due first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Alarm {
    pub deadline: Deadline,
    serial: u64,
}

struct Schedule {
    /// Latest first. A new deadline is usually the latest, and the tree searches from the front.
    work: BTreeMap<Reverse<Alarm>, Work>,
    last_serial: u64,
    /// When the thread will next look, unless it is woken.
    next_look: Deadline,
}

static SCHEDULE: SpinLock<Schedule> =
    SpinLock::new(Schedule { work: BTreeMap::new(), last_serial: 0, next_look: Deadline::NEVER });
static CHANGED: Event = Event::new();

/// Has the timers' thread run `work`, which must be brief, once the deadline has come.
pub fn schedule(deadline: Deadline, work: Work) -> Alarm {
    let (alarm, is_soonest) = SCHEDULE.with(|schedule| {
        schedule.last_serial += 1;
        let alarm = Alarm { deadline, serial: schedule.last_serial };
        schedule.work.insert(Reverse(alarm), work);
        let is_soonest = deadline < schedule.next_look;
        schedule.next_look = schedule.next_look.min(deadline);
        (alarm, is_soonest)
    });
    if alarm.serial == 1 {
        if let Err(error) = thread::spawn(keep_time) {
            fatal(format_args!("cannot start a thread for dispatch's timers: {error}"));
        }
    } else if is_soonest {
        CHANGED.signal();
    }
    alarm
}

/// Takes the work back, unless it has been started.
pub fn cancel(alarm: Alarm) -> Option<Work> {
    SCHEDULE.with(|schedule| schedule.work.remove(&Reverse(alarm)))
}

fn keep_time() {
    loop {
        let now = Deadline::now();
        let next_look = with_pool(|| {
            loop {
                match take_due(now) {
                    Ok(work) => work.run(),
                    Err(next_look) => return next_look,
                }
            }
        });
        CHANGED.wait(next_look);
    }
}

/// The earliest work if it is due, or else when it will be.
fn take_due(now: Deadline) -> Result<Work, Deadline> {
    SCHEDULE.with(|schedule| {
        let earliest = schedule.work.last_entry();
        schedule.next_look = earliest.as_ref().map_or(Deadline::NEVER, |it| it.key().0.deadline);
        match earliest {
            Some(earliest) if schedule.next_look <= now => Ok(earliest.remove()),
            _ => Err(schedule.next_look),
        }
    })
}
