//! Every type that is stored. `results.json` has every figure behind every mark, and each report
//! and export is rendered from it.

mod account;
mod answer;
mod attachments;
mod benchmarks;
mod compile_error;
mod disclosure;
mod documents;
mod fault;
mod grades;
mod hand_in;
mod judgement;
mod lateness;
mod marks;
mod marks_csv;
mod performance;
mod provenance;
mod publication;
mod quality;
mod receipt;
mod rubric;
mod rules;
mod similarity;
mod source_store;
mod student_view;
mod terms;
mod write;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use account::{Account, Lms};
pub use answer::{Answer, AnswerStatus};
pub use attachments::{Attachments, Clip};
pub use benchmarks::Benchmarks;
pub use compile_error::{CompileError, Site};
pub use disclosure::{Disclosure, Hidden};
pub use documents::{DocumentIndex, StoredDocument};
pub use fault::{Calls, Fault, Place};
pub use grades::Grades;
pub use hand_in::{HandIn, HandInStatus, Waiver};
pub use judgement::{Hold, Inspection, LineComment, Override};
pub use lateness::{Charge, Lateness, Period, Rate, SlipDays};
pub use marks::{Curve, Marks, Part, Scheme, Total};
pub use performance::{Audience, Case, ConcealedFault, Figures, Measure, Performance, Table};
pub use provenance::{Provenance, changes_in};
pub use publication::{BuiltIns, Checksums, Manifest, ResolvedCourse, Seat};
pub use quality::{Finding, Metric, Quality};
pub use receipt::Receipt;
pub use rubric::{Choose, Criterion, Item};
pub use rules::Rules;
pub use similarity::{Cluster, Exhibit, Favour, Pair, Passage, Similarity};
pub use source_store::SourceStore;
pub use student_view::{
    AnswerView, CaseDetails, CaseView, Comparison, ExerciseView, HandInView, ReadingView,
    StudentView,
};
pub use terms::Terms;
pub use write::write;

use crate::base::input::{InputError, read_versioned};

pub const FILE: &str = "results.json";
/// The last results that differed from those beside it.
pub const PREVIOUS: &str = "previous-results.json";
pub const MARKS: &str = "marks.csv";
/// What one assignment writes among its reports, and the next reads beside its settings.
pub const SLIP_DAYS: &str = "slip_days.csv";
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
    #[serde(default, skip_serializing_if = "Grades::is_empty")]
    pub grades: Grades,
    pub exercises: Vec<ExerciseSummary>,
    /// What the instructor should know that belongs to no one student.
    pub warnings: Vec<String>,
    /// Sorted by id.
    pub students: Vec<Student>,
}

/// One exercise, across the class.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ExerciseSummary {
    pub name: String,
    pub kind: String,
    pub weight: f64,
    /// It counts whether or not it is among a student's best.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    /// Quality's share, where it is not the course's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quality: Option<f64>,
    /// Empty unless a marker has used it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub rubric: Vec<Criterion>,
    pub scheme: Scheme,
    pub benchmarks: Benchmarks,
    /// A hash of the programs that met, in a contest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// For the instructor, such as a contest's standings.
    pub tables: Vec<Table>,
    /// Groups of students whose work compiled to the same code.
    pub identical: Vec<Vec<String>>,
    /// In a contest, signs of collusion.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub favours: Vec<Favour>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Student {
    pub id: String,
    pub name: Option<String>,
    pub status: MarkStatus,
    /// Its `mark` includes any override.
    pub total: Option<Total>,
    /// By the course's `[grades]`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub grade: Option<String>,
    /// Of the total.
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Override>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub holds: Vec<Hold>,
    /// Of all the sources that were handed in.
    #[serde(default)]
    pub work_hash: Option<String>,
    /// What intake decided, and how the work arrived.
    pub standing: HandInStatus,
    pub record: HandIn,
    /// In the course's order. Empty unless the work was accepted.
    pub exercises: Vec<Answer>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum MarkStatus {
    Marked,
    Rejected,
    Missing,
    NeedsAttention,
    Held,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Author<'a> {
    Student(&'a str),
    Group(&'a str),
}

impl Results {
    pub fn read(path: &Path) -> Result<Self, InputError> {
        read_versioned(path, FORMAT, "botmark's results", "run `botmark grade` to write it")
    }
}

impl ExerciseSummary {
    pub fn new(name: &str, kind: &str, weight: f64, scheme: Scheme) -> Self {
        let (name, kind) = (name.to_owned(), kind.to_owned());
        Self {
            name,
            kind,
            weight,
            required: false,
            quality: None,
            rubric: Vec::new(),
            scheme,
            benchmarks: Benchmarks::default(),
            field: None,
            tables: Vec::new(),
            identical: Vec::new(),
            favours: Vec::new(),
        }
    }

    /// The `course`'s rules, with this exercise's own in their place.
    pub fn rules(&self, course: &Rules) -> Rules {
        Rules { quality: self.quality.unwrap_or(course.quality), ..course.clone() }
    }
}

impl Student {
    /// Not yet marked.
    pub fn new(id: &str, name: Option<String>, standing: HandInStatus, record: HandIn) -> Self {
        Self {
            id: id.to_owned(),
            name,
            status: MarkStatus::NeedsAttention,
            total: None,
            grade: None,
            overridden: None,
            holds: Vec::new(),
            work_hash: None,
            standing,
            record,
            exercises: Vec::new(),
        }
    }

    /// Whose hand-in it is: equal for the members of a group, and for nobody else.
    pub fn author(&self) -> Author<'_> {
        self.record.group.as_deref().map_or(Author::Student(&self.id), Author::Group)
    }

    pub fn answer(&self, exercise: &str) -> Option<&Answer> {
        self.exercises.iter().find(|answer| answer.name == exercise)
    }

    /// Whether all that keeps them from a total is that nobody has read their work.
    pub fn awaits_marker(&self) -> bool {
        let mut unmarked = self.exercises.iter().filter(|it| it.marks.is_none() && !it.optional);
        self.status == MarkStatus::NeedsAttention
            && self.standing == HandInStatus::Accepted
            && unmarked.all(|answer| answer.by_hand && answer.counts())
    }

    /// Everything about this student that the instructor should see beside the mark.
    pub fn notes(&self) -> Vec<String> {
        let exercises = self
            .exercises
            .iter()
            .filter(|answer| !answer.is_passed_over() && answer.status != AnswerStatus::Held)
            .filter_map(|answer| Some(format!("{}: {}", answer.name, answer.note()?)));
        let moderated = self.exercises.iter().flat_map(|answer| {
            answer.moderation_notes().map(|note| format!("{}: {note}", answer.name))
        });
        let without =
            if self.standing == HandInStatus::Missing { "missing" } else { "needs-attention" };
        let total =
            self.overridden.iter().map(|decision| format!("total: {}", decision.note(without)));
        let total = self.holds.iter().map(Hold::note).chain(total);
        total.chain(moderated).chain(self.record.staff_notes()).chain(exercises).collect()
    }
}

impl MarkStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Marked => "marked",
            Self::Rejected => "rejected",
            Self::Missing => "missing",
            Self::NeedsAttention => "needs-attention",
            Self::Held => "held",
        }
    }
}
