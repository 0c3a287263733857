//! Exercises in which the class's programs play each other.

use std::collections::BTreeMap;

use indicatif::ProgressBar;
use serde::{Deserialize, Serialize};

use super::{Program, Runner};
use crate::results::{Figures, Performance};

/// An error from the sandbox says which program met it. Pass it on as it is, with any context, and
/// the contest is played again without that program.
pub trait Contest: Sync {
    /// Plays a `field` of distinct programs, advancing `progress` from the length that it sets.
    fn play(
        &self,
        runner: &Runner,
        field: &[Program],
        progress: &ProgressBar,
    ) -> anyhow::Result<Standings>;

    /// Plays only the games of `program`, in a `field` whose own results are settled. If it is not
    /// in the field, it borrows seats from those who are, as its replay must then too.
    fn play_late(
        &self,
        runner: &Runner,
        field: &[Program],
        program: &Program,
        settled: Settled,
    ) -> anyhow::Result<Performance>;
}

/// Gives the standings of the field as it was frozen, which may take playing it again.
pub type Settled<'a> = &'a dyn Fn() -> anyhow::Result<&'a Standings>;

/// An error that names several programs at once: the cause for each, by its hash.
#[derive(Debug, Default, thiserror::Error)]
#[error("{}", .0.values().next().map_or("", String::as_str))]
pub struct Unplayable(pub BTreeMap<String, String>);

#[derive(Serialize, Deserialize)]
pub struct Standings {
    /// In the field's order.
    pub performances: Vec<Performance>,
    /// The headings of the class's table: one for the name, then one for each cell.
    pub columns: Vec<String>,
    /// In the field's order.
    pub students: Vec<Figures>,
    /// Players that are not students', by name.
    pub house: Vec<(String, Figures)>,
    pub favouritism: Vec<Favouritism>,
    /// Where games are won and lost: each player's record against each that it met. Players are
    /// numbered through the field, and then the house.
    pub records: Vec<BTreeMap<usize, Record>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    pub won: u32,
    pub drawn: u32,
    pub lost: u32,
}

/// One program treats another far better than it treats the rest. Both are places in the field.
#[derive(Serialize, Deserialize)]
pub struct Favouritism {
    pub giver: usize,
    pub taker: usize,
    pub why: String,
}
