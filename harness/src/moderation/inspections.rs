//! `inspection.csv`: markers' readings, each tied to the source that was read.

use std::collections::BTreeMap;
use std::path::Path;

use super::class_list::{self, ClassList, is_same_marker};
use super::line_comments;
use super::rubric::{NO_ITEMS, Rubric, Unscored};
use crate::base::arithmetic::format_mark;
use crate::base::input::{CourseFiles, CourseTable, InputError, Row, Sheet, unguarded};
use crate::results::{Answer, Inspection, Results, Rules};

pub const FILE: &str = "inspection.csv";
pub const TABLE: CourseTable =
    CourseTable { name: "inspection", columns: &["student_id", "exercise", "mark"] };
pub const COLUMNS: [&str; 11] = [
    "student_id",
    "exercise",
    "mark",
    "marker",
    "comment",
    "source_hash",
    "feedback",
    "rubric_items",
    "rubric_adjustment",
    "line_comments",
    "revision",
];
const SHORTEST_HASH: usize = 8;

/// One row.
#[derive(Clone)]
pub struct Entry {
    pub student: String,
    pub exercise: String,
    /// A mark that was typed, which replaces the rubric's.
    pub mark: Option<f64>,
    /// Its `mark` is not filled in.
    pub inspection: Inspection,
    /// Which version of the marker's reading was collected, so that it is not taken twice.
    pub revision: String,
}

/// Rows, found by the work that they are about.
#[derive(Default)]
pub struct Entries(BTreeMap<(String, String), Vec<Placed>>);

pub struct Placed {
    /// Among the table's rows, from 0.
    pub place: usize,
    pub line: usize,
    pub entry: Entry,
}

/// The course's file, with every mark worked out.
#[derive(Default)]
pub struct Inspections {
    scored: Vec<Entry>,
    rubric: Option<Rubric>,
    warnings: Vec<String>,
}

impl Entry {
    /// `None` for work that is still to be read. `student` is asked only otherwise.
    pub fn of_row(
        row: Row,
        class_list: &ClassList,
        student: impl FnOnce() -> Result<String, InputError>,
    ) -> Result<Option<Self>, InputError> {
        let (mark, items) = (class_list::mark(row)?, row.get("rubric_items").to_lowercase());
        if mark.is_none() && items.is_empty() {
            return Ok(None);
        }
        let student = student()?;
        let source_hash = row.get("source_hash").to_lowercase();
        if !is_hash(&source_hash) && !source_hash.is_empty() {
            let fix = format!(
                "copy it, or its first {SHORTEST_HASH} digits, from `botmark inspect`'s worksheet"
            );
            return Err(row.error(format!("`{source_hash}` is not a source hash"), fix));
        }
        let text = |column| unguarded(row.get(column));
        let line_comments = line_comments::parse(&text("line_comments")).map_err(|line| {
            let fix = "write it like `code/bot.rs:12: Say why.`, and indent any further lines";
            row.error(format!("`{line}` is not a comment on a line"), fix)
        })?;
        let ids = items.split([' ', ',', ';', '\n']).filter(|id| !["", NO_ITEMS].contains(id));
        let inspection = Inspection {
            marker: text("marker"),
            comment: text("comment"),
            feedback: text("feedback"),
            items: (!items.is_empty()).then(|| ids.map(str::to_owned).collect()),
            adjustment: row.number("rubric_adjustment")?.filter(|points| *points != 0.0),
            source_hash,
            line_comments,
            ..Inspection::default()
        };
        let (exercise, revision) = (class_list.exercise(row, &[])?, row.get("revision").to_owned());
        Ok(Some(Self { student, exercise, mark, inspection, revision }))
    }

    /// In the order of [`COLUMNS`].
    pub fn cells(&self) -> Vec<String> {
        let Inspection { marker, comment, source_hash, feedback, items, .. } = &self.inspection;
        let number = |number: Option<f64>| number.map(|it| it.to_string()).unwrap_or_default();
        let items =
            items.as_ref().map(|ids| if ids.is_empty() { NO_ITEMS.into() } else { ids.join(" ") });
        vec![
            self.student.clone(),
            self.exercise.clone(),
            number(self.mark),
            marker.clone(),
            comment.clone(),
            source_hash.clone(),
            feedback.clone(),
            items.unwrap_or_default(),
            number(self.inspection.adjustment),
            line_comments::format(&self.inspection.line_comments),
            self.revision.clone(),
        ]
    }

    pub fn needs_rubric(&self) -> bool {
        self.mark.is_none()
    }

    pub fn score(&self, rubric: Option<&Rubric>) -> Result<f64, Unscored> {
        let Inspection { items, adjustment, .. } = &self.inspection;
        match rubric.filter(|_| self.needs_rubric()) {
            Some(rubric) => {
                let items = items.as_deref().unwrap_or_default();
                rubric.mark(&self.exercise, items, adjustment.unwrap_or(0.0))
            }
            None => Ok(self.mark.unwrap_or_default()),
        }
    }
}

pub fn is_hash(text: &str) -> bool {
    text.len() >= SHORTEST_HASH && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

impl Entries {
    /// Rows with no mark are left out.
    pub fn of_sheet(sheet: &Sheet, class_list: &ClassList) -> Result<Self, InputError> {
        let mut entries = Self::default();
        for (place, row) in sheet.rows().enumerate() {
            if let Some(entry) = Entry::of_row(row, class_list, || Ok(class_list.student(row)?.0))?
            {
                entries.add(entry, place, row)?;
            }
        }
        Ok(entries)
    }

    /// The row that could be this marker's word on this version of the work.
    pub fn find(&self, student: &str, exercise: &str, marker: &str, hash: &str) -> Option<&Placed> {
        self.0.get(&(student.to_owned(), exercise.to_owned()))?.iter().find(|placed| {
            let own = &placed.entry.inspection;
            is_same_marker(&own.marker, marker)
                && (own.source_hash.starts_with(hash) || hash.starts_with(&own.source_hash))
        })
    }

    pub fn like(&self, Entry { student, exercise, inspection, .. }: &Entry) -> Option<&Placed> {
        self.find(student, exercise, &inspection.marker, &inspection.source_hash)
    }

    pub fn add(&mut self, entry: Entry, place: usize, row: Row) -> Result<(), InputError> {
        let Entry { student, exercise, .. } = &entry;
        if let Some(Placed { line, .. }) = self.like(&entry) {
            return Err(row.error(
                format!("this marker also marked `{exercise}` of `{student}` on line {line}"),
                "keep one row, or name each marker in the `marker` column",
            ));
        }
        let work = (student.clone(), exercise.clone());
        self.0.entry(work).or_default().push(Placed { place, line: row.line(), entry });
        Ok(())
    }

    /// In the table's order.
    pub fn into_rows(self) -> Vec<Placed> {
        let mut rows = Vec::from_iter(self.0.into_values().flatten());
        rows.sort_by_key(|placed| placed.place);
        rows
    }
}

pub fn read_sheet(path: &Path) -> Result<Sheet, InputError> {
    Sheet::read(path, TABLE.columns)
}

impl Inspections {
    pub fn read(
        path: &Path,
        files: &CourseFiles,
        class_list: &ClassList,
    ) -> Result<Self, InputError> {
        let rows = Entries::of_sheet(&read_sheet(path)?, class_list)?.into_rows();
        let needs_rubric = rows.iter().any(|placed| placed.entry.needs_rubric());
        let rubric =
            needs_rubric.then(|| Rubric::open(files, class_list.exercises())).transpose()?;
        let (mut scored, mut lacking) = (Vec::new(), BTreeMap::<String, usize>::new());
        for Placed { line, mut entry, .. } in rows {
            match entry.score(rubric.as_ref()) {
                Ok(mark) => {
                    entry.inspection.mark = mark;
                    if !entry.needs_rubric() {
                        (entry.inspection.items, entry.inspection.adjustment) = (None, None);
                    }
                    scored.push(entry);
                }
                Err(Unscored::Lacks(criterion)) => *lacking.entry(criterion).or_default() += 1,
                Err(Unscored::Wrong(cause, fix)) => {
                    return Err(InputError::new(path, Some(line), cause, fix));
                }
            }
        }
        let lacks = |(criterion, rows)| {
            format!("{FILE}: rows with no item of `{criterion}` ({rows}) count as unread")
        };
        let mut warnings = Vec::from_iter(lacking.into_iter().map(lacks));
        let untied = scored.iter().filter(|it| it.inspection.source_hash.is_empty()).count();
        warnings.extend((untied > 0).then(|| {
            format!(
                "{FILE}: marks with no `source_hash` ({untied}) go on counting if the work changes"
            )
        }));
        Ok(Self { scored, rubric, warnings })
    }

    /// Replaces the answers' inspections, and warns of the rows that cannot do their job.
    pub fn attach(&self, results: &mut Results) {
        let Results { students, exercises, warnings, .. } = results;
        let rows = class_list::by_author(students, &self.scored, |entry| &entry.student);
        for (student, rows) in students.iter_mut().zip(rows) {
            student.exercises.iter_mut().for_each(|answer| answer.inspections.clear());
            for entry in rows {
                let answer = student.exercises.iter_mut().find(|it| it.name == entry.exercise);
                let Some(answer) = answer else {
                    let (id, exercise) = (&student.id, &entry.exercise);
                    warnings.push(format!(
                        "{id}: {exercise}: inspected, but there is no accepted work"
                    ));
                    continue;
                };
                let read = &entry.inspection.source_hash;
                let stale = !answer.source_hash.as_ref().is_some_and(|hash| hash.starts_with(read));
                answer.inspections.push(Inspection { stale, ..entry.inspection.clone() });
                answer.inspections.sort_by_key(|it| (it.marker.clone(), it.source_hash.clone()));
            }
        }
        for exercise in exercises {
            let uses_it = |it: &Entry| it.exercise == exercise.name && it.needs_rubric();
            let rubric = self.rubric.as_ref().filter(|_| self.scored.iter().any(uses_it));
            exercise.rubric = rubric.map_or(Vec::new(), |it| it.of(&exercise.name).to_vec());
        }
        warnings.extend_from_slice(&self.warnings);
    }
}

pub fn markers_disagree(answer: &Answer, rules: &Rules) -> bool {
    let marks = || answer.current_inspections().map(|each| each.mark);
    // 20.1 less 10.1 is a little over 10 in binary.
    marks().fold(0.0, f64::max) - marks().fold(100.0, f64::min) > rules.disagreement + 1e-9
}

/// The work that has changed since it was read, and the markers who disagree.
pub fn findings(results: &Results) -> Vec<String> {
    let finding = |answer: &Answer| {
        let signed: Vec<String> = answer.current_inspections().map(Inspection::signed).collect();
        match answer.inspected() {
            None if answer.counts() && !answer.inspections.is_empty() => Some(
                "stale inspection: the work has changed since it was read; inspect it again"
                    .to_owned(),
            ),
            Some(mean) if markers_disagree(answer, &results.rules) => Some(format!(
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
