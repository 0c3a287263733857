//! What intake decided of a student's work, and how it arrived.

use serde::{Deserialize, Serialize};

use super::{Account, Lateness, SlipDays};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum HandInStatus {
    Accepted,
    Rejected,
    Missing,
    NeedsAttention,
}

impl HandInStatus {
    pub fn name(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Rejected => "rejected",
            Self::Missing => "missing",
            Self::NeedsAttention => "needs-attention",
        }
    }
}

/// How a submission arrived, as kept in `results.json`.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct HandIn {
    /// Every cause, rejection and repair, the gravest first.
    pub notes: Vec<String>,
    /// The machine failed while taking the work in, which is never the student's fault.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mishap: bool,
    /// The path within the submissions folder.
    pub origin: String,
    /// RFC 3339, with the offset of the course's time zone.
    pub handed_in: Option<String>,
    pub days_late: u32,
    pub penalty_percent: f64,
    /// Of work that came after its deadline. 0.1.0 recorded only the two figures above.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lateness: Option<Lateness>,
    /// In a course that has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slip_days: Option<SlipDays>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub waiver: Option<Waiver>,
    /// From the roster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// From the roster or the download, for finding the student's row in a gradebook.
    pub email: Option<String>,
    pub account: Option<Account>,
    /// The group whose one hand-in this is. Each of its members has a row with the same work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}

/// Why the instructor set a rejection aside. For staff only.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Waiver {
    pub reason: String,
    pub by: String,
}

impl HandIn {
    /// The most that the work can earn, for being late.
    pub fn late_cap(&self) -> Option<f64> {
        self.lateness?.cap
    }

    /// The notes, with what students are not told.
    pub fn staff_notes(&self) -> Vec<String> {
        self.notes.iter().cloned().chain(self.waiver.as_ref().map(Waiver::note)).collect()
    }
}

impl Waiver {
    pub fn note(&self) -> String {
        let by = if self.by.is_empty() { String::new() } else { format!(" by {}", self.by) };
        format!("waiver{by}: {}", self.reason)
    }
}
