//! Marks that have gone out, and what was frozen so that they stay as they are.
//!
//! ```text
//! published/1/
//!     publication.json          its number and time, and who sat where in each contest
//!     results.json, marks.csv   the marks, with the benchmarks
//!     resolved.json             every setting and input, and the starter, solution and SDK
//!     checksums.json            the hash of every other file
//!     sources/, field/          the marked sources, and the contests' programs
//!     course/                   a copy of the course and its submissions, which grades as it stands
//! ```

mod archive;
mod checksums;
mod draft;
mod field;
mod format_1;
mod hand_ins;
pub mod locate;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::bail;

pub use draft::Draft;
pub use field::{Field, field_hash, seat};

use crate::base::Sources;
use crate::base::digest::hash;
use crate::base::input::{InputError, read_versioned};
use crate::course::Course;
use crate::moderation::changes;
use crate::results::{
    self, Answer, AnswerStatus, BuiltIns, Manifest, ResolvedCourse, Results, Student, changes_in,
};
use crate::sandbox::ABI;

const FOLDER: &str = "published";
const COURSE: &str = "course";
const FIELD: &str = "field";
const RESTORE: &str = "restore the publication's folder from your backup; or, to mark the whole \
                       class anew, run `botmark grade --afresh`";

pub struct Publication {
    pub folder: PathBuf,
    pub manifest: Manifest,
    pub results: Results,
    resolved: ResolvedCourse,
    /// The course being graded is this publication's own copy, so everything is run again.
    pub is_rerun: bool,
    /// What is amiss, but moves no published mark.
    warnings: Vec<String>,
    /// The students whose published hand-in was put back in place of today's reading of it.
    kept: BTreeSet<String>,
}

impl Publication {
    /// The course's latest publication, or the one whose archived course this is. One that was
    /// damaged where a mark rests on it is an error.
    pub fn current(course: &Path) -> Result<Option<Self>, InputError> {
        let Some(folder) = locate::current(course)? else { return Ok(None) };
        let manifest = read_manifest(&folder)?;
        let read_results = || {
            read_versioned(
                &folder.join(results::FILE),
                results::FORMAT,
                "botmark's results",
                RESTORE,
            )
        };
        let mut warnings = Vec::new();
        let (results, resolved) = if manifest.format == 1 {
            let results = read_results()?;
            format_1::verify(&folder, &manifest, &results, &mut warnings)?;
            let resolved = format_1::resolve(&folder, course, &results, &mut warnings)?;
            (results, resolved)
        } else {
            warnings.extend(checksums::verify(&folder)?);
            (read_results()?, read_resolved(&folder)?)
        };
        let is_rerun = locate::around(course).is_some();
        Ok(Some(Self {
            folder,
            manifest,
            results,
            resolved,
            is_rerun,
            warnings,
            kept: BTreeSet::new(),
        }))
    }

    pub fn course(&self) -> PathBuf {
        self.folder.join(COURSE)
    }

    /// What the course is to be loaded with, so that an upgrade of botmark changes nothing in it.
    pub fn built_ins(&self) -> BuiltIns {
        self.resolved.built_ins.clone()
    }

    /// Gives `blank` the frozen benchmarks, unless `course` is no longer the one that set them.
    pub fn apply_frozen(&self, course: &Course, blank: &mut Results) -> anyhow::Result<()> {
        let now = course.terms();
        let changed =
            self.results.other_terms_by(blank, |name| changes_in(&self.resolved.terms, &now, name));
        if !changed.is_empty() {
            let restore = match self.is_rerun {
                true => "restore this folder from your backup".to_owned(),
                false => format!("restore it from {}", self.course().display()),
            };
            bail!(
                "the course has changed since publication {}: {}\n  fix: to keep the published \
                 marks, {restore}; to mark the whole class anew, run `botmark grade --afresh`",
                self.manifest.number,
                changed.join("; "),
            );
        }

        let mut tools = self.manifest.frozen_with.other_tools(&blank.provenance);
        tools.extend(self.results.provenance.other_tools(&blank.provenance));
        tools.sort();
        tools.dedup();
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
        blank.warnings.extend_from_slice(&self.warnings);

        blank.frozen_by = Some(self.manifest.frozen_by);
        for exercise in &mut blank.exercises {
            for published in self.results.exercises.iter().filter(|each| each.name == exercise.name)
            {
                exercise.benchmarks = published.benchmarks.clone();
                exercise.tables.clone_from(&published.tables);
                exercise.favours.clone_from(&published.favours);
                exercise.field.clone_from(&published.field);
            }
        }
        Ok(())
    }

    /// What to say if a rerun of the archive did not give the published marks.
    pub fn rerun_warning(&self, rerun: &Results) -> Option<String> {
        let changes = self.is_rerun.then(|| changes(&self.results, rerun))?;
        let moved = changes.iter().filter(|change| change.before != change.after).count();
        (moved > 0).then(|| {
            format!("totals that differ from the published ones: {moved}; `botmark diff` says why")
        })
    }

    /// The published result of work that has not changed, which no new compiler can then move.
    pub fn standing_result(
        &self,
        student: &Student,
        exercise: &str,
        sources: &Sources,
    ) -> Option<Answer> {
        let published = self
            .student(&student.id)
            .filter(|_| !self.is_rerun || self.kept.contains(&student.id))?;
        let answer = published.answer(exercise)?;
        let is_same = |(path, was): (&String, &String)| {
            sources.get(path).is_some_and(|text| hash(text) == *was)
        };
        let stands = match answer.status {
            AnswerStatus::Ok => answer.files.iter().all(is_same),
            // It may have failed for want of a file, so any other file could mend it.
            AnswerStatus::CompileError => published.work_hash == student.work_hash,
            AnswerStatus::Missing | AnswerStatus::NeedsAttention | AnswerStatus::Held => false,
        };
        stands.then(|| Answer { overridden: None, inspections: Vec::new(), ..answer.clone() })
    }

    pub fn field(&self, exercise: &str) -> anyhow::Result<Field> {
        Field::read(&self.folder, &self.manifest, exercise)
    }

    pub fn student(&self, id: &str) -> Option<&Student> {
        self.results.students.iter().find(|each| each.id == id)
    }
}

/// Those of the course's current publication, without loading a whole class's results.
pub fn current_built_ins(course: &Path) -> Result<Option<BuiltIns>, InputError> {
    locate::current(course)?.map(|folder| built_ins_of(&folder)).transpose()
}

/// Those that `results`, read from `path`, were made with. `None` for this botmark's own.
pub fn built_ins_behind(
    course: &Path,
    path: &Path,
    results: &Results,
) -> Result<Option<BuiltIns>, InputError> {
    if results.provenance.sdk.is_none() {
        let published = locate::current(course).ok().flatten();
        return Ok(Some(format_1::built_ins(published.as_deref())));
    }
    if let Some(folder) = path.parent().filter(|folder| folder.join(Manifest::FILE).is_file()) {
        return built_ins_of(folder).map(Some);
    }
    if let Some(number) = results.frozen_by {
        return built_ins_of(&locate::freezing(course, number)?).map(Some);
    }
    // The grading that was then published.
    let is_its = |folder: &PathBuf| {
        read_manifest(folder).is_ok_and(|manifest| manifest.frozen_with == results.provenance)
    };
    locate::current(course).ok().flatten().filter(is_its).map(|it| built_ins_of(&it)).transpose()
}

fn built_ins_of(folder: &Path) -> Result<BuiltIns, InputError> {
    match read_manifest(folder)?.format {
        1 => Ok(format_1::built_ins(Some(folder))),
        _ => Ok(read_resolved(folder)?.built_ins),
    }
}

fn read_manifest(folder: &Path) -> Result<Manifest, InputError> {
    let path = folder.join(Manifest::FILE);
    let manifest: Manifest = read_versioned(&path, Manifest::FORMAT, "a publication", RESTORE)?;
    match manifest.frozen_with.abi {
        1..=ABI => Ok(manifest),
        abi => {
            let cause = format!("its programs use guest ABI {abi}, which this botmark cannot run");
            Err(InputError::new(path, None, cause, "use the botmark that wrote it, or a later one"))
        }
    }
}

fn read_resolved(folder: &Path) -> Result<ResolvedCourse, InputError> {
    let path = folder.join(ResolvedCourse::FILE);
    read_versioned(&path, ResolvedCourse::FORMAT, "a resolved course", RESTORE)
}
