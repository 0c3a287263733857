//! One writer at a time in a reports folder.

use std::fs::{self, File, TryLockError};
use std::path::Path;

use anyhow::{Context, bail};
use walkdir::WalkDir;

use crate::base::atomic::{STAGED, cannot_write};

/// Held until it is dropped, or the process ends in any way.
pub struct Lock(#[expect(dead_code, reason = "closing it releases the lock")] File);

impl Lock {
    /// Also shows that `out` can be written, before a whole class has run for nothing.
    pub fn take(out: &Path) -> anyhow::Result<Self> {
        let file = fs::create_dir_all(out)
            .and_then(|()| tempfile::tempfile_in(out))
            .and_then(|_| File::create(out.join(".lock")))
            .with_context(|| cannot_write(out))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => bail!(
                "another `botmark grade` is writing to {}\n  fix: wait for it to finish, or choose another `--out`",
                out.display()
            ),
            // Some network file systems have no locks. Each report is still replaced whole.
            Err(TryLockError::Error(_)) => {}
            Ok(()) => remove_half_written(out),
        }
        Ok(Self(file))
    }
}

/// What a killed run left.
fn remove_half_written(out: &Path) {
    let files = WalkDir::new(out).max_depth(2).into_iter().flatten();
    for file in files.filter(|file| file.file_name().to_string_lossy().starts_with(STAGED)) {
        fs::remove_file(file.path()).ok();
    }
}
