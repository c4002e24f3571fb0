//! C's forms of times, qualities of service, objects and work.

use core::ffi::{c_long, c_uint, c_void};
use core::time::Duration;

use bare_objc_kernel::time;
use bare_objc_runtime::ffi::{self, Id};
use bare_objc_runtime::{Block, ClassType, Object, Strong};

use crate::queues::pool::Qos;
use crate::queues::work::{self, Function, Work, must_not_throw};
use crate::waiting::deadline::Deadline;

/// An argument that must not be null.
#[inline(always)]
pub fn required<T>(argument: Option<T>, what: &'static str) -> T {
    #[cold]
    #[inline(never)]
    fn refuse(what: &str) -> ! {
        ffi::fatal(format_args!("a dispatch function was given NULL for its {what}"))
    }
    argument.unwrap_or_else(|| refuse(what))
}

/// A block that a C caller has passed, for any thread to run.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct BlockArgument<'a>(Option<&'a Block<()>>);

/// A function and its context, likewise. Only a C caller makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct FunctionArgument(Option<Function>);

// SAFETY: whoever gives dispatch a block allows any thread to run it.
unsafe impl Send for BlockArgument<'_> {}

impl<'a> BlockArgument<'a> {
    #[inline(always)]
    pub fn optional(self) -> Option<&'a Block<()>> {
        self.0
    }

    #[inline(always)]
    pub fn get(self) -> &'a Block<()> {
        required(self.0, "block")
    }

    #[inline(always)]
    pub fn call(self) {
        must_not_throw(self.get().call_once());
    }

    #[inline(always)]
    pub fn keep(self) -> Work {
        // SAFETY: whoever gives dispatch a block allows any thread to run and release it.
        unsafe { Work::block(self.get()) }
    }
}

impl FunctionArgument {
    pub fn optional(self) -> Option<Self> {
        self.0.map(|_| self)
    }

    /// # Safety
    /// `context` is the one that the C caller meant for the function.
    #[inline(always)]
    pub unsafe fn call(self, context: usize) {
        // SAFETY: the C caller has asked for this call.
        unsafe { work::call(required(self.0, "function"), context as *mut c_void) }
    }

    /// # Safety
    /// As for [`call`](Self::call).
    #[inline(always)]
    pub unsafe fn keep(self, context: usize) -> Work {
        // SAFETY: the C caller has asked for this call, later and on any thread.
        unsafe { Work::function(required(self.0, "function"), context as *mut c_void) }
    }
}

/// A new object, for a caller that now owns it.
pub fn given<T: ClassType>(object: Strong<T>) -> Id {
    Strong::into_raw(object)
}

pub type AnyObject<'a> = Option<&'a Object>;

/// As a wait's result: zero, unless it timed out.
pub fn wait_result(has_passed: bool) -> c_long {
    c_long::from(!has_passed)
}

/// A `dispatch_time_t` is a [`Deadline`], but for this stand-in for the date now. The date never
/// jumps, so `dispatch_walltime` needs no clock of its own.
const WALLTIME_NOW: u64 = !1;

#[inline(always)]
pub fn deadline(time: u64) -> Deadline {
    if time == WALLTIME_NOW { Deadline::PAST } else { Deadline(time) }
}

/// A time before the clock began is its first moment, since zero means now.
fn shifted(base: Deadline, nanoseconds: i128) -> u64 {
    match (i128::from(base.0) + nanoseconds).max(1) {
        time if time > i128::from(i64::MAX) => Deadline::NEVER.0,
        time => time as u64,
    }
}

#[unsafe(no_mangle)]
extern "C" fn dispatch_time(base: u64, nanoseconds: i64) -> u64 {
    match deadline(base) {
        Deadline::NEVER => base,
        Deadline::PAST => shifted(Deadline::now(), nanoseconds.into()),
        base => shifted(base, nanoseconds.into()),
    }
}

/// `date` is a `timespec`: seconds, then nanoseconds.
#[unsafe(no_mangle)]
extern "C" fn dispatch_walltime(date: Option<&[i64; 2]>, nanoseconds: i64) -> u64 {
    let ahead = date.map_or(0, |&[seconds, fraction]| {
        let second = Duration::from_secs(1).as_nanos() as i128;
        i128::from(seconds) * second + i128::from(fraction) - time::date().as_nanos() as i128
    });
    shifted(Deadline::now(), ahead + i128::from(nanoseconds))
}

impl Qos {
    /// Its `qos_class_t`, which is also its `NSQualityOfService` but for the default.
    pub const fn number(self) -> c_uint {
        match self {
            Self::UserInteractive => 0x21,
            Self::UserInitiated => 0x19,
            Self::Default => 0x15,
            Self::Utility => 0x11,
            Self::Background => 0x09,
        }
    }

    /// The one with this `qos_class_t`.
    pub fn numbered(number: c_uint) -> Option<Self> {
        Self::ALL.into_iter().find(|qos| qos.number() == number)
    }
}
