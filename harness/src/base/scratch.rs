//! Temporary folders. They all lie in one that is private to this run and locked while it lasts,
//! so that a later run can clear away what a killed one left.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use tempfile::TempDir;

const PREFIX: &str = "botmark-run-";
const LOCK: &str = "lock";

static RUN: Mutex<Option<(File, TempDir)>> = Mutex::new(None);

pub fn folder(purpose: &str) -> io::Result<TempDir> {
    let mut run = RUN.lock().unwrap_or_else(PoisonError::into_inner);
    let (_, root) = match &mut *run {
        Some(run) => run,
        none => none.insert(claim()?),
    };
    tempfile::Builder::new().prefix(purpose).tempdir_in(root)
}

/// Removes this run's folder. Statics are not dropped at exit.
pub fn clear() {
    RUN.lock().unwrap_or_else(PoisonError::into_inner).take();
}

fn claim() -> io::Result<(File, TempDir)> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let root = builder.prefix(PREFIX).tempdir()?;
    // The lock gets its name only once it is held, or a sweep could take us for dead.
    let unnamed = root.path().join("claim");
    let lock = File::create(&unnamed)?;
    if lock.try_lock().is_ok() {
        fs::rename(unnamed, root.path().join(LOCK))?;
    }
    root.path().parent().inspect(|temp| sweep(temp, root.path()));
    Ok((lock, root))
}

fn sweep(temp: &Path, own: &Path) {
    for entry in fs::read_dir(temp).into_iter().flatten().flatten() {
        let is_run = entry.file_name().to_string_lossy().starts_with(PREFIX) && entry.path() != own;
        let lock = entry.path().join(LOCK);
        // Opening anything but a regular file could block.
        let is_dead =
            || lock.is_file() && File::open(&lock).is_ok_and(|lock| lock.try_lock().is_ok());
        if is_run && is_dead() {
            // Another user's is not ours to remove, and that is no error.
            fs::remove_dir_all(entry.path()).ok();
        }
    }
}
