//! A bound on the time of one bot's walks. Fuel alone gives none worth having, since a cache miss
//! costs no more fuel than an addition.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use anyhow::ensure;

use super::walk::{Generation, Outcome};
use crate::base::timings::thread_time;
use crate::exercise::Overtime;

/// Shared by the threads that walk a bot's mazes.
pub struct Backstop {
    limit: Duration,
    nanoseconds: AtomicU64,
}

impl Backstop {
    pub fn new(seconds: u64) -> Self {
        Self { limit: Duration::from_secs(seconds), nanoseconds: AtomicU64::new(0) }
    }

    /// Walks a generation unless the time has run out. That depends on the machine, so it is an
    /// error and never a mark.
    pub fn allow(
        &self,
        walk: impl FnOnce() -> anyhow::Result<Generation>,
    ) -> anyhow::Result<Generation> {
        ensure!(
            Duration::from_nanos(self.nanoseconds.load(Relaxed)) < self.limit,
            Overtime(self.limit.as_secs())
        );
        let start = thread_time();
        let run = walk()?;
        // An endless loop is an ordinary mistake, which gets its mark. The strikes bound its cost.
        if run.outcome != Outcome::OutOfFuel {
            self.nanoseconds
                .fetch_add(thread_time().saturating_sub(start).as_nanos() as u64, Relaxed);
        }
        Ok(run)
    }
}
