//! What a student's page shows. The feedback file is made of the student's view alone, and the
//! staff page adds to it.

use serde::Serialize;

use super::cases::{self, Row};
use super::documents::Document;
use super::highlight::Colours;
use super::listing::{self, Listing, Remark};
use super::reading::{self, Reading};
use crate::marking::{Derivation, Step};
use crate::report::command;
use crate::results::{
    AnswerStatus, Attachments, Hidden, MarkStatus, Marks, Metric, Provenance, Results, StudentView,
    Table,
};

/// How much a page may hold.
#[derive(Clone, Copy)]
pub struct PageLimits {
    /// Bytes of any one text.
    pub longest: usize,
    /// Bytes of all the replays together.
    pub clips: usize,
    pub source: SourceExtent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SourceExtent {
    Whole,
    NearRemarks,
    Nothing,
}

impl PageLimits {
    pub const AMPLE: Self =
        Self { longest: 1 << 20, clips: usize::MAX, source: SourceExtent::Whole };
}

#[derive(Serialize)]
pub struct Page<'a> {
    course: &'a str,
    id: &'a str,
    name: Option<&'a str>,
    status: MarkStatus,
    total: Option<f64>,
    group: Option<&'a str>,
    grade: Option<&'a str>,
    override_feedback: &'a str,
    handed_in: Option<&'a str>,
    notes: Vec<String>,
    steps: Vec<Step>,
    exercises: Vec<Work<'a>>,
    longest: usize,
    /// Something was left out to keep the file small.
    pub abridged: bool,
    /// Absent from feedback.
    staff: Option<Staff<'a>>,
}

#[derive(Serialize)]
struct Staff<'a> {
    origin: &'a str,
    previous: Option<&'a str>,
    next: Option<&'a str>,
    documents: &'a [Document],
    provenance: &'a Provenance,
    /// By exercise, why it needs attention.
    attention: Vec<Option<&'a str>>,
    /// By exercise, the students whose work compiled to the same bytes, this one included.
    identical: Vec<&'a [String]>,
}

#[derive(Serialize)]
struct Work<'a> {
    name: &'a str,
    status: AnswerStatus,
    unchanged: bool,
    mark: Option<f64>,
    parts: Option<&'a Marks>,
    overridden: bool,
    override_feedback: &'a str,
    readings: Vec<Reading<'a>>,
    by_hand: bool,
    quality_reason: Option<String>,
    counted: bool,
    steps: Vec<Step>,
    compile_error: Option<&'a str>,
    cases: Vec<Row<'a>>,
    tables: Vec<&'a Table>,
    metrics: &'a [Metric],
    listings: Vec<Listing<'a>>,
    findings: Vec<Remark<'a>>,
}

impl<'a> Page<'a> {
    pub fn for_student(view: &StudentView<'a>, colours: &'a Colours, limits: PageLimits) -> Self {
        Self::new(view, Derivation::for_student(view), colours, limits)
    }

    /// The page of the student at `place`, with nothing withheld.
    pub fn for_staff(
        results: &'a Results,
        place: usize,
        attachments: &'a [Attachments],
        colours: &'a Colours,
        documents: &'a [Document],
    ) -> Self {
        let student = &results.students[place];
        let mut view = StudentView::new(results, student, attachments, Hidden::Everything);
        for ((_, shown), answer) in view.exercises.iter_mut().zip(&student.exercises) {
            for (reading, whole) in shown.readings.iter_mut().zip(answer.current_inspections()) {
                reading.line_comments = whole.line_comments.iter().collect();
            }
        }
        let derivation = Derivation::for_staff(&view, student);
        let mut page = Self::new(&view, derivation, colours, PageLimits::AMPLE);
        let answers = student.exercises.iter().zip(attachments);
        for (work, (answer, attachments)) in page.exercises.iter_mut().zip(answers) {
            for (reading, whole) in work.readings.iter_mut().zip(answer.current_inspections()) {
                (reading.marker, reading.note) = (&whole.marker, &whole.comment);
            }
            let Some(performance) = &answer.performance else { continue };
            work.tables = performance.tables.iter().collect();
            for (index, (row, case)) in work.cases.iter_mut().zip(&performance.cases).enumerate() {
                let whose = std::slice::from_ref(&student.id);
                row.offer(|| command::replay(whose, &answer.name, &case.name, case.run));
                row.clip = attachments.clips.get(index).map(|clip| clip.whole.as_str());
            }
        }
        let id = |place: Option<usize>| Some(results.students.get(place?)?.id.as_str());
        let identical = results.exercises.iter().map(|exercise| {
            let group = exercise.identical.iter().find(|ids| ids.contains(&student.id));
            group.map_or(&[][..], Vec::as_slice)
        });
        let staff = Staff {
            origin: &student.record.origin,
            previous: id(place.checked_sub(1)),
            next: id(Some(place + 1)),
            documents,
            provenance: &results.provenance,
            attention: student.exercises.iter().map(|it| it.attention.as_deref()).collect(),
            identical: identical.collect(),
        };
        Self { notes: student.notes(), staff: Some(staff), ..page }
    }

    fn new(
        view: &StudentView<'a>,
        derivation: Derivation,
        colours: &'a Colours,
        limits: PageLimits,
    ) -> Self {
        let mut clip_bytes_left = limits.clips;
        let mut exercises = Vec::new();
        for ((exercise, answer), (_, steps)) in view.exercises.iter().zip(derivation.exercises) {
            let mut rows = cases::rows(&answer.cases);
            for (row, case) in rows.iter_mut().zip(&answer.cases) {
                // A student has neither the marking seed nor the hidden cases, so theirs runs afresh.
                if !case.hidden {
                    row.offer(|| command::replay(&[], answer.name, &case.name, None));
                }
                row.clip = case.details.clip.filter(|clip| clip.len() <= clip_bytes_left);
                clip_bytes_left -= row.clip.map_or(0, str::len);
            }
            let (listings, findings) =
                listing::listings(answer, &exercise.rubric, colours, limits.source);
            exercises.push(Work {
                name: answer.name,
                status: answer.status,
                unchanged: answer.unchanged,
                mark: answer.mark,
                parts: answer.parts.filter(|_| answer.counts),
                overridden: answer.is_overridden,
                override_feedback: answer.override_feedback,
                readings: answer
                    .readings
                    .iter()
                    .map(|it| Reading::new(it, &exercise.rubric))
                    .collect(),
                by_hand: answer.by_hand,
                quality_reason: reading::quality_reason(answer, exercise, view.rules),
                counted: view.total.is_none() || view.counts(answer.name),
                steps,
                compile_error: answer.compile_error,
                cases: rows,
                tables: answer.tables.clone(),
                metrics: answer.quality.map_or(&[], |quality| &quality.metrics),
                listings,
                findings,
            });
        }
        Self {
            course: view.course,
            id: view.id,
            name: view.name,
            status: view.status,
            total: view.total,
            group: view.hand_in.group,
            grade: view.grade,
            override_feedback: view.override_feedback,
            handed_in: view.hand_in.time,
            notes: view.hand_in.notes.clone(),
            steps: derivation.total,
            exercises,
            longest: limits.longest,
            abridged: false,
            staff: None,
        }
    }
}
