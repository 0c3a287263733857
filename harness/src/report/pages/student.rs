//! What a student's page shows. The instructor's page and the feedback file share it.

use serde::Serialize;

use super::cases::{self, Row};
use super::documents::Document;
use super::listing::{self, Listing, Remark};
use crate::base::Sources;
use crate::exercise::Clip;
use crate::marking::{Step, derivation};
use crate::report::command;
use crate::results::{
    Answer, AnswerStatus, Audience, Case, HandIn, MarkStatus, Marks, Metric, Provenance, Results,
    Student, Table,
};

/// The bulky things that `results.json` only names, by exercise.
pub struct Material {
    pub sources: Vec<Sources>,
    /// Then by case.
    pub clips: Vec<Vec<Clip>>,
}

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
pub struct View<'a> {
    course: &'a str,
    id: &'a str,
    name: Option<&'a str>,
    status: MarkStatus,
    total: Option<f64>,
    record: &'a HandIn,
    steps: Vec<Step>,
    exercises: Vec<Work<'a>>,
    longest: usize,
    /// Something was left out for want of room.
    pub abridged: bool,
    /// Absent from feedback.
    staff: Option<Staff<'a>>,
}

#[derive(Serialize)]
struct Staff<'a> {
    notes: Vec<String>,
    previous: Option<&'a str>,
    next: Option<&'a str>,
    documents: &'a [Document],
    provenance: &'a Provenance,
    /// By exercise, the students whose work compiled to the same bytes, this one included.
    identical: Vec<&'a [String]>,
}

#[derive(Serialize)]
struct Work<'a> {
    name: &'a str,
    status: AnswerStatus,
    unchanged: bool,
    attention: Option<&'a str>,
    mark: Option<f64>,
    parts: Option<&'a Marks>,
    overridden: bool,
    counted: bool,
    steps: Vec<Step>,
    compile_error: Option<&'a str>,
    cases: Vec<Row<'a>>,
    tables: Vec<&'a Table>,
    metrics: &'a [Metric],
    listings: Vec<Listing<'a>>,
    findings: Vec<Remark<'a>>,
}

pub fn view<'a>(
    results: &'a Results,
    student: &'a Student,
    material: &'a Material,
    audience: Audience,
    limits: PageLimits,
) -> View<'a> {
    static NO_SOURCES: Sources = Sources::new();
    let is_staff = audience == Audience::Instructor;
    let visible = |mut steps: Vec<Step>| {
        steps.retain(|step| is_staff || !step.private);
        steps
    };
    let derivation = derivation(results, student);
    let counted = student.total.as_ref().map_or(&[][..], |total| &total.counted);
    let mut clip_bytes_left = limits.clips;
    let mut exercises = Vec::new();
    for (index, (answer, (_, steps))) in
        student.exercises.iter().zip(derivation.exercises).enumerate()
    {
        let cases = answer.performance.as_ref().map_or(&[][..], |performance| &performance.cases);
        let mut rows = cases::rows(cases, |case| replay_command(student, answer, case, audience));
        for ((row, case), clip) in rows.iter_mut().zip(cases).zip(&material.clips[index]) {
            // A case whose details are withheld has no run.
            let clip = Some(clip).filter(|_| is_staff || !case.hidden || case.run.is_some());
            row.clip =
                clip.map(|clip| clip.packed(audience)).filter(|clip| clip.len() <= clip_bytes_left);
            clip_bytes_left -= row.clip.map_or(0, str::len);
        }
        let sources = if limits.source == SourceExtent::Nothing {
            &NO_SOURCES
        } else {
            &material.sources[index]
        };
        let (listings, findings) =
            listing::listings(answer, sources, limits.source == SourceExtent::Whole);
        let tables = answer.performance.iter().flat_map(|performance| &performance.tables);
        let quality = answer.quality.as_ref().filter(|_| !answer.unchanged);
        exercises.push(Work {
            name: &answer.name,
            status: answer.status,
            unchanged: answer.unchanged,
            attention: answer.attention.as_deref().filter(|_| is_staff),
            mark: answer.marks.as_ref().map(|marks| marks.mark),
            parts: answer.parts().filter(|_| answer.counts()),
            overridden: answer.overridden.is_some(),
            counted: student.total.is_none() || counted.contains(&answer.name),
            steps: visible(steps),
            compile_error: answer.compile_error.as_ref().map(|error| error.text.as_str()),
            cases: rows,
            tables: tables
                .filter(|table| is_staff || table.audience == Audience::Everyone)
                .collect(),
            metrics: quality.map_or(&[], |quality| &quality.metrics),
            listings,
            findings,
        });
    }
    View {
        course: &results.title,
        id: &student.id,
        name: student.name.as_deref(),
        status: student.status,
        total: student.total.as_ref().map(|total| total.mark),
        record: &student.record,
        steps: visible(derivation.total),
        exercises,
        longest: limits.longest,
        abridged: false,
        staff: None,
    }
}

/// A student has neither the marking seed nor the hidden cases, so theirs runs a case afresh.
fn replay_command(
    student: &Student,
    answer: &Answer,
    case: &Case,
    audience: Audience,
) -> Option<String> {
    match audience {
        Audience::Instructor => Some(command::replay(
            std::slice::from_ref(&student.id),
            &answer.name,
            &case.name,
            case.run,
        )),
        Audience::Everyone => {
            (!case.hidden).then(|| command::replay(&[], &answer.name, &case.name, None))
        }
    }
}

impl<'a> View<'a> {
    /// Adds what only staff may see of the student at `place`.
    pub fn for_instructor(
        self,
        results: &'a Results,
        place: usize,
        documents: &'a [Document],
    ) -> Self {
        let student = &results.students[place];
        let id = |place: Option<usize>| Some(results.students.get(place?)?.id.as_str());
        let identical = results.exercises.iter().map(|exercise| {
            exercise
                .identical
                .iter()
                .find(|ids| ids.contains(&student.id))
                .map_or(&[][..], Vec::as_slice)
        });
        let staff = Staff {
            notes: student.notes(),
            previous: id(place.checked_sub(1)),
            next: id(Some(place + 1)),
            documents,
            provenance: &results.provenance,
            identical: identical.collect(),
        };
        Self { staff: Some(staff), ..self }
    }
}
