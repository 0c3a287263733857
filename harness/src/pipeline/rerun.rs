//! Programs built again from marked work, so that a run can be watched.

use std::collections::BTreeMap;

use anyhow::{Context, anyhow};
use rayon::prelude::*;

use super::assess::unwound;
use super::contest;
use crate::base::Sources;
use crate::base::terminal::{plain_line, tell};
use crate::course::{Course, Exercise};
use crate::exercise::{Program, Runner};
use crate::publication::Field;
use crate::results::{Results, Student};

pub fn program(runner: &Runner, exercise: &Exercise, sources: &Sources) -> anyhow::Result<Program> {
    let root = exercise.root(sources)?.unwrap_or(&exercise.file);
    let build = exercise.kind.build(runner, root, sources)?;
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
    // An entry that cannot be had keeps its place in the draw, so only its own heats are lost.
    let or_empty = |(hash, program): (String, anyhow::Result<Program>)| {
        program.unwrap_or_else(|error| {
            tell!("warning: {}", plain_line(&format!("{error:#}")));
            Program { code: Vec::new(), hash, files: Sources::new() }
        })
    };
    let class = || {
        Ok(contest::field(entries(runner, exercise, results, sources).into_iter().map(or_empty)))
    };
    let recorded = |_| Field::recorded(&course.root, results, &exercise.name, class);
    exercise.kind.contest().map(recorded).transpose()
}

/// Whose each program of a contest's `field` is, by its hash. Empty without a field.
pub fn owners(
    field: Option<&Field>,
    exercise: &str,
    results: &Results,
) -> BTreeMap<String, String> {
    let Some(field) = field else { return BTreeMap::new() };
    let mut entrants: BTreeMap<&String, Vec<String>> = BTreeMap::new();
    for student in &results.students {
        let answer = student.answer(exercise).filter(|answer| answer.counts());
        if let Some(hash) = answer.and_then(|answer| answer.code_hash.as_ref()) {
            entrants.entry(hash).or_default().push(student.id.clone());
        }
    }
    let named = |program: &Program| {
        let frozen = Some(field.owners_of(&program.hash)).filter(|ids| !ids.is_empty());
        let name = match frozen.or_else(|| Some(entrants.get(&program.hash)?))? {
            [] => return None,
            [only] => only.clone(),
            [first, rest @ ..] => format!("{first} +{}", rest.len()),
        };
        Some((program.hash.clone(), name))
    };
    field.programs.iter().filter_map(named).collect()
}

/// The field in which the class played a contest.
pub fn field(
    runner: &Runner,
    exercise: &Exercise,
    results: &Results,
    sources: impl Fn(&Student) -> anyhow::Result<Sources> + Sync,
) -> anyhow::Result<Vec<Program>> {
    let programs = entries(runner, exercise, results, sources).into_iter().map(|(_, built)| built);
    Ok(contest::field(programs.collect::<anyhow::Result<Vec<_>>>()?))
}

/// Each distinct entry built again, with the hash that it had when it was marked.
fn entries(
    runner: &Runner,
    exercise: &Exercise,
    results: &Results,
    sources: impl Fn(&Student) -> anyhow::Result<Sources> + Sync,
) -> Vec<(String, anyhow::Result<Program>)> {
    let mut entrants = BTreeMap::new();
    for student in &results.students {
        let answer = student.answer(&exercise.name);
        if let Some(answer) = answer.filter(|answer| answer.counts()) {
            entrants.entry(answer.code_hash.clone().unwrap_or_default()).or_insert(student);
        }
    }
    let build = |student: &Student| {
        let program = unwound(|| program(runner, exercise, &sources(student)?));
        program.with_context(|| format!("cannot build {}'s entry again", student.id))
    };
    entrants.into_par_iter().map(|(hash, student)| (hash, build(student))).collect()
}
