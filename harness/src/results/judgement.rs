//! What people decided about a mark: overrides, inspections and holds.

use serde::{Deserialize, Serialize};

use crate::base::arithmetic::format_mark;

/// A mark set by hand, for one exercise or for the total.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Override {
    pub mark: f64,
    /// The mark that it replaced, if there was one.
    pub original: Option<f64>,
    pub reason: String,
    pub by: String,
    /// The reason that the student is given.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub feedback: String,
}

/// One marker's reading of one answer: of its quality, or of all of one that is marked by hand.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Inspection {
    pub mark: f64,
    pub marker: String,
    /// For staff, not for the student.
    pub comment: String,
    /// The start or the whole of the hash of the work that was read. Empty fits any work.
    pub source_hash: String,
    /// The work has changed since it was read, so this mark does not count.
    pub stale: bool,
    /// A summary for the student.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub feedback: String,
    /// The ids of the rubric's items that were applied, if `mark` comes from the rubric.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<String>>,
    /// Added to the rubric's points.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub adjustment: Option<f64>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub line_comments: Vec<LineComment>,
}

/// A marker's words on one line.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct LineComment {
    pub file: String,
    pub line: usize,
    pub text: String,
    /// The id of the rubric's item that the line earned.
    pub item: Option<String>,
    pub for_staff: bool,
}

/// Work that is set aside: it has no mark, and no part in any benchmark or contest.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Hold {
    /// `None` for all of it.
    pub exercise: Option<String>,
    /// For staff, not for the student.
    pub reason: String,
}

impl Override {
    /// `without` says what stood there if no mark did.
    pub fn note(&self, without: &str) -> String {
        let was = self.original.map_or(without.to_owned(), format_mark);
        let note = format!("overridden to {} (was {was})", format_mark(self.mark));
        match self.remark() {
            Some(remark) => format!("{note}, {remark}"),
            None => note,
        }
    }

    /// Who and why.
    pub fn remark(&self) -> Option<String> {
        match (self.by.as_str(), self.reason.as_str()) {
            ("", "") => None,
            ("", reason) => Some(reason.to_owned()),
            (by, "") => Some(format!("by {by}")),
            (by, reason) => Some(format!("by {by}: {reason}")),
        }
    }
}

impl Inspection {
    /// Such as `72.00 by AB`.
    pub fn signed(&self) -> String {
        match self.marker.as_str() {
            "" => format_mark(self.mark),
            marker => format!("{} by {marker}", format_mark(self.mark)),
        }
    }
}

impl Hold {
    pub fn covers(&self, exercise: &str) -> bool {
        self.exercise.as_ref().is_none_or(|held| held == exercise)
    }

    pub fn note(&self) -> String {
        let what = self.exercise.as_ref().map(|name| format!("{name}: ")).unwrap_or_default();
        format!("{what}held{}{}", if self.reason.is_empty() { "" } else { ": " }, self.reason)
    }
}
