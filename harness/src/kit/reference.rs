//! The reference solutions of console games, compiled, for students to play against.

use super::Files;
use crate::base::cache::Cache;
use crate::course::{Course, Exercise};

/// Where a kit has it.
pub fn path(exercise: &Exercise) -> String {
    format!("crates/{}/reference.wasm", exercise.name)
}

/// A game whose solution is absent or cannot be built has none, which `check` explains.
pub(super) fn files(course: &Course) -> Files {
    let solution = course.solution().unwrap_or_default();
    let runner = std::cell::LazyCell::new(|| course.runner(course.seed, Cache::open()));
    let compiled = |exercise: &Exercise| {
        exercise.kind.capabilities().console.filter(|_| solution.contains_key(&exercise.file))?;
        let build = exercise.kind.build(&runner, &exercise.file, &solution).ok()?;
        Some((path(exercise), build.code.ok()?))
    };
    course.exercises.iter().filter_map(compiled).collect()
}
