//! Finding and reading the results of an earlier grading.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::Global;
use crate::base::input::InputError;
use crate::moderation::did_you_mean;
use crate::results::{self, Results, Student};

/// The file that the user named, or the one in the folder that they named, or else the course's.
pub fn path(given: Option<&Path>, global: &Global) -> anyhow::Result<PathBuf> {
    Ok(match given {
        Some(folder) if folder.is_dir() => folder.join(results::FILE),
        Some(file) => file.to_owned(),
        None => global.root()?.join("reports").join(results::FILE),
    })
}

/// The results without their raw runs, which are most of their bulk: for holding beside others.
pub fn figures(path: &Path) -> Result<Results, InputError> {
    let mut results = Results::read(path)?;
    let answers = results.students.iter_mut().flat_map(|student| &mut student.exercises);
    for performance in answers.flat_map(|answer| &mut answer.performance) {
        performance.detail = None;
    }
    Ok(results)
}

/// `id` may be typed in any letter case.
pub fn student<'a>(results: &'a Results, id: &str) -> anyhow::Result<&'a Student> {
    let mut students = results.students.iter();
    students.find(|student| student.id.to_lowercase() == id.to_lowercase()).with_context(|| {
        let ids = results.students.iter().map(|student| student.id.as_str());
        let fix = did_you_mean(id, ids).unwrap_or("use an id from marks.csv".to_owned());
        format!("the results have no student `{id}`\n  fix: {fix}")
    })
}
