//! The file that a marker's page saves.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::class_list::ClassList;
use super::inspections::{Entry, is_hash};
use crate::base::input::{InputError, read_versioned};
use crate::results::{Inspection, LineComment};

const SIZE_LIMIT: u64 = 32 << 20;
const SAVE_AGAIN: &str = "ask the marker to save it again from mark.html";
/// Starts the `revision` of a row from a page. The time of its last edit follows.
const PAGE: &str = "page-";

#[derive(Deserialize)]
pub struct SavedMarks {
    pub marker: String,
    /// By id, the items whose points the marker changed.
    #[serde(default)]
    pub points: BTreeMap<String, ChangeOfPoints>,
    pub readings: Vec<Reading>,
}

#[derive(Deserialize)]
pub struct ChangeOfPoints {
    /// Each value that the marker has seen it have.
    pub from: Vec<f64>,
    pub to: f64,
}

/// One piece of work, as the page holds it.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Reading {
    /// An id, or an anonymous code.
    pub student: String,
    pub exercise: String,
    pub source_hash: String,
    /// In milliseconds since 1970, by the marker's clock; 0 if the page never changed it.
    pub edited: u64,
    /// It has a mark, or all that the rubric needs. Otherwise it is a draft.
    pub done: bool,
    pub mark: Option<f64>,
    pub items: Vec<String>,
    pub adjustment: Option<f64>,
    pub feedback: String,
    pub comment: String,
    pub line_comments: Vec<LineComment>,
}

impl SavedMarks {
    pub const FORMAT: u32 = 1;
    /// Starts the file's name.
    pub const PREFIX: &str = "marks";

    pub(super) fn read(path: &Path) -> Result<Self, InputError> {
        if path.metadata().is_ok_and(|about| about.len() > SIZE_LIMIT) {
            let cause = format!("is larger than the limit of {} KiB", SIZE_LIMIT / 1024);
            return Err(InputError::new(path, None, cause, "check that it is the right file"));
        }
        read_versioned(path, Self::FORMAT, "what mark.html saves", SAVE_AGAIN)
    }
}

impl Reading {
    /// For a page to go on from.
    pub(super) fn of(entry: &Entry) -> Self {
        let Inspection { comment, feedback, items, adjustment, line_comments, .. } =
            entry.inspection.clone();
        Self {
            edited: edited(entry).unwrap_or(0),
            done: true,
            mark: entry.mark,
            items: items.unwrap_or_default(),
            adjustment,
            feedback,
            comment,
            line_comments,
            ..Self::default()
        }
    }

    pub(super) fn into_entry(
        self,
        marker: &str,
        class_list: &ClassList,
        path: &Path,
    ) -> Result<Entry, InputError> {
        let wrong = |cause: &str, fix: &str| {
            let cause = format!("`{}` of `{}`: {cause}", self.exercise, self.student);
            InputError::new(path, None, cause, fix)
        };
        let (student, _) = class_list.find(&self.student).map_err(|(cause, _)| {
            wrong(&cause, "collect it into the course that it came from, with the same `seed`")
        })?;
        let is_placed = |it: &LineComment| {
            let is_id =
                |id: &String| id.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c));
            !it.file.trim().is_empty() && it.item.iter().all(is_id)
        };
        if !class_list.exercises().contains(&self.exercise) {
            return Err(wrong("there is no such exercise", "collect it into its own course"));
        } else if self.mark.is_some_and(|mark| !(0.0..=100.0).contains(&mark)) {
            return Err(wrong("the mark is not from 0 to 100", SAVE_AGAIN));
        } else if !is_hash(&self.source_hash) || !self.line_comments.iter().all(is_placed) {
            return Err(wrong("the reading is damaged", SAVE_AGAIN));
        }
        let inspection = Inspection {
            marker: marker.to_owned(),
            comment: self.comment.trim().to_owned(),
            source_hash: self.source_hash,
            feedback: self.feedback.trim().to_owned(),
            items: (self.mark.is_none() || !self.items.is_empty()).then_some(self.items),
            adjustment: self.adjustment.filter(|points| *points != 0.0),
            line_comments: self.line_comments,
            ..Inspection::default()
        };
        let revision = format!("{PAGE}{}", self.edited);
        Ok(Entry { student, exercise: self.exercise, mark: self.mark, inspection, revision })
    }
}

/// When a page last changed it, if it came from one.
pub(super) fn edited(entry: &Entry) -> Option<u64> {
    entry.revision.strip_prefix(PAGE)?.parse().ok()
}
