//! A folder of work in progress, which the next run clears away if this one is killed.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::lock::Lock;

/// Its lock lies beside it, and is made first, so that it is never without one.
const LOCK: &str = ".lock";

/// Dropping it removes it, with whatever has not been moved out.
pub struct StagedFolder {
    path: PathBuf,
    _lock: Lock,
}

impl StagedFolder {
    /// A new folder in `parent` that only this user can enter, with a name that starts with `prefix`.
    pub fn new(parent: &Path, prefix: &str) -> io::Result<Self> {
        sweep(parent, prefix);
        let lock = Lock::fresh(parent, prefix, LOCK)?;
        let path = lock.path().with_extension("");
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(false).create(&path)?;
        Ok(Self { path, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for StagedFolder {
    fn drop(&mut self) {
        fs::remove_dir_all(&self.path).ok();
    }
}

/// Removes the staged files and folders in `parent` whose runs have gone.
pub fn sweep(parent: &Path, prefix: &str) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name().to_string_lossy().into_owned();
        let lock = name.starts_with(prefix).then(|| Lock::abandoned(&entry.path())).flatten();
        if let Some(lock) = lock.filter(|_| name.ends_with(LOCK)) {
            drop(StagedFolder { path: lock.path().with_extension(""), _lock: lock });
        }
    }
}
