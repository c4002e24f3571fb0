//! Clocks and sleeping.

use core::ffi::{c_int, c_long, c_uint, c_void};
use core::mem::MaybeUninit;
use core::time::Duration;

use bare_objc_kernel::{thread, time};

use crate::errno::{EINVAL, Errno, or_minus_one};

const CLOCK_REALTIME: c_int = 0;
const CLOCK_MONOTONIC: c_int = 1;
const CLOCK_PROCESS_CPUTIME_ID: c_int = 2;
const CLOCK_THREAD_CPUTIME_ID: c_int = 3;
const CLOCK_MONOTONIC_RAW: c_int = 4;
const CLOCK_REALTIME_COARSE: c_int = 5;
const CLOCK_MONOTONIC_COARSE: c_int = 6;
const CLOCK_BOOTTIME: c_int = 7;

/// The unit of `times`.
pub const TICKS_PER_SECOND: usize = 100;

/// Both `struct timespec` and `struct timeval`.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct Time {
    seconds: c_long,
    fraction: c_long,
}

impl Time {
    pub fn from_microseconds(duration: Duration) -> Self {
        Self { seconds: duration.as_secs() as c_long, fraction: duration.subsec_micros().into() }
    }

    pub fn from_nanoseconds(duration: Duration) -> Self {
        Self { seconds: duration.as_secs() as c_long, fraction: duration.subsec_nanos().into() }
    }

    /// The value of a `struct timespec`. One before 0 counts as 0.
    pub fn to_duration(self) -> Result<Duration, Errno> {
        let nanoseconds = u32::try_from(self.fraction).ok().filter(|&count| count < 1_000_000_000);
        let nanoseconds = nanoseconds.ok_or(EINVAL)?;
        Ok(u64::try_from(self.seconds)
            .map_or(Duration::ZERO, |seconds| Duration::new(seconds, nanoseconds)))
    }
}

fn read_clock(id: c_int) -> Result<Duration, Errno> {
    match id {
        CLOCK_REALTIME | CLOCK_REALTIME_COARSE => Ok(time::date()),
        CLOCK_MONOTONIC | CLOCK_MONOTONIC_RAW | CLOCK_MONOTONIC_COARSE | CLOCK_BOOTTIME => {
            Ok(time::uptime())
        }
        CLOCK_PROCESS_CPUTIME_ID => Ok(thread::total_processor_time()),
        CLOCK_THREAD_CPUTIME_ID => Ok(thread::processor_time()),
        _ => Err(EINVAL),
    }
}

extern "C" fn clock_gettime(id: c_int, result: &mut MaybeUninit<Time>) -> c_int {
    or_minus_one(read_clock(id).map(|now| result.write(Time::from_nanoseconds(now))).map(|_| 0))
}

extern "C" fn clock_gettime_nsec_np(id: c_int) -> u64 {
    read_clock(id).inspect_err(|error| error.set()).map_or(0, |now| now.as_nanos() as u64)
}

extern "C" fn clock_getres(id: c_int, result: Option<&mut MaybeUninit<Time>>) -> c_int {
    if let Some(result) = result {
        result.write(Time::from_nanoseconds(time::resolution()));
    }
    or_minus_one(read_clock(id).map(|_| 0))
}

extern "C" fn gettimeofday(result: Option<&mut MaybeUninit<Time>>, _zone: *mut c_void) -> c_int {
    if let Some(result) = result {
        result.write(Time::from_microseconds(time::date()));
    }
    0
}

extern "C" fn nanosleep(request: &Time, _remaining: *mut Time) -> c_int {
    let duration = if request.seconds < 0 { Err(EINVAL) } else { request.to_duration() };
    or_minus_one(duration.map(thread::sleep).map(|()| 0))
}

extern "C" fn usleep(microseconds: c_uint) -> c_int {
    thread::sleep(Duration::from_micros(microseconds.into()));
    0
}

extern "C" fn sleep(seconds: c_uint) -> c_uint {
    thread::sleep(Duration::from_secs(seconds.into()));
    0
}

/// There are no signals to end it.
extern "C" fn pause() -> ! {
    loop {
        thread::sleep(Duration::MAX);
    }
}

extern "C" fn sched_yield() -> c_int {
    thread::yield_now();
    0
}

export_weak!(clock_gettime as "clock_gettime", "__clock_gettime");
export_weak!(clock_gettime_nsec_np, clock_getres, gettimeofday);
export_weak!(nanosleep, usleep, sleep, pause, sched_yield);
