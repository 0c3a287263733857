//! `marking_shares.csv`: who was given which work to read.

use std::path::Path;

use super::class_list::{self, ClassList, is_same_marker};
use crate::base::atomic;
use crate::base::input::{CourseFiles, CourseTable, InputError, Sheet, unguarded};
use crate::results::Results;

pub const FILE: &str = "marking_shares.csv";
pub const TABLE: CourseTable =
    CourseTable { name: "marking_shares", columns: &["student_id", "exercise", "marker"] };

#[derive(Default)]
pub struct Shares {
    rows: Vec<Share>,
    warnings: Vec<String>,
}

struct Share {
    student: String,
    exercise: String,
    marker: String,
}

impl Shares {
    /// No mark rests on a row, so one about a student who has left stops nothing.
    pub fn read(path: &Path, class_list: &ClassList) -> Result<Self, InputError> {
        let mut shares = Self::default();
        for row in Sheet::read(path, TABLE.columns)?.rows() {
            let share = || {
                let (student, _) = class_list.student(row)?;
                let marker = unguarded(row.require("marker")?);
                Ok(Share { student, exercise: class_list.exercise(row, &[])?, marker })
            };
            match share() {
                Ok(share) => shares.rows.push(share),
                Err(InputError { cause, .. }) => {
                    shares.warnings.push(format!("{FILE}:{}: {cause}; it is ignored", row.line()));
                }
            }
        }
        Ok(shares)
    }

    /// Replaces the answers' markers.
    pub fn attach(&self, results: &mut Results) {
        let rows = class_list::by_author(&results.students, &self.rows, |it| &it.student);
        for (student, rows) in results.students.iter_mut().zip(rows) {
            for answer in &mut student.exercises {
                answer.markers.clear();
                for Share { marker, .. } in rows.iter().filter(|it| it.exercise == answer.name) {
                    if !answer.markers.iter().any(|known| is_same_marker(known, marker)) {
                        answer.markers.push(marker.clone());
                    }
                }
            }
        }
        results.warnings.extend_from_slice(&self.warnings);
    }
}

/// Adds `rows` of student, exercise and marker. Rows that are there stay, unless `is_dropped` says
/// otherwise of the same three.
pub fn write(
    files: &CourseFiles,
    class_list: &ClassList,
    is_dropped: impl Fn(&str, &str, &str) -> bool,
    rows: Vec<Vec<String>>,
) -> anyhow::Result<()> {
    let path = files.find_table(&TABLE)?.unwrap_or_else(|| files.root().join(FILE));
    let table = path.exists().then(|| Sheet::read(&path, TABLE.columns)).transpose()?;
    let kept = table.as_ref().map(|table| {
        table.without_rows(TABLE.columns, |row| {
            match (class_list.student(row), class_list.exercise(row, &[])) {
                (Ok((id, _)), Ok(exercise)) => {
                    is_dropped(&id, &exercise, &unguarded(row.get("marker")))
                }
                _ => false,
            }
        })
    });
    let kept = kept.transpose()?;
    let count = |table: &Option<Sheet>| table.iter().flat_map(Sheet::rows).count();
    if rows.is_empty() && count(&kept) == count(&table) {
        return Ok(());
    } else if table.as_ref().is_some_and(Sheet::is_workbook) {
        let cause = "is a workbook, which botmark never rewrites, so nothing was shared out";
        let fix = format!("save it as {FILE}, and move it out of the course");
        return Err(InputError::new(path, None, cause, fix).into());
    }
    Ok(atomic::save(&path, Sheet::extended(kept.as_ref(), TABLE.columns, rows)?)?)
}
