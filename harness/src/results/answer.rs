//! One student's work on one exercise.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{CompileError, Fault, Inspection, Marks, Override, Performance, Quality};
use crate::base::arithmetic::mean;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Answer {
    /// The exercise's.
    pub name: String,
    pub status: AnswerStatus,
    /// The work is the starter, which earns nothing.
    pub unchanged: bool,
    /// The exercise gives feedback but no marks.
    #[serde(default)]
    pub optional: bool,
    /// Only a marker can give it a mark.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_hand: bool,
    /// Files that the course gave out finished, and that the student changed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub edited: Vec<String>,
    /// Why it needs attention.
    pub attention: Option<String>,
    pub compile_error: Option<CompileError>,
    /// The compiler's. They cost no marks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<Fault>,
    /// The hash of each file that was compiled, which is its name in the reports' `sources/`.
    pub files: BTreeMap<String, String>,
    /// Of all those files together.
    pub source_hash: Option<String>,
    /// Of what they compiled to.
    pub code_hash: Option<String>,
    /// Of the same, but blind to comments and layout. Work that shares it is identical.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub essence_hash: Option<String>,
    /// `None` until a person settles what needs attention. Its `mark` includes any override.
    pub marks: Option<Marks>,
    #[serde(default, rename = "override", skip_serializing_if = "Option::is_none")]
    pub overridden: Option<Override>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub inspections: Vec<Inspection>,
    /// Who was given it to read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub markers: Vec<String>,
    pub quality: Option<Quality>,
    pub performance: Option<Performance>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AnswerStatus {
    Ok,
    Missing,
    CompileError,
    NeedsAttention,
    Held,
}

impl Answer {
    pub fn new(name: &str, status: AnswerStatus) -> Self {
        Self {
            name: name.to_owned(),
            status,
            unchanged: false,
            optional: false,
            by_hand: false,
            edited: Vec::new(),
            attention: None,
            compile_error: None,
            warnings: Vec::new(),
            files: BTreeMap::new(),
            source_hash: None,
            code_hash: None,
            essence_hash: None,
            marks: None,
            overridden: None,
            inspections: Vec::new(),
            markers: Vec::new(),
            quality: None,
            performance: None,
        }
    }

    /// Whether it can earn marks, and help to set the class's benchmark.
    pub fn counts(&self) -> bool {
        self.status == AnswerStatus::Ok && !self.unchanged
    }

    /// Equal for identical work. 0.1.0 kept only the hash of the code.
    pub fn essence(&self) -> Option<&String> {
        self.essence_hash.as_ref().or(self.code_hash.as_ref())
    }

    /// Leaves only what tells which work it is.
    pub fn hold(&mut self) {
        let Self { name, optional, by_hand, files, source_hash, .. } = self.clone();
        *self =
            Self { optional, by_hand, files, source_hash, ..Self::new(&name, AnswerStatus::Held) };
    }

    /// The mark before any override.
    pub fn earned(&self) -> Option<f64> {
        match &self.overridden {
            Some(decision) => decision.original,
            None => self.marks.as_ref().map(|marks| marks.mark),
        }
    }

    /// The marks, if functionality and quality are known: an override alone gives neither, nor
    /// does marking by hand.
    pub fn parts(&self) -> Option<&Marks> {
        self.marks.as_ref().filter(|_| self.status != AnswerStatus::NeedsAttention && !self.by_hand)
    }

    /// The quality metrics' mean.
    pub fn metrics(&self) -> f64 {
        self.quality.as_ref().map_or(0.0, |quality| quality.score)
    }

    pub fn current_inspections(&self) -> impl Iterator<Item = &Inspection> {
        self.inspections.iter().filter(|inspection| !inspection.stale)
    }

    /// Absolute quality by inspection. `None` means that it is automatic.
    pub fn inspected(&self) -> Option<f64> {
        let mut marks: Vec<f64> = self.current_inspections().map(|seen| seen.mark).collect();
        // The order of a file's rows must not reach the last digit.
        marks.sort_by(f64::total_cmp);
        (self.counts() && !marks.is_empty()).then(|| mean(marks))
    }

    /// Whether a marker could read it, and none has.
    pub fn is_unread(&self) -> bool {
        self.counts() && self.inspected().is_none()
    }

    /// What the instructor should know of its override, its inspections and its given files.
    pub fn moderation_notes(&self) -> impl Iterator<Item = String> {
        let unused = match (self.inspections.is_empty(), self.inspected(), self.counts()) {
            (true, ..) | (_, Some(_), _) => None,
            (_, _, true) if self.by_hand => Some("stale inspection: the work has changed"),
            (_, _, true) => Some("stale inspection: the work has changed, so quality is automatic"),
            (_, _, false) => Some("its inspection does not count"),
        };
        let overridden = self.overridden.as_ref().map(|decision| decision.note("needs-attention"));
        let edited = (!self.edited.is_empty()).then(|| {
            format!("changed {}, which the course gave out finished", self.edited.join(", "))
        });
        overridden.into_iter().chain(unused.map(str::to_owned)).chain(edited)
    }

    /// Optional work that was not begun, which is nothing to remark on.
    pub fn is_passed_over(&self) -> bool {
        self.optional && (self.unchanged || self.status == AnswerStatus::Missing)
    }

    pub fn needs_attention(&mut self, cause: String) {
        (self.status, self.attention) = (AnswerStatus::NeedsAttention, Some(cause));
    }

    pub fn record(&mut self, performance: Performance) {
        if let Some(cause) = &performance.attention {
            self.needs_attention(cause.clone());
        }
        self.performance = Some(performance);
    }

    /// What went wrong, in a few words.
    pub fn note(&self) -> Option<String> {
        match self.status {
            AnswerStatus::Missing => Some("not handed in".to_owned()),
            AnswerStatus::CompileError => Some("does not compile".to_owned()),
            AnswerStatus::NeedsAttention => self.attention.clone(),
            AnswerStatus::Held => Some("held".to_owned()),
            AnswerStatus::Ok if self.unchanged => Some("the starter, unchanged".to_owned()),
            AnswerStatus::Ok if self.by_hand => {
                (self.is_unread() && self.overridden.is_none()).then(|| "not read yet".to_owned())
            }
            AnswerStatus::Ok => {
                let faults: BTreeSet<&str> =
                    self.performance.as_ref()?.faults().map(|fault| fault.name.as_str()).collect();
                (!faults.is_empty()).then(|| Vec::from_iter(faults).join(", "))
            }
        }
    }
}
