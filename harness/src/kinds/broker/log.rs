//! What happened in one schedule, as the host saw it. Verdicts rest on this alone.

use botmark_sdk::executor::{Op, Stay};

use crate::results::{Fault, Place};

#[derive(Debug, Clone, Default)]
pub struct Log {
    pub events: Vec<Event>,
    /// The source files that events refer to.
    pub files: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub task: usize,
    pub act: Act,
    /// A position in [`Log::files`], and a line.
    pub source: Option<(u32, u32)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Act {
    Arrives(Stay),
    Closes,
    Returns,
    /// An operation took effect, and woke these tasks.
    Does(Op, Vec<usize>),
    /// A wait ended, and the task has the lock again.
    Wakes {
        spurious: bool,
    },
    Prints(String),
    /// The task keeps running, and nothing comes of it.
    Spins,
    Crashes(Box<Fault>),
    /// The task cannot go on: it sleeps, or another holds its lock. A `Stall` follows.
    Stuck {
        behind: Option<usize>,
    },
    /// No bot can get any further.
    Stall,
}

impl Log {
    /// The log as it stood just after the event at `last`.
    pub fn up_to(&self, last: usize) -> Self {
        Self { events: self.events[..=last].to_vec(), files: self.files.clone() }
    }

    pub fn place(&self, source: Option<(u32, u32)>) -> Option<Place> {
        let (file, line) = source?;
        Some(Place { file: self.files.get(file as usize)?.clone(), line: line as usize })
    }
}
