//! The sources that were marked, kept beside the results under their hashes.

use std::path::{Path, PathBuf};

use crate::atomic;
use crate::build::Sources;
use crate::digest::hash;

pub struct SourceStore(PathBuf);

impl SourceStore {
    pub fn in_reports(out: &Path) -> Self {
        Self(out.join("sources"))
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

    fn path(&self, hash: &str) -> PathBuf {
        self.0.join(format!("{hash}.txt"))
    }
}
