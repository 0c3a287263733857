//! The systems that botmark knows, and a student's identity in one.

use std::fmt;

use serde::{Deserialize, Serialize};

const GROUP: &str = "group-";

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// What an LMS calls a student in its file names: a user id, a participant number or a username.
/// Where groups hand in to Moodle, it is the group.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Account {
    pub lms: Lms,
    pub id: String,
}

impl Account {
    pub fn new(lms: Lms, id: &str) -> Self {
        Self { lms, id: id.to_lowercase() }
    }

    /// Moodle numbers groups and participants apart, so the bare number would be someone else's.
    pub fn of_moodle_group(number: &str) -> Self {
        Self::new(Lms::Moodle, &format!("{GROUP}{number}"))
    }

    pub fn moodle_group(&self) -> Option<&str> {
        self.id.strip_prefix(GROUP).filter(|_| self.lms == Lms::Moodle)
    }
}

impl fmt::Display for Lms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.moodle_group() {
            Some(number) => write!(f, "Moodle group {number}"),
            None => write!(f, "{} user {}", self.lms, self.id),
        }
    }
}
