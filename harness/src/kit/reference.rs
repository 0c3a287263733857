//! The reference solutions of console games, compiled, for students to play against.

use super::Files;
use crate::course::{Course, Exercise};
use crate::exercise::Runner;

/// Where a kit has it.
pub fn path(exercise: &Exercise) -> String {
    format!("crates/{}/reference.wasm", exercise.name)
}

/// A game whose solution is absent or cannot be built has none, which `check` explains.
pub(super) fn files(course: &Course, runner: &Runner) -> Files {
    let solution = course.solution().unwrap_or_default();
    let compiled = |exercise: &Exercise| {
        exercise.kind.capabilities().console.filter(|_| solution.contains_key(&exercise.file))?;
        let build = exercise.kind.build(runner, &exercise.file, &solution).ok()?;
        Some((path(exercise), build.code.ok()?))
    };
    course.exercises.iter().filter_map(compiled).collect()
}
