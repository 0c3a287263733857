//! The telling run of each case, from the cache or else by running it again.

use super::work_of;
use crate::course::{Course, Exercise};
use crate::digest::Digest;
use crate::exercise::{Case, Clip, ClipKeys, Which};
use crate::intake::{Intake, Work};
use crate::lab::Lab;
use crate::pipeline::{guarded, rerun};
use crate::publication::Field;
use crate::results::{Attempt, Results, Student};
use crate::terminal::plain_line;

pub struct Recorder<'a> {
    lab: &'a Lab,
    /// In the course's order; `None` for one with no recordings, or whose field cannot be had.
    exercises: Vec<Option<(&'a Exercise, Option<Field>)>>,
}

impl<'a> Recorder<'a> {
    pub fn new(lab: &'a Lab, course: &'a Course, intake: &Intake, results: &Results) -> Self {
        let sources = |student: &Student| Ok(work_of(intake, &student.id).sources()?);
        let prepare = |exercise: &'a Exercise| {
            let exercise = exercise.kind.has_recordings().then_some(exercise)?;
            let opponents = guarded(|| rerun::opponents(lab, course, exercise, results, sources));
            Some((exercise, opponents.map_err(|cause| warn(&exercise.name, &cause)).ok()?))
        };
        Self { lab, exercises: course.exercises.iter().map(prepare).collect() }
    }

    /// By exercise, then by case. What cannot be recorded costs its page some buttons, no more.
    pub fn clips(&self, student: &Student, work: &Work) -> Vec<Vec<Clip>> {
        let clips = |(index, attempt): (usize, &Attempt)| {
            let (exercise, opponents) = self.exercises[index].as_ref()?;
            let cases = &attempt.performance.as_ref()?.cases;
            let record = || {
                let (lab, kind) = (self.lab, exercise.kind.as_ref());
                let program = rerun::program(lab, exercise, &work.sources()?)?;
                // A published result outlives its compiler, and another's run would mislead.
                let is_as_marked = attempt.code_hash.as_ref() == Some(&program.hash);
                let met = opponents.as_ref().map(|field| fingerprint(field, &student.id));
                let keys = ClipKeys::new(lab, kind, &program, &met.unwrap_or_default());
                let clip = |case: &Case| {
                    let which = Which { case: &case.name, run: case.run };
                    lab.cache.memo(&keys.of(which), || {
                        let field =
                            opponents.as_ref().map(|field| field.met_by(&student.id, &program));
                        Clip::of(&kind.replay(lab, &program, &field.unwrap_or_default(), which)?)
                    })
                };
                cases.iter().filter(|_| is_as_marked).map(clip).collect::<anyhow::Result<Vec<_>>>()
            };
            let lack = |cause: String| warn(&format!("{}'s {}", student.id, exercise.name), &cause);
            guarded(record).map_err(lack).ok()
        };
        student.exercises.iter().enumerate().map(|each| clips(each).unwrap_or_default()).collect()
    }
}

/// Whom a student's program meets depends on the field, and on any seat that is theirs in it.
fn fingerprint(field: &Field, student: &str) -> String {
    let programs = Digest::new("field").and_all(field.programs.iter().map(|program| &program.hash));
    programs.and(format!("{:?}", field.old_seat_of(student))).hex()
}

fn warn(whose: &str, cause: &str) {
    eprintln!("warning: {}", plain_line(&format!("the pages have no replay of {whose}: {cause}")));
}
