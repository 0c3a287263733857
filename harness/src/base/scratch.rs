//! Temporary folders. They all lie in one that is private to this run, so that a later run can
//! clear away what a killed one left.

use std::io;
use std::sync::{Mutex, PoisonError};

use tempfile::TempDir;

use super::staged_folder::StagedFolder;

const PREFIX: &str = "botmark-run-";

static RUN: Mutex<Option<StagedFolder>> = Mutex::new(None);

pub fn folder(purpose: &str) -> io::Result<TempDir> {
    let mut run = RUN.lock().unwrap_or_else(PoisonError::into_inner);
    let root = match &mut *run {
        Some(root) => root,
        none => none.insert(StagedFolder::new(&std::env::temp_dir(), PREFIX)?),
    };
    tempfile::Builder::new().prefix(purpose).tempdir_in(root.path())
}

/// Removes this run's folder. Statics are not dropped at exit.
pub fn clear() {
    RUN.lock().unwrap_or_else(PoisonError::into_inner).take();
}
