//! The students and exercises that a row of marks may name.

use std::collections::BTreeMap;

use super::anonymity;
use crate::base::input::{InputError, Row, nearest};
use crate::course::Course;
use crate::intake::{Intake, nearly_equal};
use crate::results::{HandInStatus, Results};

pub struct ClassList {
    /// By id in lower case, and by anonymous code.
    students: BTreeMap<String, (String, HandInStatus)>,
    exercises: Vec<String>,
}

impl ClassList {
    pub fn before_grading(course: &Course, intake: &Intake) -> Self {
        Self::new(course, intake.submissions.iter().map(|each| (&each.id, each.standing)))
    }

    pub fn as_graded(course: &Course, results: &Results) -> Self {
        Self::new(course, results.students.iter().map(|each| (&each.id, each.standing)))
    }

    fn new<'a>(course: &Course, class: impl Iterator<Item = (&'a String, HandInStatus)>) -> Self {
        let names = |(id, status): (&String, HandInStatus)| {
            [id.to_lowercase(), anonymity::code(course.seed, id)]
                .map(|name| (name, (id.clone(), status)))
        };
        Self {
            students: class.flat_map(names).collect(),
            exercises: course.exercises.iter().map(|exercise| exercise.name.clone()).collect(),
        }
    }

    /// The row's student, as the class spells the id.
    pub(super) fn student(&self, row: Row) -> Result<(String, HandInStatus), InputError> {
        let typed = row.require("student_id")?;
        self.students.get(&typed.to_lowercase()).cloned().ok_or_else(|| {
            let fix = if anonymity::is_code(typed) {
                "copy the code from the worksheet; codes also change with the course's `seed`"
                    .into()
            } else {
                did_you_mean(typed, self.students.values().map(|(id, _)| id.as_str()))
                    .unwrap_or("correct the id, add it to roster.csv, or remove the row".into())
            };
            row.error(format!("`{typed}` is neither on the roster nor among the submissions"), fix)
        })
    }

    /// The row's exercise, or one of the `other` words that may stand in that column.
    pub(super) fn exercise(&self, row: Row, other: &[&str]) -> Result<String, InputError> {
        let typed = row.require("exercise")?;
        let names: Vec<&str> =
            self.exercises.iter().map(String::as_str).chain(other.iter().copied()).collect();
        let found = names.iter().find(|name| name.eq_ignore_ascii_case(typed));
        found.map(|name| (*name).to_owned()).ok_or_else(|| {
            let fix = match nearest(typed, names.iter().copied()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("choose from {}", names.join(", ")),
            };
            row.error(format!("this course has no exercise `{typed}`"), fix)
        })
    }
}

/// The row's mark, or `None` for an empty cell.
pub(super) fn mark(row: Row) -> Result<Option<f64>, InputError> {
    match row.number("mark")? {
        Some(mark) if !(0.0..=100.0).contains(&mark) => Err(row.error(
            format!("the mark {} is out of range", row.get("mark")),
            "write a mark from 0 to 100, whatever the exercise's weight",
        )),
        // -0 would be shown with its sign.
        mark => Ok(mark.map(f64::abs)),
    }
}

/// Suggests the ids that `typed` could be a slip for.
pub fn did_you_mean<'a>(typed: &str, ids: impl Iterator<Item = &'a str>) -> Option<String> {
    let near: std::collections::BTreeSet<&str> = ids.filter(|id| nearly_equal(id, typed)).collect();
    let near: Vec<&str> = near.into_iter().take(3).collect();
    (!near.is_empty()).then(|| format!("did you mean `{}`?", near.join("` or `")))
}
