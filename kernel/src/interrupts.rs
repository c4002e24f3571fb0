//! Interrupt handlers, for timers, device lines and pins.
//!
//! Handlers run one at a time on the boot core, each inside an autorelease pool, with interrupts
//! masked. One may allocate, send messages, print and wake threads. If it blocks, the program stops.
#![allow(unsafe_code)]

use alloc::boxed::Box;
use core::fmt;
use core::num::NonZeroU64;
use core::time::Duration;

pub use bare_objc_board::Line;
use bare_objc_board::Source;

use crate::arch::clock::{self, NEVER};
use crate::arch::cpu;
use crate::board::{self, Edge, Pin};
use crate::heap::Local;
use crate::sync::SpinLock;
use crate::thread::{self, scheduler};
use crate::{console, machine};

/// How many handlers may be attached at once.
pub const MAX_HANDLERS: usize = 64;

type Action = Box<dyn FnMut() + Send>;

/// Names an attached handler. No two ever have the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandlerId(pub NonZeroU64);

/// Why a handler could not be attached.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    /// [`MAX_HANDLERS`] are attached already.
    TooMany,
    /// A repeating timer's period is zero.
    ZeroPeriod,
    /// The board has no such line.
    NoSuchLine,
    /// The line, or the pin, has a handler already.
    LineTaken,
    /// The pin cannot interrupt: it is not on the header, or the board is a Pi 5.
    NoEdges,
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::TooMany => "too many interrupt handlers",
            Self::ZeroPeriod => "a timer's period cannot be zero",
            Self::NoSuchLine => "the board has no such interrupt line",
            Self::LineTaken => "the interrupt line or the pin has a handler already",
            Self::NoEdges => "this pin's edges are not available on this board",
        })
    }
}

impl core::error::Error for Error {}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Trigger {
    Timer {
        deadline: u64,
        period: Option<u64>,
    },
    Device(Line),
    /// An edge on the pin with this number.
    Pin(u32, Edge),
    /// It is running for the last time.
    Detached,
}

struct Handler {
    id: HandlerId,
    trigger: Trigger,
    /// `None` while it runs.
    action: Option<Action>,
}

struct Handlers {
    slots: [Option<Handler>; MAX_HANDLERS],
    /// The slots from here on have never been used.
    used: usize,
    last_id: u64,
    /// When buffered output is to be sent.
    flush_at: u64,
}

static HANDLERS: SpinLock<Handlers> =
    SpinLock::new(Handlers { slots: [const { None }; _], used: 0, last_id: 0, flush_at: NEVER });

impl Trigger {
    fn line(self) -> Option<Line> {
        match self {
            Self::Device(line) => Some(line),
            Self::Pin(..) => machine::board().peripherals.edge_line,
            Self::Timer { .. } | Self::Detached => None,
        }
    }

    /// Pins share a line with each other, and with nothing else.
    fn excludes(self, other: Self) -> bool {
        match (self, other) {
            (Self::Pin(one, _), Self::Pin(another, _)) => one == another,
            _ => self.line().is_some() && self.line() == other.line(),
        }
    }

    fn arm(self) -> Result<(), Error> {
        if let Self::Pin(pin, edge) = self
            && !(self.line().is_some() && watch(pin, Some(edge)))
        {
            return Err(Error::NoEdges);
        }
        self.line().map_or(Ok(()), |line| {
            machine::interrupts().enable(line).map_err(|_| Error::NoSuchLine)
        })
    }

    fn disarm(self) {
        match self {
            Self::Device(line) => machine::interrupts().disable(line),
            Self::Pin(pin, _) => _ = watch(pin, None),
            Self::Timer { .. } | Self::Detached => {}
        }
    }
}

fn watch(pin: u32, edge: Option<Edge>) -> bool {
    Pin::as_it_is(pin).is_ok_and(|pin| pin.watch(edge))
}

impl Handler {
    fn deadline(&self) -> u64 {
        if let Trigger::Timer { deadline, .. } = self.trigger { deadline } else { NEVER }
    }
}

impl Handlers {
    fn iter(&mut self) -> impl Iterator<Item = &mut Handler> {
        self.slots[..self.used].iter_mut().flatten()
    }

    fn slot(&mut self, id: HandlerId) -> Option<&mut Option<Handler>> {
        self.slots.iter_mut().find(|slot| slot.as_ref().is_some_and(|handler| handler.id == id))
    }

    fn tell_scheduler(&mut self) {
        let earliest = self.iter().map(|handler| handler.deadline()).min();
        scheduler::set_alarm(earliest.unwrap_or(NEVER).min(self.flush_at), earliest.is_some());
    }
}

/// Calls `handler` once, after `delay`.
pub fn after(delay: Duration, handler: impl FnMut() + Send + 'static) -> Result<HandlerId, Error> {
    attach(Trigger::Timer { deadline: clock::after(delay), period: None }, Box::new(handler))
}

/// Calls `handler` every `period`. Calls that fall behind are dropped, not made up.
pub fn every(period: Duration, handler: impl FnMut() + Send + 'static) -> Result<HandlerId, Error> {
    if period.is_zero() {
        return Err(Error::ZeroPeriod);
    }
    let ticks = clock::to_ticks(period, clock::frequency());
    attach(
        Trigger::Timer { deadline: clock::after(period), period: Some(ticks) },
        Box::new(handler),
    )
}

/// Calls `handler` whenever a device raises `line`. The handler must make the device lower it.
pub fn on_line(line: Line, handler: impl FnMut() + Send + 'static) -> Result<HandlerId, Error> {
    attach(Trigger::Device(line), Box::new(handler))
}

/// Calls `handler` after each such edge on a pin of the header. Edges that come faster than the
/// handler runs count as one.
pub fn on_edge(
    pin: Pin,
    edge: Edge,
    handler: impl FnMut() + Send + 'static,
) -> Result<HandlerId, Error> {
    attach(Trigger::Pin(pin.number(), edge), Box::new(handler))
}

fn attach(trigger: Trigger, action: Action) -> Result<HandlerId, Error> {
    bare_objc_runtime::starting_concurrency();
    let mut action = Some(action); // dropping it may run any code, so never under the lock
    HANDLERS.with(|handlers| {
        let index = handlers.slots.iter().position(Option::is_none).ok_or(Error::TooMany)?;
        if handlers.iter().any(|handler| trigger.excludes(handler.trigger)) {
            return Err(Error::LineTaken);
        }
        trigger.arm()?;
        let id = HandlerId(NonZeroU64::MIN.saturating_add(handlers.last_id));
        handlers.last_id += 1;
        handlers.slots[index] = Some(Handler { id, trigger, action: action.take() });
        handlers.used = handlers.used.max(index + 1);
        handlers.tell_scheduler();
        Ok(id)
    })
}

/// Detaches a handler, and says whether it was attached. A thread's call returns only once the
/// handler has stopped running and has been dropped.
pub fn detach(id: HandlerId) -> bool {
    let mut removed = None;
    let was_attached = HANDLERS.with(|handlers| {
        let slot = handlers.slot(id)?;
        let trigger = core::mem::replace(&mut slot.as_mut()?.trigger, Trigger::Detached);
        removed = slot.take_if(|handler| handler.action.is_some());
        trigger.disarm();
        handlers.tell_scheduler();
        Some(trigger != Trigger::Detached)
    });
    drop(removed);
    while thread::current().is_some() && HANDLERS.with(|handlers| handlers.slot(id).is_some()) {
        cpu::relax();
    }
    was_attached == Some(true)
}

/// Has the console's buffer sent by `deadline`.
pub(crate) fn flush_console_by(deadline: u64) {
    HANDLERS.with(|handlers| {
        handlers.flush_at = handlers.flush_at.min(deadline);
        handlers.tell_scheduler();
    });
}

/// Serves whatever is interrupting the calling core.
///
/// # Safety
/// A trap calls it, in the core's handler task.
pub(crate) unsafe fn serve() {
    machine::interrupts().handle(cpu::index(), |source| match source {
        Source::Timer => {
            if scheduler::is_timekeeper() {
                // SAFETY: our caller is a trap.
                unsafe { run_timers() };
            }
            clock::set_deadline(NEVER); // lowers the line, until the scheduler sets the next
        }
        Source::Device(line) => {
            console::serve_line(line);
            // SAFETY: our caller is a trap.
            unsafe { run_line(line) };
        }
        Source::Wake => {}
    });
}

/// # Safety
/// As for [`serve`].
unsafe fn run_line(line: Line) {
    // SAFETY: `serve` calls this, from a trap.
    let run =
        |is_due: &dyn Fn(Trigger) -> bool| unsafe { run_first(|handler| is_due(handler.trigger)) };
    if !run(&|trigger| trigger == Trigger::Device(line))
        && machine::board().peripherals.edge_line == Some(line)
    {
        for pin in board::take_edges() {
            run(&|trigger| matches!(trigger, Trigger::Pin(own, _) if own == pin));
        }
    }
}

/// # Safety
/// As for [`serve`].
unsafe fn run_timers() {
    let now = clock::now();
    // SAFETY: `serve` calls this, from a trap.
    while unsafe { run_first(|handler| handler.deadline() <= now) } {}
    let is_flush_due = HANDLERS.with(|handlers| {
        let is_due = handlers.flush_at <= now;
        if is_due {
            handlers.flush_at = NEVER;
            handlers.tell_scheduler();
        }
        is_due
    });
    if is_flush_due {
        console::flush();
    }
}

/// Runs the earliest of the handlers that are due, and says whether there was one.
///
/// # Safety
/// As for [`serve`].
unsafe fn run_first(is_due: impl Fn(&Handler) -> bool) -> bool {
    let taken = HANDLERS.with(|handlers| {
        let handler = handlers
            .iter()
            .filter(|handler| is_due(handler))
            .min_by_key(|handler| handler.deadline())?;
        Some((handler.id, handler.action.take()?))
    });
    let Some((id, mut action)) = taken else { return false };
    let cache = &Local::current().cache;
    cache.unpark();
    bare_objc_runtime::with_pool(&mut action);
    if let Some(spent) = put_back(id, action) {
        bare_objc_runtime::with_pool(|| drop(spent));
        HANDLERS.with(|handlers| {
            handlers.slot(id).map(Option::take);
            handlers.tell_scheduler();
        });
    }
    // SAFETY: this is the handler task's cache, and outside handlers a trap uses no lists.
    unsafe { cache.park() };
    true
}

/// Readies a handler for its next turn, or gives its action back if it has none.
fn put_back(id: HandlerId, action: Action) -> Option<Action> {
    HANDLERS.with(|handlers| {
        let Some(Some(handler)) = handlers.slot(id) else { return Some(action) };
        match &mut handler.trigger {
            Trigger::Detached | Trigger::Timer { period: None, .. } => return Some(action),
            Trigger::Timer { deadline, period: Some(period) } => {
                // A handler slower than its period still leaves a period for the threads.
                let (now, next) = (clock::now(), deadline.saturating_add(*period));
                *deadline = if next > now { next } else { now.saturating_add(*period) };
            }
            Trigger::Device(_) | Trigger::Pin(..) => {}
        }
        handler.action = Some(action);
        handlers.tell_scheduler();
        None
    })
}
