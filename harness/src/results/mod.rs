//! `results.json`: every figure behind every mark. Each report and export is rendered from it.

mod attempt;
mod judgement;
mod provenance;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use attempt::{Attempt, Verdict};
pub use judgement::{Inspection, Override};
pub use provenance::Provenance;

use crate::exercise::Table;
use crate::input::{InputError, read_versioned};
use crate::intake::{Record, Standing};
use crate::marking::{Benchmarks, Rules, Scheme, Total};

pub const FILE: &str = "results.json";
/// The last results that differed from those beside it.
pub const PREVIOUS: &str = "previous-results.json";
pub const FORMAT: u32 = 1;

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Results {
    pub format: u32,
    pub title: String,
    pub provenance: Provenance,
    /// The publication that froze the benchmarks and the contests' fields, if this class did not
    /// set its own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub frozen_by: Option<u32>,
    pub rules: Rules,
    pub exercises: Vec<Summary>,
    /// What the instructor should know that belongs to no one student.
    pub warnings: Vec<String>,
    /// Sorted by id.
    pub students: Vec<Student>,
}

/// One exercise, across the class.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    pub kind: String,
    pub weight: f64,
    pub scheme: Scheme,
    pub benchmarks: Benchmarks,
    /// A hash of the programs that met, in a contest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// For the instructor, such as a contest's standings.
    pub tables: Vec<Table>,
    /// Groups of students whose work compiled to the same bytes.
    pub identical: Vec<Vec<String>>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: Option<String>,
    pub status: Status,
    /// Its `mark` includes any override.
    pub total: Option<Total>,
    /// Of the total.
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Override>,
    /// Of all the sources that were handed in.
    #[serde(default)]
    pub work_hash: Option<String>,
    /// What intake decided, and how the work arrived.
    pub standing: Standing,
    pub record: Record,
    /// In the course's order. Empty unless the work was accepted.
    pub exercises: Vec<Attempt>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Marked,
    Rejected,
    Missing,
    NeedsAttention,
}

impl Results {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        read_versioned(path, FORMAT, "botmark's results", "run `botmark grade` to write it")
    }
}

impl Summary {
    pub fn new(name: &str, kind: &str, weight: f64, scheme: Scheme) -> Self {
        let (name, kind) = (name.to_owned(), kind.to_owned());
        Self {
            name,
            kind,
            weight,
            scheme,
            benchmarks: Benchmarks::default(),
            field: None,
            tables: Vec::new(),
            identical: Vec::new(),
        }
    }
}

impl Student {
    /// Not yet marked.
    pub fn new(id: &str, name: Option<String>, standing: Standing, record: Record) -> Self {
        Self {
            id: id.to_owned(),
            name,
            status: Status::NeedsAttention,
            total: None,
            overridden: None,
            work_hash: None,
            standing,
            record,
            exercises: Vec::new(),
        }
    }

    pub fn attempt(&self, exercise: &str) -> Option<&Attempt> {
        self.exercises.iter().find(|attempt| attempt.name == exercise)
    }

    /// Everything about this student that the instructor should see beside the mark.
    pub fn notes(&self) -> Vec<String> {
        let exercises = self
            .exercises
            .iter()
            .filter(|attempt| !attempt.is_passed_over())
            .filter_map(|attempt| Some(format!("{}: {}", attempt.name, attempt.note()?)));
        let moderated = self.exercises.iter().flat_map(|attempt| {
            attempt.moderation_notes().map(|note| format!("{}: {note}", attempt.name))
        });
        let without =
            if self.standing == Standing::Missing { "missing" } else { "needs-attention" };
        let total =
            self.overridden.iter().map(|decision| format!("total: {}", decision.note(without)));
        total.chain(moderated).chain(self.record.notes.iter().cloned()).chain(exercises).collect()
    }
}

impl Status {
    pub fn name(self) -> &'static str {
        match self {
            Self::Marked => "marked",
            Self::Rejected => "rejected",
            Self::Missing => "missing",
            Self::NeedsAttention => "needs-attention",
        }
    }
}
