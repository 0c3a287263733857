//! The reports' folder, changed only once everything new has been written.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use walkdir::WalkDir;

use crate::base::atomic;

/// Always the same name, so that what a killed run left is cleared by the next.
const STAGING: &str = ".botmark-pages";

pub struct Staging {
    out: PathBuf,
    staging: PathBuf,
}

impl Staging {
    /// The caller holds the folder's lock.
    pub fn open(out: &Path) -> anyhow::Result<Self> {
        let staging = out.join(STAGING);
        fs::remove_dir_all(&staging).ok();
        fs::create_dir_all(&staging)
            .with_context(|| format!("cannot write in {}", out.display()))?;
        Ok(Self { out: out.to_owned(), staging })
    }

    /// Stages a file, unless it is already in place as it should be.
    pub fn put(&self, name: &str, bytes: &[u8]) -> anyhow::Result<()> {
        if fs::read(self.placed(name)).is_ok_and(|old| old == bytes) {
            return Ok(());
        }
        atomic::write(&self.staged(name), bytes)
    }

    /// What `name` will hold after the commit.
    pub fn read(&self, name: &str) -> std::io::Result<Vec<u8>> {
        fs::read(self.staged(name)).or_else(|_| fs::read(self.placed(name)))
    }

    pub fn staged(&self, name: &str) -> PathBuf {
        self.staging.join(name)
    }

    pub fn placed(&self, name: &str) -> PathBuf {
        self.out.join(name)
    }

    /// Moves the deepest files first, so that no page is in place before those that it links to.
    pub fn commit(&self) -> anyhow::Result<()> {
        let mut entries = WalkDir::new(&self.staging).into_iter().collect::<Result<Vec<_>, _>>()?;
        entries.retain(|entry| entry.file_type().is_file());
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.depth()));
        for entry in entries {
            let place = self.out.join(entry.path().strip_prefix(&self.staging)?);
            fs::create_dir_all(place.parent().unwrap_or(&self.out))
                .and_then(|()| fs::rename(entry.path(), &place))
                .with_context(|| format!("cannot write {}", place.display()))?;
        }
        Ok(())
    }

    /// Removes the files of `folder` that are no longer wanted and are provably ours. Both tests
    /// are given the name without its extension.
    pub fn sweep(
        &self,
        folder: &str,
        is_wanted: impl Fn(&str) -> bool,
        is_ours: impl Fn(&str, &[u8]) -> bool,
    ) -> anyhow::Result<()> {
        for entry in fs::read_dir(self.placed(folder)).into_iter().flatten().flatten() {
            let path = entry.path();
            let Some(stem) = path.file_stem().and_then(|stem| stem.to_str()) else { continue };
            let is_file = entry.file_type().is_ok_and(|kind| kind.is_file());
            if is_file
                && !is_wanted(stem)
                && fs::read(&path).is_ok_and(|bytes| is_ours(stem, &bytes))
            {
                fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?;
            }
        }
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.staging).ok();
    }
}
