//! A run as it was marked, from the reports' own copy of the sources.

use std::path::PathBuf;

use anyhow::Context;
use serde_json::to_value;

use super::{Replay, Rerun, performance};
use crate::base::cache::Cache;
use crate::cli::{Global, graded};
use crate::course::{Course, Exercise};
use crate::exercise::{self, Program, Runner};
use crate::pipeline::{provenance, rerun};
use crate::publication;
use crate::results::{Case, Performance, Provenance, Results, SourceStore, Student};

/// The record of a marking, and whose run to find in it.
pub(super) struct Marked<'a> {
    path: PathBuf,
    results: Results,
    id: &'a str,
}

impl Marked<'_> {
    /// The course, with the built-ins that the marking had.
    pub fn course(&self, global: &Global) -> anyhow::Result<Course> {
        let root = global.root()?;
        let built_ins = publication::built_ins_behind(&root, &self.path, &self.results)?;
        Ok(Course::load_with(&root, None, built_ins)?)
    }
}

impl Replay {
    pub(super) fn marked<'a>(&self, global: &Global, id: &'a str) -> anyhow::Result<Marked<'a>> {
        let path = graded::path(self.results.as_deref(), global)?;
        Ok(Marked { results: Results::read(&path)?, path, id })
    }

    pub(super) fn as_marked(
        &self,
        Marked { path, results, id }: Marked,
        course: &Course,
        exercise: &Exercise,
    ) -> anyhow::Result<Rerun> {
        let student = graded::student(&results, id)?;
        let answer = student.answer(&exercise.name).with_context(|| {
            format!(
                "{}'s work on {} was not run ({})",
                student.id,
                exercise.name,
                student.status.name()
            )
        })?;
        let recorded = performance(answer)?;
        let case = self.case(recorded)?;

        let runner = course.runner(results.provenance.seed, Cache::open());
        let store = SourceStore::beside(&path);
        let sources = |student: &Student| store.load_all(student);
        let mut warnings = drift(&results.provenance, &provenance(&runner, course), &exercise.name);
        let program = rerun::program(&runner, exercise, &sources(student)?)?;
        if answer.code_hash.as_ref() != Some(&program.hash) {
            warnings.push("the sources now compile to other code than was marked".to_owned());
        }
        let opponents = rerun::opponents(&runner, course, exercise, &results, sources)?;
        let field =
            opponents.as_ref().map(|field| field.met_by(&student.id, &program)).unwrap_or_default();
        let replay = exercise.kind.replay(&runner, &program, &field, self.choice(exercise, &case));
        let mut replay = replay.with_context(|| {
            [&warnings[..], &["cannot run it again".to_owned()]].concat().join("; ")
        })?;
        replay.name_classmates(&rerun::owners(opponents.as_ref(), &exercise.name, &results))?;
        let agrees = agrees(&runner, exercise, &program, &replay, recorded, &case)?;
        Ok(Rerun { case, replay, warnings, agrees })
    }
}

/// What has changed, of all that a run depends on.
fn drift(then: &Provenance, now: &Provenance, exercise: &str) -> Vec<String> {
    let changed = then.other_tools(now).into_iter();
    let mut warnings: Vec<String> =
        changed.map(|tool| format!("the tools have changed since the marking: {tool}")).collect();
    if then.changes_in(now, exercise).is_some() {
        warnings
            .push(format!("the settings or inputs of {exercise} have changed since the marking"));
    }
    warnings
}

/// Where a replay cannot check itself against the stored detail, the case is judged again.
fn agrees(
    runner: &Runner,
    exercise: &Exercise,
    program: &Program,
    replay: &exercise::Replay,
    recorded: &Performance,
    case: &Case,
) -> anyhow::Result<Option<bool>> {
    if let (Some(check), Some(detail)) = (&replay.check, &recorded.detail) {
        return Ok(Some(check.agrees_with(detail)));
    }
    if exercise.kind.contest().is_some() {
        return Ok(None);
    }
    let again =
        exercise.kind.run(runner, program)?.cases.into_iter().find(|again| again.name == case.name);
    Ok(Some(to_value(again)? == to_value(case)?))
}
