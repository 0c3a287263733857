//! `inspection.csv`: markers' readings of quality, each tied to the source that was read.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Context;

use super::class_list::{self, ClassList};
use crate::base::arithmetic::format_mark;
use crate::base::atomic::{self, cannot_write};
use crate::base::input::{CourseFiles, CourseTable, InputError, Row, Sheet};
use crate::base::lock::Lock;
use crate::intake::nearly_equal;
use crate::results::{Answer, Inspection, Results, Student};

pub const FILE: &str = "inspection.csv";
pub const TABLE: CourseTable =
    CourseTable { name: "inspection", columns: &["student_id", "exercise", "mark"] };
pub const COLUMNS: [&str; 6] =
    ["student_id", "exercise", "mark", "marker", "comment", "source_hash"];
const SHORTEST_HASH: usize = 8;

pub struct Entry {
    line: usize,
    student: String,
    exercise: String,
    inspection: Inspection,
}

/// What became of a worksheet's rows.
#[derive(Default)]
pub struct Collected {
    pub added: usize,
    pub already_there: usize,
    pub blank: usize,
}

impl Entry {
    fn new(
        row: Row,
        student: String,
        mark: f64,
        class_list: &ClassList,
    ) -> Result<Self, InputError> {
        let source_hash = row.get("source_hash").to_lowercase();
        let is_hash = source_hash.len() >= SHORTEST_HASH
            && source_hash.bytes().all(|digit| digit.is_ascii_hexdigit());
        if !is_hash && !source_hash.is_empty() {
            let fix = format!(
                "copy it, or its first {SHORTEST_HASH} digits, from `botmark inspect`'s worksheet"
            );
            return Err(row.error(format!("`{source_hash}` is not a source hash"), fix));
        }
        let (marker, comment) = (row.get("marker").to_owned(), row.get("comment").to_owned());
        let inspection = Inspection { mark, marker, comment, source_hash, stale: false };
        Ok(Self { line: row.line(), student, exercise: class_list.exercise(row, &[])?, inspection })
    }

    /// Whether both could be one marker's word on one version of the work.
    fn repeats(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.inspection, &other.inspection);
        (&self.student, &self.exercise) == (&other.student, &other.exercise)
            && ours.marker.to_lowercase() == theirs.marker.to_lowercase()
            && (ours.source_hash.starts_with(&theirs.source_hash)
                || theirs.source_hash.starts_with(&ours.source_hash))
    }

    fn push_onto(self, entries: &mut Vec<Self>, row: Row) -> Result<(), InputError> {
        if let Some(first) = entries.iter().find(|first| first.repeats(&self)) {
            let Self { student, exercise, .. } = &self;
            return Err(row.error(
                format!(
                    "this marker also marked `{exercise}` of `{student}` on line {}",
                    first.line
                ),
                "keep one row, or name each marker in the `marker` column",
            ));
        }
        entries.push(self);
        Ok(())
    }
}

pub fn read_sheet(path: &Path) -> Result<Sheet, InputError> {
    Sheet::read(path, TABLE.columns)
}

/// Rows with no mark are work still to be read.
pub fn read(path: &Path, class_list: &ClassList) -> Result<Vec<Entry>, InputError> {
    let mut entries = Vec::new();
    for row in read_sheet(path)?.rows() {
        if let Some(mark) = class_list::mark(row)? {
            Entry::new(row, class_list.student(row)?.0, mark, class_list)?
                .push_onto(&mut entries, row)?;
        }
    }
    Ok(entries)
}

/// Replaces the answers' inspections, and warns of the rows that cannot do their job.
pub fn attach(entries: &[Entry], results: &mut Results) -> Vec<String> {
    let mut warnings = Vec::new();
    let group_of = |student: &Student| Some((student.id.clone(), student.record.group.clone()?));
    let groups: BTreeMap<String, String> = results.students.iter().filter_map(group_of).collect();
    for student in &mut results.students {
        // A group's work is read once, under any member's id.
        let is_theirs = |entry: &&Entry| {
            entry.student == student.id
                || groups
                    .get(&entry.student)
                    .is_some_and(|it| Some(it) == student.record.group.as_ref())
        };
        student.exercises.iter_mut().for_each(|answer| answer.inspections.clear());
        for entry in entries.iter().filter(is_theirs) {
            let answer = student.exercises.iter_mut().find(|each| each.name == entry.exercise);
            let Some(answer) = answer else {
                let (id, exercise) = (&student.id, &entry.exercise);
                warnings
                    .push(format!("{id}: {exercise}: inspected, but there is no accepted work"));
                continue;
            };
            let read = &entry.inspection.source_hash;
            let stale = !answer.source_hash.as_ref().is_some_and(|hash| hash.starts_with(read));
            answer.inspections.push(Inspection { stale, ..entry.inspection.clone() });
            answer.inspections.sort_by_key(|each| (each.marker.clone(), each.source_hash.clone()));
        }
    }
    let untied = entries.iter().filter(|entry| entry.inspection.source_hash.is_empty()).count();
    if untied > 0 {
        warnings.push(format!(
            "{FILE}: marks with no `source_hash` ({untied}) go on counting if the work changes"
        ));
    }
    warnings
}

/// The work that has changed since it was read, and the markers who disagree.
pub fn findings(results: &Results) -> Vec<String> {
    let finding = |answer: &Answer| {
        let marks = || answer.current_inspections().map(|each| each.mark);
        let gap = marks().fold(0.0, f64::max) - marks().fold(100.0, f64::min);
        let signed: Vec<String> = answer.current_inspections().map(Inspection::signed).collect();
        match answer.inspected() {
            None if answer.counts() && !answer.inspections.is_empty() => Some(
                "stale inspection: the work has changed since it was read; inspect it again"
                    .to_owned(),
            ),
            // 20.1 less 10.1 is a little over 10 in binary.
            Some(mean) if gap > results.rules.disagreement + 1e-9 => Some(format!(
                "markers disagree: {}; their mean, {}, counts",
                signed.join(", "),
                format_mark(mean)
            )),
            _ => None,
        }
    };
    let mut findings = Vec::new();
    for student in &results.students {
        findings.extend(student.exercises.iter().filter_map(|answer| {
            Some(format!("{}: {}: {}", student.id, answer.name, finding(answer)?))
        }));
    }
    findings
}

/// Adds a worksheet's marks to the course's file, all or none. No row there is ever changed.
/// `marker` signs the rows that name nobody.
pub fn collect(
    sheet: &Path,
    files: &CourseFiles,
    marker: &str,
    class_list: &ClassList,
    results: &Results,
) -> anyhow::Result<Collected> {
    let lock = Lock::wait(&files.root().join(".botmark-collect"));
    let _lock = lock.with_context(|| cannot_write(files.root()))?;
    let found = files.find_table(&TABLE)?;
    let known = found.as_ref().map_or(Ok(Vec::new()), |path| read(path, class_list))?;
    let (mut collected, mut new) = (Collected::default(), Vec::new());
    for row in read_sheet(sheet)?.rows() {
        let Some(mark) = class_list::mark(row)? else {
            collected.blank += 1;
            continue;
        };
        let student = class_list.student(row).map(|(id, _)| id);
        let student = student.or_else(|error| by_hash(row, results).ok_or(error))?;
        let mut entry = Entry::new(row, student, mark, class_list)?;
        if entry.inspection.marker.is_empty() {
            marker.clone_into(&mut entry.inspection.marker);
        }
        match known.iter().find(|first| first.repeats(&entry)) {
            None => entry.push_onto(&mut new, row)?,
            Some(first) if first.inspection.mark == mark => collected.already_there += 1,
            Some(first) => {
                let cause = format!(
                    "{FILE}:{} already has this marker's {}",
                    first.line,
                    format_mark(first.inspection.mark)
                );
                let fix = format!(
                    "change the mark in {FILE}, or pass `--marker` if it is another marker's"
                );
                return Err(row.error(cause, fix).into());
            }
        }
    }
    collected.added = new.len();
    if !new.is_empty() {
        let cells = |Entry { student, exercise, inspection, .. }: Entry| {
            let Inspection { mark, marker, comment, source_hash, .. } = inspection;
            vec![student, exercise, mark.to_string(), marker, comment, source_hash]
        };
        let file = found.as_deref().map(read_sheet).transpose()?;
        if let Some(path) = found.as_ref().filter(|_| file.as_ref().is_some_and(Sheet::is_workbook))
        {
            let cause = "is a workbook, which botmark never rewrites, so nothing was added";
            let fix = format!("save it as {FILE}, move it out of the course, and collect again");
            return Err(InputError::new(path, None, cause, fix).into());
        }
        let bytes = Sheet::extended(file.as_ref(), &COLUMNS, new.into_iter().map(cells))?;
        atomic::save(&found.unwrap_or_else(|| files.root().join(FILE)), bytes)?;
    }
    Ok(collected)
}

/// The student whose id lost its leading zeros in a spreadsheet, where the hash leaves no doubt.
fn by_hash(row: Row, results: &Results) -> Option<String> {
    let is_read = |answer: &Answer| answer.source_hash.as_deref() == Some(row.get("source_hash"));
    let mut fitting = results.students.iter().filter(|student| {
        nearly_equal(&student.id, row.get("student_id")) && student.exercises.iter().any(is_read)
    });
    fitting.next().filter(|_| fitting.next().is_none()).map(|student| student.id.clone())
}
