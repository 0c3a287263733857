//! The reports' folder: locking it, and reading the results of an earlier grading.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;

use super::Global;
use crate::base::atomic::{STAGED, cannot_write};
use crate::base::input::InputError;
use crate::base::lock::Lock;
use crate::base::staged_folder::sweep;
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

/// Also shows that `out` can be written, before a whole class has run for nothing.
pub fn lock(out: &Path) -> anyhow::Result<Lock> {
    let writable = fs::create_dir_all(out).and_then(|()| Lock::fresh(out, STAGED, ""));
    let lock = writable.and_then(|_| Lock::take(&out.join(".lock")));
    let lock = lock.with_context(|| cannot_write(out))?.with_context(|| {
        format!(
            "another `botmark grade` or `similarity` is writing to {}\n  fix: wait for it to finish, or choose another `--out`",
            out.display()
        )
    })?;
    // This run may have nothing to write where a killed one did.
    out.read_dir()?.flatten().for_each(|folder| sweep(&folder.path(), STAGED));
    Ok(lock)
}
