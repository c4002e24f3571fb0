//! Threads and locks. On a kernel other than ours, `NSThread` only sleeps.

#[cfg(feature = "kernel")]
mod locks;
#[cfg(feature = "kernel")]
pub mod thread;

use core::time::Duration;

#[cfg(feature = "kernel")]
use self::thread::NSThread;
use crate::define::*;
use crate::values::date::{NSDate, now};

#[cfg(not(feature = "kernel"))]
class! {
    pub struct NSThread: NSObject {
        include: [SLEEPING],
    }
}

methods! { const SLEEPING for NSThread {
    "sleepForTimeInterval:" => fn sleep_for(_class, seconds: f64) { sleep(seconds) }

    "sleepUntilDate:" => fn sleep_until(_class, date: Option<&NSDate>) -> Result<()> {
        date.map_or(Ok(()), |date| date.seconds().map(|end| sleep(end - now())))
    }
} }

fn sleep(seconds: f64) {
    HOST.sleep(Duration::try_from_secs_f64(seconds.max(0.0)).unwrap_or(Duration::MAX));
}
