//! The sources that were marked, kept beside the results under their hashes.

use std::path::{Path, PathBuf};

use anyhow::Context;

use super::{Answer, Student};
use crate::base::digest::hash;
use crate::base::{Sources, atomic};

pub struct SourceStore(PathBuf);

impl SourceStore {
    pub const FOLDER: &str = "sources";

    pub fn in_reports(out: &Path) -> Self {
        Self(out.join(Self::FOLDER))
    }

    /// The store that belongs to a `results.json`.
    pub fn beside(results: &Path) -> Self {
        Self(results.with_file_name(Self::FOLDER))
    }

    /// A name only ever holds one text, so this cannot harm the reports that are already there.
    pub fn keep(&self, files: &Sources) -> anyhow::Result<()> {
        for text in files.values() {
            let path = self.path(&hash(text));
            if !std::fs::read(&path).is_ok_and(|stored| stored == text.as_bytes()) {
                atomic::write(&path, text)?;
            }
        }
        Ok(())
    }

    /// The files of an answer, exactly as they were marked.
    pub fn load(&self, answer: &Answer) -> anyhow::Result<Sources> {
        let read = |(file, name): (&String, &String)| {
            let path = self.path(name);
            let text = std::fs::read_to_string(&path).ok().filter(|text| hash(text) == *name);
            let text = text.with_context(|| {
                format!("{} is missing or has been changed\n  fix: run `botmark grade` to write it again", path.display())
            })?;
            Ok((file.clone(), text))
        };
        answer.files.iter().map(read).collect()
    }

    /// All of a student's files together, which is how the cache knows their builds.
    pub fn load_all(&self, student: &Student) -> anyhow::Result<Sources> {
        let mut all = Sources::new();
        for answer in &student.exercises {
            all.extend(self.load(answer)?);
        }
        Ok(all)
    }

    fn path(&self, hash: &str) -> PathBuf {
        self.0.join(format!("{hash}.txt"))
    }
}
