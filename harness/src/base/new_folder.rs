//! Filling a new or empty folder so that a killed run leaves nothing in the way of the next.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use walkdir::WalkDir;

use super::atomic::{self, STAGED, cannot_write, folder_of};
use super::lock::Lock;
use super::staged_folder::{StagedFolder, sweep};

const LOCK: &str = ".botmark-filling";
/// A folder that exists cannot be replaced at one stroke: someone's shell may be in it. While it is
/// filled it holds, under this name, a copy of all that is being put there.
const UNFINISHED: &str = ".botmark-unfinished";

pub struct NewFolder {
    path: PathBuf,
    /// Held if the folder exists.
    lock: Option<Lock>,
}

impl NewFolder {
    /// Takes back what a killed run had put in `path`, unless it has been edited since.
    pub fn claim(path: &Path) -> anyhow::Result<Self> {
        if !path.is_dir() {
            return Ok(Self { path: path.to_owned(), lock: None });
        }
        let Some(lock) = Lock::take(&path.join(LOCK)).with_context(|| cannot_write(path))? else {
            bail!("another botmark is writing to {}\n  fix: wait for it to finish", path.display());
        };
        sweep(path, STAGED);
        let unfinished = path.join(UNFINISHED);
        for copy in
            WalkDir::new(&unfinished).min_depth(1).contents_first(true).into_iter().flatten()
        {
            let placed = path.join(copy.path().strip_prefix(&unfinished)?);
            if copy.file_type().is_dir() {
                sweep(&placed, STAGED);
                fs::remove_dir(placed).ok();
            } else if fs::read(&placed).ok() == fs::read(copy.path()).ok() {
                fs::remove_file(placed).ok();
            }
        }
        fs::remove_dir_all(unfinished).ok();
        Ok(Self { path: path.to_owned(), lock: Some(lock) })
    }

    /// The names of what it holds.
    pub fn names(&self) -> Vec<String> {
        let entries = self.path.read_dir().into_iter().flatten().flatten();
        let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
        names.filter(|name| name != LOCK).collect()
    }

    /// `write` puts the contents in the folder that it is given.
    pub fn fill(self, write: impl FnOnce(&Path) -> anyhow::Result<()>) -> anyhow::Result<()> {
        let parent = if self.lock.is_some() { &self.path } else { folder_of(&self.path) };
        let staged = fs::create_dir_all(parent).and_then(|()| StagedFolder::new(parent, STAGED));
        let staged = staged.with_context(|| cannot_write(&self.path))?;
        let whole = staged.path().join("whole");
        write(&whole)?;
        let rename =
            |from: &Path, to: &Path| fs::rename(from, to).with_context(|| cannot_write(&self.path));
        if self.lock.is_none() {
            return rename(&whole, &self.path);
        }
        let unfinished = self.path.join(UNFINISHED);
        rename(&whole, &unfinished)?;
        for copy in WalkDir::new(&unfinished).min_depth(1) {
            let copy = copy?;
            let placed = self.path.join(copy.path().strip_prefix(&unfinished)?);
            match copy.file_type().is_dir() {
                true => fs::create_dir_all(&placed).with_context(|| cannot_write(&placed))?,
                false => atomic::write(&placed, fs::read(copy.path())?)?,
            }
        }
        rename(&unfinished, &whole)
    }
}
