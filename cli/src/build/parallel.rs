//! Shares jobs out among the host's processors.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::{iter, thread};

use anyhow::Result;

use crate::interrupt;

/// The result of `work` for each job, in order. No job starts once one has failed.
pub fn on_each_processor<Job: Sync, T: Send>(
    jobs: &[Job],
    work: impl Fn(&Job) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let take_one = || {
        let index = next.fetch_add(1, Relaxed);
        let job = jobs.get(index)?;
        let result = interrupt::check().and_then(|()| work(job));
        Some((index, result.inspect_err(|_| next.store(jobs.len(), Relaxed))))
    };
    let count = thread::available_parallelism()?.get().min(jobs.len());
    let mut results: Vec<_> = thread::scope(|scope| {
        let start = |_| scope.spawn(|| Vec::from_iter(iter::from_fn(take_one)));
        let workers: Vec<_> = (0..count).map(start).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a worker panicked")).collect()
    });
    results.sort_by_key(|&(index, _)| index);
    results.into_iter().map(|(_, result)| result).collect()
}
