//! Marks that have gone out, and what was frozen so that they stay as they are.
//!
//! ```text
//! published/1/
//!     publication.json          its number and time, and who sat where in each contest
//!     results.json, marks.csv   the marks, with the benchmarks
//!     sources/, field/          the marked sources, and the contests' programs
//!     course/                   a copy of the course and its submissions, which grades as it stands
//! ```

pub mod archive;
mod field;

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

pub use field::Field;

use crate::base::Sources;
use crate::base::digest::hash;
use crate::base::input::{InputError, read_versioned};
use crate::exercise::Program;
use crate::results::{self, Answer, AnswerStatus, Provenance, Results, Student};

pub const FOLDER: &str = "published";
pub const COURSE: &str = "course";
pub const MANIFEST: &str = "publication.json";
pub const FORMAT: u32 = 1;
const RESTORE: &str = "restore the publication's folder from your backup";

pub struct Publication {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub results: Results,
    /// The course being graded is this publication's own copy, so everything is run again.
    pub is_rerun: bool,
}

#[derive(Serialize, Deserialize)]
pub struct Manifest {
    pub format: u32,
    pub number: u32,
    pub time: Timestamp,
    /// The publication that set the benchmarks and fields: this one, or an earlier one.
    pub frozen_by: u32,
    pub frozen_with: Provenance,
    /// By exercise, in the field's order.
    pub fields: BTreeMap<String, Vec<Seat>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Seat {
    pub code_hash: String,
    pub students: Vec<String>,
}

impl Publication {
    /// The course's latest publication, or the one whose archived course this is.
    pub fn current(course: &Path) -> Result<Option<Self>, InputError> {
        let Some(folder) = Self::current_folder(course)? else { return Ok(None) };
        let path = folder.join(results::FILE);
        Ok(Some(Self {
            manifest: Manifest::read(&folder)?,
            results: read_versioned(&path, results::FORMAT, "botmark's results", RESTORE)?,
            is_rerun: archive_around(course).is_some(),
            folder,
        }))
    }

    /// Where [`Self::current`] lies, for those who need not load a whole class's results.
    pub fn current_folder(course: &Path) -> Result<Option<PathBuf>, InputError> {
        let (around, published) = (archive_around(course), course.join(FOLDER));
        if around.is_some() || !published.exists() {
            return Ok(around);
        }
        let entries = published.read_dir().and_then(Iterator::collect::<io::Result<Vec<_>>>);
        let entries = entries.map_err(|error| InputError::unreadable(&published, &error))?;
        let numbers = entries.iter().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        Ok(numbers.max().map(|number| Self::folder_of(course, number)))
    }

    pub fn folder_of(course: &Path, number: u32) -> PathBuf {
        course.join(FOLDER).join(number.to_string())
    }

    pub fn course(&self) -> PathBuf {
        self.folder.join(COURSE)
    }

    /// Gives `blank` the frozen benchmarks, unless its course is no longer the one that set them.
    pub fn apply_frozen(&self, blank: &mut Results) -> anyhow::Result<()> {
        let number = self.manifest.number;
        let mut tools = self.manifest.frozen_with.other_tools(&blank.provenance);
        tools.extend(self.results.provenance.other_tools(&blank.provenance));
        tools.sort();
        tools.dedup();
        let terms = self.results.other_terms(blank);
        if !terms.is_empty() {
            let older = if self.results.provenance.botmark == blank.provenance.botmark {
                String::new()
            } else {
                format!(" and use botmark {}", self.results.provenance.botmark)
            };
            bail!(
                "the course has changed since publication {number}: {}\n  fix: to keep the published \
                 marks, restore it from {}{older}; to mark the whole class anew, run `botmark grade --afresh`",
                terms.join("; "),
                self.course().display()
            );
        }
        if !tools.is_empty() {
            let effect = match self.is_rerun {
                true => "this rerun may differ for that reason alone",
                false => {
                    "published work keeps its results, and only new work is run with the new tools"
                }
            };
            blank.warnings.push(format!(
                "the tools have changed since publication ({}): {effect}",
                tools.join("; ")
            ));
        }
        blank.frozen_by = Some(self.manifest.frozen_by);
        for exercise in &mut blank.exercises {
            for published in self.results.exercises.iter().filter(|each| each.name == exercise.name)
            {
                exercise.benchmarks = published.benchmarks.clone();
                exercise.tables.clone_from(&published.tables);
                exercise.field.clone_from(&published.field);
            }
        }
        Ok(())
    }

    /// The published result of work that has not changed, which no new compiler can then move.
    pub fn standing_result(
        &self,
        student: &Student,
        exercise: &str,
        sources: &Sources,
    ) -> Option<Answer> {
        let published = self.results.students.iter().find(|each| each.id == student.id);
        let published = published.filter(|_| !self.is_rerun)?;
        let answer = published.answer(exercise)?;
        let is_same = |(path, was): (&String, &String)| {
            sources.get(path).is_some_and(|text| hash(text) == *was)
        };
        let stands = match answer.status {
            AnswerStatus::Ok => answer.files.iter().all(is_same),
            // It may have failed for want of a file, so any other file could mend it.
            AnswerStatus::CompileError => published.work_hash == student.work_hash,
            AnswerStatus::Missing | AnswerStatus::NeedsAttention => false,
        };
        stands.then(|| Answer { overridden: None, inspections: Vec::new(), ..answer.clone() })
    }

    pub fn field(&self, exercise: &str) -> anyhow::Result<Field> {
        self.manifest.field(&self.folder, exercise)
    }
}

impl Manifest {
    fn read(publication: &Path) -> Result<Self, InputError> {
        read_versioned(&publication.join(MANIFEST), FORMAT, "a publication", RESTORE)
    }

    fn field(&self, publication: &Path, exercise: &str) -> anyhow::Result<Field> {
        let seats = self.fields.get(exercise).cloned().unwrap_or_default();
        let load = |seat: &Seat| {
            let path = program_path(publication, &seat.code_hash);
            let damaged = || format!("{} is missing or damaged\n  fix: {RESTORE}", path.display());
            let code = std::fs::read(&path).ok().with_context(damaged)?;
            ensure!(hash(&code) == seat.code_hash, damaged());
            Ok(Program { code, hash: seat.code_hash.clone(), files: Sources::new() })
        };
        Ok(Field { programs: seats.iter().map(load).collect::<anyhow::Result<_>>()?, seats })
    }
}

/// The publication of which `course` is the copy, if it is one.
fn archive_around(course: &Path) -> Option<PathBuf> {
    let real = course.canonicalize().ok().filter(|real| real.ends_with(COURSE))?;
    real.parent().filter(|folder| folder.join(MANIFEST).is_file()).map(Path::to_owned)
}

pub fn program_path(publication: &Path, code_hash: &str) -> PathBuf {
    publication.join("field").join(format!("{code_hash}.wasm"))
}
