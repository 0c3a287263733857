//! `overrides.csv`: marks set by hand.

use std::path::Path;

use super::class_list::{self, ClassList};
use crate::base::input::{InputError, Sheet, Table};
use crate::results::{HandInStatus, Override, Results};

pub const TABLE: Table = Table { name: "overrides", columns: &["student_id", "exercise", "mark"] };
const TOTAL: &str = "total";

pub struct Entry {
    line: usize,
    student: String,
    /// An exercise's name, or [`TOTAL`].
    target: String,
    decision: Override,
}

pub fn read(path: &Path, class_list: &ClassList) -> Result<Vec<Entry>, InputError> {
    let mut entries: Vec<Entry> = Vec::new();
    for row in Sheet::read(path, TABLE.columns)?.rows() {
        let (student, status) = class_list.student(row)?;
        let target = class_list.exercise(row, &[TOTAL])?;
        row.require("mark")?;
        let mark = class_list::mark(row)?.unwrap_or_default();
        if target != TOTAL && status != HandInStatus::Accepted {
            return Err(row.error(
                format!("`{student}` has no accepted work, so no `{target}` mark to override"),
                "override `total` instead, or see why with `botmark intake`",
            ));
        }
        let same = |first: &&Entry| first.student == student && first.target == target;
        if let Some(first) = entries.iter().find(same) {
            let cause =
                format!("`{target}` of `{student}` is also overridden on line {}", first.line);
            return Err(row.error(cause, "keep only the row that applies"));
        }
        let (reason, by) = (row.get("reason").to_owned(), row.get("by").to_owned());
        let decision = Override { mark, original: None, reason, by };
        entries.push(Entry { line: row.line(), student, target, decision });
    }
    Ok(entries)
}

pub fn attach(entries: &[Entry], results: &mut Results) {
    for entry in entries {
        let decision = Some(entry.decision.clone());
        for student in results.students.iter_mut().filter(|student| student.id == entry.student) {
            match student.exercises.iter_mut().find(|answer| answer.name == entry.target) {
                Some(answer) => answer.overridden.clone_from(&decision),
                None => student.overridden.clone_from(&decision),
            }
        }
    }
}
