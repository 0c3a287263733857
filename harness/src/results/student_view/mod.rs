//! All that a student may see of a marking. Whatever is sent to a student is rendered from this.
//!
//! A stored field is secret until it is listed here. There is no place for the seed, a classmate,
//! a marker's name or note for staff, the staff's reason for an override or a waiver, a staff table, a kind's raw detail, or the
//! cause of attention.

mod answer;
mod notes;
mod reading;
#[cfg(test)]
mod tests;

pub use answer::{AnswerView, CaseDetails, CaseView, Comparison};
pub use reading::ReadingView;

use super::{
    Attachments, Benchmarks, Charge, Criterion, ExerciseSummary, Fault, Finding, Grades,
    HandInStatus, Hidden, Item, Lateness, LineComment, MarkStatus, Marks, Metric, Part, Place,
    Provenance, Quality, Rate, Results, Rules, Scheme, SlipDays, Student, Table, Total,
};

#[derive(Debug)]
pub struct StudentView<'a> {
    pub course: &'a str,
    /// The versions that marked it.
    pub tools: String,
    pub rules: &'a Rules,
    pub grades: &'a Grades,
    pub frozen_by: Option<u32>,
    /// The weight that makes 100.
    pub full_weight: f64,
    pub id: &'a str,
    pub name: Option<&'a str>,
    pub status: MarkStatus,
    pub hand_in: HandInView<'a>,
    /// With any override.
    pub total: Option<f64>,
    pub grade: Option<&'a str>,
    /// Before any override. `None` when only a person can say.
    pub earned: Option<Total>,
    pub is_overridden: bool,
    /// Why, in words meant for the student.
    pub override_feedback: &'a str,
    /// In the course's order. Empty unless the work was accepted.
    pub exercises: Vec<(ExerciseView, AnswerView<'a>)>,
}

#[derive(Debug)]
pub struct HandInView<'a> {
    pub status: HandInStatus,
    pub group: Option<&'a str>,
    pub time: Option<&'a str>,
    pub days_late: u32,
    pub penalty_percent: f64,
    pub lateness: Option<Lateness>,
    pub slip_days: Option<SlipDays>,
    pub is_waived: bool,
    /// What was rejected or repaired.
    pub notes: Vec<String>,
}

/// How an exercise is marked, and the class's standard that the answer was held to.
#[derive(Debug)]
pub struct ExerciseView {
    pub name: String,
    pub weight: f64,
    pub required: bool,
    /// In percent.
    pub quality_share: f64,
    pub rubric: Vec<Criterion>,
    pub scheme: Scheme,
    /// How many answers set the benchmarks.
    pub benchmark_answers: usize,
    pub quality_benchmark: f64,
    /// How many measures were compared with the class's, those of withheld cases included.
    pub compared: usize,
    pub comparisons: Vec<Comparison>,
}

impl<'a> StudentView<'a> {
    /// `attachments` go by exercise, and may be left out.
    pub fn new(
        results: &'a Results,
        student: &'a Student,
        attachments: &'a [Attachments],
        hidden: Hidden,
    ) -> Self {
        let Provenance { botmark, rustc, wasmtime, .. } = &results.provenance;
        let exercise = |(index, (exercise, answer)): (usize, (&ExerciseSummary, _))| {
            let Benchmarks { attempts, quality, .. } = exercise.benchmarks;
            let (compared, comparisons) = answer::comparisons(answer, &exercise.benchmarks, hidden);
            let exercise = ExerciseView {
                name: exercise.name.clone(),
                weight: exercise.weight,
                required: exercise.required,
                quality_share: exercise.rules(&results.rules).quality,
                rubric: exercise.rubric.clone(),
                scheme: exercise.scheme,
                benchmark_answers: attempts,
                quality_benchmark: quality,
                compared,
                comparisons,
            };
            (exercise, AnswerView::new(answer, attachments.get(index), hidden))
        };
        let exercises = results.exercises.iter().zip(&student.exercises);
        Self {
            course: &results.title,
            tools: format!("botmark {botmark}, {rustc}, wasmtime {wasmtime}"),
            rules: &results.rules,
            grades: &results.grades,
            frozen_by: results.frozen_by,
            full_weight: results
                .rules
                .full_weight(results.exercises.iter().map(|it| (it.weight, it.required))),
            id: &student.id,
            name: student.name.as_deref(),
            status: student.status,
            hand_in: HandInView {
                status: student.standing,
                group: student.record.group.as_deref(),
                time: student.record.handed_in.as_deref(),
                days_late: student.record.days_late,
                penalty_percent: student.record.penalty_percent,
                lateness: student.record.lateness,
                slip_days: student.record.slip_days,
                is_waived: student.record.waiver.is_some(),
                notes: notes::of(student, &results.students),
            },
            total: student.total.as_ref().map(|total| total.mark),
            grade: student.grade.as_deref(),
            earned: earned(student),
            is_overridden: student.overridden.is_some(),
            override_feedback: student.overridden.as_ref().map_or("", |it| &it.feedback),
            exercises: exercises.enumerate().map(exercise).collect(),
        }
    }

    pub fn answers(&self) -> impl Iterator<Item = &AnswerView<'a>> {
        self.exercises.iter().map(|(_, answer)| answer)
    }

    /// Whether the exercise is among those that make the total.
    pub fn counts(&self, exercise: &str) -> bool {
        self.earned.iter().flat_map(|total| &total.counted).any(|name| name == exercise)
    }
}

fn earned(student: &Student) -> Option<Total> {
    let total = student.total.as_ref()?;
    let mark = student.overridden.as_ref().map_or(Some(total.mark), |it| it.original)?;
    Some(Total { counted: total.counted.clone(), before_penalty: total.before_penalty, mark })
}

/// The stored types that a view holds whole. A new field of one stops this compiling: list it if
/// students may see it, and otherwise give that type a view of its own.
const _: () = {
    macro_rules! shown_whole {
        ($($record:ident { $($field:ident),* })*) => { $(let _ = |$record { $($field: _),* }| ();)* };
    }
    shown_whole! {
        Fault { name, message, hint, place, calls }
        Lateness { seconds, grace_minutes, slip_days, charge, cap }
        Charge { rate, begun }
        Rate { percent, per }
        SlipDays { used, left }
        Place { file, line }
        Marks { functionality, quality, quality_scale, mark }
        Part { absolute, comparative, mark }
        Quality { score, metrics, findings }
        Metric { name, score }
        Criterion { name, choose, start, items }
        Item { id, points, text }
        LineComment { file, line, text, item, for_staff }
        Finding { metric, file, line, message, hint }
        Table { title, audience, columns, rows }
        Scheme { absolute, comparative, comparative_quality }
        Rules { quality, comparative, best, percentile, quality_floor, quality_gate, disagreement, identical_once }
    }
};
