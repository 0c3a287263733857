//! Limits that count work and never read the clock, so that a refusal is repeatable.

use std::cell::Cell;

use crate::{Error, Result};

/// Bytes of FSP text.
pub const TEXT: usize = 1 << 20;
/// Brackets and conditionals inside one another.
pub(crate) const NESTING: usize = 200;
/// Bodies being compiled inside one another, through all the definitions that they refer to.
pub(crate) const DEPTH: usize = 600;
/// Values in one range.
pub(crate) const RANGE: usize = 100_000;
/// Actions that one label or set stands for.
pub(crate) const LABELS: usize = 1_000_000;
/// Bytes in a name or an action.
pub(crate) const NAME: usize = 1000;
/// Parameters and variables visible at one place.
pub(crate) const VARIABLES: usize = 100;
/// Processes in one composition.
pub(crate) const COMPONENTS: usize = 10_000;
/// Transitions that leave one state of a composition.
pub(crate) const BRANCHES: usize = 1_000_000;

/// The limits that a caller may choose.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    /// In any one process. At most [`Limits::MOST_STATES`] are honoured.
    pub states: usize,
    /// Bytes, as estimated from the numbers of states, transitions and labels.
    pub memory: u64,
    /// Steps of work in all. Trying one transition is about one step.
    pub steps: u64,
}

impl Limits {
    pub const MOST_STATES: usize = 1 << 30;

    /// Allows work in proportion to the states.
    pub fn new(states: usize, mebibytes: u64) -> Self {
        let steps = (states as u64).saturating_mul(100).max(100_000_000);
        Self { states, memory: mebibytes.saturating_mul(1 << 20), steps }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::new(10_000_000, 1024)
    }
}

/// What is left of the [`Limits`].
pub struct Budget {
    limits: Limits,
    steps: Cell<u64>,
    bytes: Cell<u64>,
    watcher: Option<Box<dyn Fn(usize)>>,
}

const SHRINK: &str = "use smaller ranges or fewer processes";

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, steps: Cell::new(0), bytes: Cell::new(0), watcher: None }
    }

    /// Tells `watcher` now and then how many states a long search has found.
    pub fn watched_by(self, watcher: impl Fn(usize) + 'static) -> Self {
        Self { watcher: Some(Box::new(watcher)), ..self }
    }

    pub(crate) fn announce(&self, states: usize) {
        if let Some(watcher) = &self.watcher {
            watcher(states);
        }
    }

    pub(crate) fn work(&self, steps: usize) -> Result<()> {
        self.steps.set(self.steps.get().saturating_add(steps as u64));
        if self.steps.get() > self.limits.steps {
            let cause = format!("the model takes more than {} steps of work", self.limits.steps);
            return Err(Error::too_large(cause, SHRINK));
        }
        Ok(())
    }

    /// Pays for memory, and for the work of filling it. Nothing is refunded.
    pub(crate) fn keep(&self, bytes: usize) -> Result<()> {
        self.bytes.set(self.bytes.get().saturating_add(bytes as u64));
        self.fits(0)?;
        self.work(bytes / 16)
    }

    /// Checks that there is room for memory that will be given back.
    pub(crate) fn fits(&self, bytes: usize) -> Result<()> {
        if self.bytes.get().saturating_add(bytes as u64) > self.limits.memory {
            let cause = format!("the model needs more than {} MiB", self.limits.memory >> 20);
            return Err(Error::too_large(cause, SHRINK));
        }
        Ok(())
    }

    pub(crate) fn states(&self, count: usize) -> Result<()> {
        within(count, self.limits.states.min(Limits::MOST_STATES), "states")
    }
}

/// Refuses more than `limit` of `things`.
pub(crate) fn within(count: usize, limit: usize, things: &str) -> Result<()> {
    if count > limit {
        return Err(Error::too_large(format!("there are more than {limit} {things}"), SHRINK));
    }
    Ok(())
}
