//! `overrides.csv`: marks set by hand.

use std::path::Path;

use super::class_list::{self, ClassList, Named};
use crate::base::input::{CourseTable, InputError, Sheet};
use crate::results::{HandInStatus, Override, Results};

pub const TABLE: CourseTable =
    CourseTable { name: "overrides", columns: &["student_id", "exercise", "mark"] };
const TOTAL: &str = "total";

pub struct Entry {
    line: usize,
    whose: Named,
    /// An exercise's name, or [`TOTAL`].
    target: String,
    decision: Override,
}

pub fn read(path: &Path, class_list: &ClassList) -> Result<Vec<Entry>, InputError> {
    let mut entries: Vec<Entry> = Vec::new();
    for row in Sheet::read(path, TABLE.columns)?.rows() {
        let whose = class_list.student_or_group(row)?;
        let student = &whose.name;
        let target = class_list.exercise(row, &[TOTAL])?;
        row.require("mark")?;
        let mark = class_list::mark(row)?.unwrap_or_default();
        if target != TOTAL
            && whose.members.iter().any(|(_, status)| *status != HandInStatus::Accepted)
        {
            return Err(row.error(
                format!("`{student}` has no accepted work, so no `{target}` mark to override"),
                "override `total` instead, or see why with `botmark intake`",
            ));
        }
        let same = |first: &&Entry| {
            (&first.whose.name, first.whose.is_group) == (student, whose.is_group)
                && first.target == target
        };
        if let Some(first) = entries.iter().find(same) {
            let cause =
                format!("`{target}` of `{student}` is also overridden on line {}", first.line);
            return Err(row.error(cause, "keep only the row that applies"));
        }
        let (reason, by) = (row.get("reason").to_owned(), row.get("by").to_owned());
        let feedback = row.get("feedback").to_owned();
        let decision = Override { mark, original: None, reason, by, feedback };
        entries.push(Entry { line: row.line(), whose, target, decision });
    }
    // A member's own comes later, and so replaces the group's.
    entries.sort_by_key(|entry| !entry.whose.is_group);
    Ok(entries)
}

/// What is held has no mark, so its override gives a warning instead.
pub fn attach(entries: &[Entry], results: &mut Results) {
    for entry in entries {
        let decision = Some(entry.decision.clone());
        let is_named = |id: &String| entry.whose.members.iter().any(|member| member.0 == *id);
        for student in results.students.iter_mut().filter(|student| is_named(&student.id)) {
            let waits = student
                .holds
                .iter()
                .any(|hold| entry.target == TOTAL || hold.covers(&entry.target));
            match student.exercises.iter_mut().find(|answer| answer.name == entry.target) {
                _ if waits => results.warnings.push(format!(
                    "{}: the override of `{}` waits until the hold is released",
                    student.id, entry.target
                )),
                Some(answer) => answer.overridden.clone_from(&decision),
                None => student.overridden.clone_from(&decision),
            }
        }
    }
}
