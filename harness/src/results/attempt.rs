//! One student's work on one exercise.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::build::CompileError;
use crate::exercise::Performance;
use crate::marking::Marks;
use crate::quality::Quality;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    /// The exercise's.
    pub name: String,
    pub status: Verdict,
    /// The work is the starter, which earns nothing.
    pub unchanged: bool,
    /// Why it needs attention.
    pub attention: Option<String>,
    pub compile_error: Option<CompileError>,
    /// The hash of each file that was compiled, which is its name in the reports' `sources/`.
    pub files: BTreeMap<String, String>,
    /// Of all those files together.
    pub source_hash: Option<String>,
    /// Of what they compiled to.
    pub code_hash: Option<String>,
    pub marks: Option<Marks>,
    pub quality: Option<Quality>,
    pub performance: Option<Performance>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verdict {
    Ok,
    Missing,
    CompileError,
    NeedsAttention,
}

impl Attempt {
    pub fn new(name: &str, status: Verdict) -> Self {
        Self {
            name: name.to_owned(),
            status,
            unchanged: false,
            attention: None,
            compile_error: None,
            files: BTreeMap::new(),
            source_hash: None,
            code_hash: None,
            marks: None,
            quality: None,
            performance: None,
        }
    }

    /// Whether it can earn marks, and help to set the class's benchmark.
    pub fn counts(&self) -> bool {
        self.status == Verdict::Ok && !self.unchanged
    }

    pub fn needs_attention(&mut self, cause: String) {
        (self.status, self.attention) = (Verdict::NeedsAttention, Some(cause));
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
            Verdict::Missing => Some("not handed in".to_owned()),
            Verdict::CompileError => Some("does not compile".to_owned()),
            Verdict::NeedsAttention => self.attention.clone(),
            Verdict::Ok if self.unchanged => Some("the starter, unchanged".to_owned()),
            Verdict::Ok => {
                let faults: BTreeSet<&str> =
                    self.performance.as_ref()?.faults().map(|fault| fault.name.as_str()).collect();
                (!faults.is_empty()).then(|| Vec::from_iter(faults).join(", "))
            }
        }
    }
}
