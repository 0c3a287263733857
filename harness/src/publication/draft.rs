//! A publication being written. It appears whole, or not at all.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use serde::Serialize;

use super::{COURSE, FOLDER, Publication, archive, checksums, field, locate};
use crate::base::atomic::{self, STAGED, Staged};
use crate::base::staged_folder::StagedFolder;
use crate::course::Course;
use crate::exercise::Program;
use crate::results::{self, Checksums, Manifest, ResolvedCourse, Results, SourceStore};

pub struct Draft {
    /// The course that it is published from.
    root: PathBuf,
    staging: StagedFolder,
}

impl Draft {
    /// Starts with a copy of the course and its submissions. The caller keeps other publishers out.
    pub fn new(course: &Course, submissions: &Path) -> anyhow::Result<Self> {
        let published = course.root.join(FOLDER);
        let staging = fs::create_dir_all(&published)
            .and_then(|()| StagedFolder::new(&published, STAGED))
            .with_context(|| format!("cannot write in {}", published.display()))?;
        // What a killed 0.1.0 left.
        let entries = published.read_dir()?.flatten();
        for old in entries.filter(|it| it.file_name().to_string_lossy().starts_with(".publishing"))
        {
            fs::remove_dir_all(old.path()).ok();
        }
        let draft = Self { root: course.root.clone(), staging };
        archive::copy(course, submissions, &draft.course())?;
        Ok(draft)
    }

    pub fn course(&self) -> PathBuf {
        self.folder().join(COURSE)
    }

    pub fn sources(&self) -> SourceStore {
        SourceStore::in_reports(&self.folder())
    }

    pub fn keep(&self, program: &Program) -> anyhow::Result<()> {
        atomic::write(&field::program_path(&self.folder(), &program.hash), &program.code)
    }

    pub fn commit(
        self,
        manifest: Manifest,
        results: Results,
        resolved: ResolvedCourse,
    ) -> anyhow::Result<Publication> {
        let folder = self.folder();
        results::write(&folder, &results)?;
        write_json(&folder.join(ResolvedCourse::FILE), &resolved)?;
        write_json(&folder.join(Manifest::FILE), &manifest)?;
        write_json(&folder.join(Checksums::FILE), &checksums::of(&folder))?;
        let place = locate::numbered(&self.root, manifest.number);
        fs::rename(&folder, &place).with_context(|| format!("cannot make {}", place.display()))?;
        locate::remember(&self.root, manifest.number);
        let (warnings, kept) = Default::default();
        Ok(Publication {
            folder: place,
            manifest,
            results,
            resolved,
            is_rerun: false,
            warnings,
            kept,
        })
    }

    fn folder(&self) -> PathBuf {
        self.staging.path().join("publication")
    }
}

fn write_json(path: &Path, value: &impl Serialize) -> anyhow::Result<()> {
    Staged::new(path, |file| Ok(serde_json::to_writer_pretty(file, value)?))?.synced()?.commit()
}
