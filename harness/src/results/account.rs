//! The systems that botmark knows, and a student's identity in one.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    Canvas,
    Moodle,
    Blackboard,
}

/// What an LMS calls a student in its file names: a user id, a participant number or a username.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Account {
    pub lms: Lms,
    pub id: String,
}

impl Account {
    pub fn new(lms: Lms, id: &str) -> Self {
        Self { lms, id: id.to_lowercase() }
    }
}

impl fmt::Display for Lms {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl fmt::Display for Account {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} user {}", self.lms, self.id)
    }
}
