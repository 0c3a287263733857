//! From whatever students handed in to one checked submission each.
//!
//! `discover` sorts a folder's files into parcels, `examine` finds the work in a parcel, `attempts`
//! picks the parcel that counts, and `class` joins the outcome to the roster.

mod archive;
mod attempts;
mod bundle;
mod class;
mod deadline;
mod describe;
mod discover;
mod download;
mod examine;
mod files;
mod findings;
mod identify;
mod ids;
mod kit;
mod layout;
mod mail;
mod mailbox;
mod names;
mod parcel;
mod policy;
mod reach;
mod receipt;
mod register;
mod single;
mod work;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use class::collect;
pub use deadline::Timing;
pub use ids::nearly_equal;
pub use layout::Layout;
pub use policy::Policy;
pub use receipt::{Receipt, deliver};
pub use register::Register;
pub use single::single;
pub use work::Work;

use crate::lms::Account;

pub struct Intake {
    /// Sorted by id, one to a student.
    pub submissions: Vec<Submission>,
    /// What the instructor should know that belongs to no one submission.
    pub warnings: Vec<String>,
}

#[derive(Debug, Clone)]
pub struct Submission {
    /// Safe as a file name, and distinct from the others in any letter case.
    pub id: String,
    pub name: Option<String>,
    pub standing: Standing,
    pub record: Record,
    pub work: Work,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Accepted,
    Rejected,
    Missing,
    NeedsAttention,
}

impl Standing {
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
pub struct Record {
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
}

/// Our temporary folder, which lasts while any [`Work`] points into it.
type Scratch = Arc<tempfile::TempDir>;
