//! The telling run of each case, from the cache or else by running it again.

use std::collections::BTreeMap;

use super::{guarded, rerun};
use crate::base::digest::Digest;
use crate::base::terminal::{plain_line, tell};
use crate::course::{Course, Exercise};
use crate::exercise::{ClipKeys, RunChoice, Runner};
use crate::intake::{Intake, Work};
use crate::publication::Field;
use crate::results::{Answer, Case, Clip, Results, Student};

pub struct Recorder<'a> {
    runner: &'a Runner,
    /// In the course's order; `None` for one with no recordings, or whose field cannot be had.
    exercises: Vec<Option<(&'a Exercise, Option<Field>)>>,
    /// By exercise, whose each opponent is.
    owners: Vec<BTreeMap<String, String>>,
}

impl<'a> Recorder<'a> {
    pub fn new(runner: &'a Runner, course: &'a Course, intake: &Intake, results: &Results) -> Self {
        let sources = |student: &Student| Ok(intake.work_of(&student.id).sources()?);
        let prepare = |exercise: &'a Exercise| {
            let exercise = exercise.kind.capabilities().has_recordings.then_some(exercise)?;
            let opponents =
                guarded(|| rerun::opponents(runner, course, exercise, results, sources));
            Some((exercise, opponents.map_err(|cause| warn(&exercise.name, &cause)).ok()?))
        };
        let exercises = Vec::from_iter(course.exercises.iter().map(prepare));
        let owners = exercises.iter().map(|prepared| {
            let owners = |(exercise, field): &(&Exercise, Option<Field>)| {
                rerun::owners(field.as_ref(), &exercise.name, results)
            };
            prepared.as_ref().map(owners).unwrap_or_default()
        });
        Self { runner, owners: owners.collect(), exercises }
    }

    /// By exercise, then by case. What cannot be recorded costs its page some buttons, no more.
    pub fn clips(&self, student: &Student, work: &Work) -> Vec<Vec<Clip>> {
        let clips = |(index, answer): (usize, &Answer)| {
            let (exercise, opponents) = self.exercises[index].as_ref()?;
            let cases = &answer.performance.as_ref()?.cases;
            let record = || {
                let (runner, kind) = (self.runner, exercise.kind.as_ref());
                let program = rerun::program(runner, exercise, &work.sources()?)?;
                // A published result outlives its compiler, and another's run would mislead.
                let is_as_marked = answer.code_hash.as_ref() == Some(&program.hash);
                let owners = &self.owners[index];
                let met = opponents.as_ref().map(|field| fingerprint(field, owners, &student.id));
                let keys = ClipKeys::new(runner, kind, &program, &met.unwrap_or_default());
                let clip = |case: &Case| {
                    let choice = RunChoice::telling(case);
                    runner.cache.memo(&keys.of(choice), || {
                        let field =
                            opponents.as_ref().map(|field| field.met_by(&student.id, &program));
                        let replay =
                            kind.replay(runner, &program, &field.unwrap_or_default(), choice);
                        Clip::naming(replay?, owners)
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
fn fingerprint(field: &Field, owners: &BTreeMap<String, String>, student: &str) -> String {
    let programs = Digest::new("field").and_all(field.programs.iter().map(|program| &program.hash));
    programs.and_files(owners).and(format!("{:?}", field.old_seat_of(student))).hex()
}

fn warn(whose: &str, cause: &str) {
    tell!("warning: {}", plain_line(&format!("the pages have no replay of {whose}: {cause}")));
}
