//! One attempt by one student, before it is opened.

use jiff::Timestamp;

use super::Route;
use super::delivery::Delivery;
use super::files::{Content, Entry, ReadError};
use super::findings::Findings;
use crate::results::Account;

#[derive(Debug, Clone, Default)]
pub struct Parcel {
    /// Where it lies within the submissions folder.
    pub origin: String,
    /// The files and folders as the student named them.
    pub entries: Vec<Entry>,
    /// Whose it is by an LMS's record, a receipt or a subject line, which outrank file names.
    pub owner: Option<String>,
    pub name: Option<String>,
    pub account: Option<Account>,
    pub delivery: Delivery,
    pub arrival: Arrival,
    /// Why `arrival` cannot be relied on.
    pub time_doubt: Option<String>,
    /// Unless it is bare.
    pub route: Option<Route>,
    pub is_backup: bool,
    /// The course's own e-mail to the student, with work attached.
    pub is_reply: bool,
    /// A rejection here, such as a missing declaration, means that it was never properly handed in.
    pub findings: Findings,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Arrival {
    #[default]
    Unknown,
    At(Timestamp),
    /// Canvas says no more than this.
    FlaggedLate,
}

impl Parcel {
    /// Stands in for files that we could not get at. With none, the attempt would pass for an
    /// empty one, and an earlier one would be marked in its place.
    pub fn add_unread(&mut self, cause: String) {
        let content = Content::Faulty(ReadError::Ours(cause));
        self.entries.push(Entry { path: String::new(), size: 0, content });
    }
}

impl Arrival {
    pub fn time(self) -> Option<Timestamp> {
        match self {
            Self::At(time) => Some(time),
            _ => None,
        }
    }
}
