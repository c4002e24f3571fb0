//! Clocks and sleeping.

use core::ffi::{c_int, c_long, c_uint, c_ulong, c_void};
use core::time::Duration;

use bare_objc_kernel::{thread, time};

use crate::errno::{EINVAL, Errno, or_minus_one};

const CLOCK_REALTIME: c_ulong = 1;
/// The clocks from here on count from boot. So do those of processor time, which is not tracked.
const CLOCK_PROCESS_CPUTIME_ID: c_ulong = 2;
const CLOCK_BOOTTIME: c_ulong = 7;

/// Both `struct timespec` and `struct timeval`.
#[repr(C)]
pub struct Time {
    seconds: c_long,
    fraction: c_long,
}

impl Time {
    fn from_nanoseconds(duration: Duration) -> Self {
        Self { seconds: duration.as_secs() as c_long, fraction: duration.subsec_nanos().into() }
    }

    /// The value of a `struct timespec`. One before 0 counts as 0.
    pub fn to_duration(&self) -> Result<Duration, Errno> {
        let nanoseconds = u32::try_from(self.fraction).ok().filter(|&count| count < 1_000_000_000);
        let nanoseconds = nanoseconds.ok_or(EINVAL)?;
        Ok(u64::try_from(self.seconds)
            .map_or(Duration::ZERO, |seconds| Duration::new(seconds, nanoseconds)))
    }
}

fn read_clock(id: c_ulong) -> Result<Duration, Errno> {
    match id {
        ..=CLOCK_REALTIME => Ok(time::date()),
        CLOCK_PROCESS_CPUTIME_ID..=CLOCK_BOOTTIME => Ok(time::uptime()),
        _ => Err(EINVAL),
    }
}

extern "C" fn clock_gettime(id: c_ulong, result: &mut Time) -> c_int {
    or_minus_one(read_clock(id).map(|now| *result = Time::from_nanoseconds(now)).map(|()| 0))
}

extern "C" fn clock_getres(id: c_ulong, result: Option<&mut Time>) -> c_int {
    if let Some(result) = result {
        *result = Time::from_nanoseconds(time::resolution());
    }
    or_minus_one(read_clock(id).map(|_| 0))
}

extern "C" fn gettimeofday(result: Option<&mut Time>, _zone: *mut c_void) -> c_int {
    if let (Some(result), now) = (result, time::date()) {
        *result = Time { seconds: now.as_secs() as c_long, fraction: now.subsec_micros().into() };
    }
    0
}

/// Our `time.h` makes `CLOCKS_PER_SEC` a million, as on Darwin.
extern "C" fn clock() -> c_ulong {
    time::uptime().as_micros() as c_ulong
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

export_weak!(clock_gettime, clock_getres, gettimeofday, clock);
export_weak!(nanosleep, usleep, sleep, pause, sched_yield);
