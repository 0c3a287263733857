//! How schedules are chosen.

/// One thing that may happen next.
#[derive(Debug, Clone, Copy)]
pub struct Choice {
    pub task: usize,
    pub switch: Switch,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Switch {
    /// The running task goes on, or has stopped of itself.
    Natural,
    /// The running task could have gone on.
    Preemption,
    /// The task leaves its wait set with no notify.
    Spurious,
}

pub trait Strategy {
    /// Prepares the next schedule, if there is one.
    fn begin(&mut self) -> bool;

    /// The position of one of several `choices`, of which the first is natural.
    fn choose(&mut self, choices: &[Choice]) -> usize;
}
