//! A time limit that starts afresh whenever the program makes progress.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

/// Its clones share one limit. It never runs out before it is first given one.
#[derive(Clone, Default)]
pub struct Watchdog(Arc<Mutex<Option<(Instant, Duration)>>>);

impl Watchdog {
    pub fn allow(&self, limit: Duration) {
        *self.lock() = Some((Instant::now(), limit));
    }

    /// Starts the last limit again, as a machine does once it has loaded the program.
    pub fn restart(&self) {
        self.lock().iter_mut().for_each(|(since, _)| *since = Instant::now());
    }

    /// The limit, if it has been passed.
    pub fn exceeded(&self) -> Option<Duration> {
        self.lock().filter(|(since, limit)| since.elapsed() >= *limit).map(|(_, limit)| limit)
    }

    fn lock(&self) -> MutexGuard<'_, Option<(Instant, Duration)>> {
        self.0.lock().expect("nothing that holds it can panic")
    }
}
