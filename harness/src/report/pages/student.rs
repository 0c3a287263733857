//! What a student's page shows. The instructor's page and the feedback file share it.

use serde::Serialize;

use super::cases::{self, Row};
use super::documents::Document;
use super::listing::{self, Listing, Remark};
use crate::build::Sources;
use crate::exercise::{Audience, Case, Clip, Table};
use crate::intake::Record;
use crate::marking::{Marks, Step, derivation};
use crate::quality::Metric;
use crate::report::command;
use crate::results::{Attempt, Provenance, Results, Status, Student, Verdict};

/// The bulky things that `results.json` only names, by exercise.
pub struct Material {
    pub sources: Vec<Sources>,
    /// Then by case.
    pub clips: Vec<Vec<Clip>>,
}

/// How much a page may hold.
#[derive(Clone, Copy)]
pub struct Room {
    /// Bytes of any one text.
    pub longest: usize,
    /// Bytes of all the replays together.
    pub clips: usize,
    pub source: Shown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shown {
    Whole,
    NearRemarks,
    Nothing,
}

impl Room {
    pub const AMPLE: Self = Self { longest: 1 << 20, clips: usize::MAX, source: Shown::Whole };
}

#[derive(Serialize)]
pub struct View<'a> {
    course: &'a str,
    id: &'a str,
    name: Option<&'a str>,
    status: Status,
    total: Option<f64>,
    record: &'a Record,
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
    status: Verdict,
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
    room: Room,
) -> View<'a> {
    static NO_SOURCES: Sources = Sources::new();
    let is_staff = audience == Audience::Instructor;
    let visible = |mut steps: Vec<Step>| {
        steps.retain(|step| is_staff || !step.private);
        steps
    };
    let derivation = derivation(results, student);
    let counted = student.total.as_ref().map_or(&[][..], |total| &total.counted);
    let mut clip_room = room.clips;
    let mut exercises = Vec::new();
    for (index, (attempt, (_, steps))) in
        student.exercises.iter().zip(derivation.exercises).enumerate()
    {
        let cases = attempt.performance.as_ref().map_or(&[][..], |performance| &performance.cases);
        let mut rows = cases::rows(cases, |case| replay_command(student, attempt, case, audience));
        for ((row, case), clip) in rows.iter_mut().zip(cases).zip(&material.clips[index]) {
            // A case whose details are withheld has no run.
            let clip = Some(clip).filter(|_| is_staff || !case.hidden || case.run.is_some());
            row.clip =
                clip.map(|clip| clip.packed(audience)).filter(|clip| clip.len() <= clip_room);
            clip_room -= row.clip.map_or(0, str::len);
        }
        let sources =
            if room.source == Shown::Nothing { &NO_SOURCES } else { &material.sources[index] };
        let (listings, findings) = listing::listings(attempt, sources, room.source == Shown::Whole);
        let tables = attempt.performance.iter().flat_map(|performance| &performance.tables);
        let quality = attempt.quality.as_ref().filter(|_| !attempt.unchanged);
        exercises.push(Work {
            name: &attempt.name,
            status: attempt.status,
            unchanged: attempt.unchanged,
            attention: attempt.attention.as_deref().filter(|_| is_staff),
            mark: attempt.marks.as_ref().map(|marks| marks.mark),
            parts: attempt.parts().filter(|_| attempt.counts()),
            overridden: attempt.overridden.is_some(),
            counted: student.total.is_none() || counted.contains(&attempt.name),
            steps: visible(steps),
            compile_error: attempt.compile_error.as_ref().map(|error| error.text.as_str()),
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
        longest: room.longest,
        abridged: false,
        staff: None,
    }
}

/// A student has neither the marking seed nor the hidden cases, so theirs runs a case afresh.
fn replay_command(
    student: &Student,
    attempt: &Attempt,
    case: &Case,
    audience: Audience,
) -> Option<String> {
    match audience {
        Audience::Instructor => Some(command::replay(
            std::slice::from_ref(&student.id),
            &attempt.name,
            &case.name,
            case.run,
        )),
        Audience::Everyone => {
            (!case.hidden).then(|| command::replay(&[], &attempt.name, &case.name, None))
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
