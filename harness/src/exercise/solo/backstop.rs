//! A bound on the time of one bot's walks. Fuel alone gives none worth having, since a cache miss
//! costs no more fuel than an addition.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::ensure;

use crate::timings::thread_time;

/// Shared by the threads that walk a bot's mazes.
pub struct Backstop {
    limit: Duration,
    nanoseconds: AtomicU64,
}

impl Backstop {
    pub fn new(seconds: u64) -> Self {
        Self { limit: Duration::from_secs(seconds), nanoseconds: AtomicU64::new(0) }
    }

    /// Does `work` unless the time has run out. That depends on the machine, so it is an error of
    /// ours and never a mark.
    pub fn allow<T>(&self, work: impl FnOnce() -> anyhow::Result<T>) -> anyhow::Result<T> {
        ensure!(
            Duration::from_nanos(self.nanoseconds.load(Relaxed)) < self.limit,
            "stopped after {} s of CPU time, with fuel to spare; \
             raise this exercise's `backstop_seconds` in assignment.toml to let it finish",
            self.limit.as_secs()
        );
        let start = thread_time();
        let result = work();
        self.nanoseconds.fetch_add(thread_time().saturating_sub(start).as_nanos() as u64, Relaxed);
        result
    }
}
