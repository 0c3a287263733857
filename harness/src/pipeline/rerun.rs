//! Programs built again from marked work, so that a run can be watched.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow};
use rayon::prelude::*;

use super::contest;
use crate::base::Sources;
use crate::course::{Course, Exercise};
use crate::exercise::{Program, Runner};
use crate::publication::Field;
use crate::results::{Results, Student};

pub fn program(runner: &Runner, exercise: &Exercise, sources: &Sources) -> anyhow::Result<Program> {
    let build = exercise.kind.build(runner, &exercise.file, sources)?;
    let code = build.code.map_err(|error| anyhow!("it does not compile:\n{}", error.text))?;
    Ok(Program::new(code, build.files))
}

/// The field behind `results`, frozen or not. `None` unless the exercise is a contest.
pub fn opponents(
    runner: &Runner,
    course: &Course,
    exercise: &Exercise,
    results: &Results,
    sources: impl Fn(&Student) -> anyhow::Result<Sources> + Sync,
) -> anyhow::Result<Option<Field>> {
    let class = || field(runner, exercise, results, sources);
    let recorded = |_| Field::recorded(&course.root, results, &exercise.name, class);
    exercise.kind.contest().map(recorded).transpose()
}

/// The field in which the class played a contest. Copies are built once.
pub fn field(
    runner: &Runner,
    exercise: &Exercise,
    results: &Results,
    sources: impl Fn(&Student) -> anyhow::Result<Sources> + Sync,
) -> anyhow::Result<Vec<Program>> {
    let mut entrants = BTreeMap::new();
    for student in &results.students {
        let answer = student.answer(&exercise.name);
        if let Some(answer) = answer.filter(|answer| answer.counts()) {
            entrants.entry(&answer.code_hash).or_insert(student);
        }
    }
    let build = |student: &Student| {
        let program = sources(student).and_then(|sources| program(runner, exercise, &sources));
        program.with_context(|| format!("cannot build {}'s entry again", student.id))
    };
    let programs = entrants.par_iter().map(|(_, student)| build(student));
    Ok(contest::field(programs.collect::<anyhow::Result<Vec<_>>>()?))
}
