//! `results.json`: every figure behind every mark. Each report and export is rendered from it.

mod attempt;
mod judgement;

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

pub use attempt::{Attempt, Verdict};
pub use judgement::{Inspection, Override};

use crate::exercise::Table;
use crate::input::InputError;
use crate::intake::{Record, Standing};
use crate::marking::{Benchmarks, Rules, Scheme, Total};

pub const FILE: &str = "results.json";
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

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    pub botmark: String,
    pub rustc: String,
    pub wasmtime: String,
    pub seed: u64,
    /// Hashes of `assignment.toml`, and of each exercise's settings and inputs.
    pub inputs: BTreeMap<String, String>,
}

/// One exercise, across the class.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Summary {
    pub name: String,
    pub kind: String,
    pub weight: f64,
    pub scheme: Scheme,
    pub benchmarks: Benchmarks,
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
        #[derive(Deserialize)]
        struct Head {
            format: u32,
        }
        let again = "run `botmark grade` to write it";
        let bytes = std::fs::read(path).map_err(|error| {
            InputError::new(path, None, format!("cannot be read: {error}"), again)
        })?;
        let damaged = |error: serde_json::Error| {
            InputError::new(
                path,
                Some(error.line()),
                format!("is not botmark's results: {error}"),
                again,
            )
        };
        match serde_json::from_slice::<Head>(&bytes).map_err(damaged)?.format {
            FORMAT => serde_json::from_slice(&bytes).map_err(damaged),
            newer => Err(InputError::new(
                path,
                None,
                format!("has format {newer}, which this botmark does not know"),
                "use the botmark that wrote it, or a later one",
            )),
        }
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

    /// Everything about this student that the instructor should see beside the mark.
    pub fn notes(&self) -> Vec<String> {
        let exercises = self
            .exercises
            .iter()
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
