//! What intake decided of a student's work, and how it arrived.

use serde::{Deserialize, Serialize};

use super::Account;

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
    /// From the roster or the download, for finding the student's row in a gradebook.
    pub email: Option<String>,
    pub account: Option<Account>,
    /// The group whose one hand-in this is. Each of its members has a row with the same work.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
}
