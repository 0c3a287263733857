//! Keeping the cache within its bound.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use walkdir::WalkDir;

use super::ENTRIES;

const DEFAULT_MIB: u64 = 8192;

/// The cache's size limit in bytes, from `BOTMARK_CACHE_MIB`.
pub fn bound() -> u64 {
    let set =
        std::env::var("BOTMARK_CACHE_MIB").ok().and_then(|text| text.trim().parse::<u64>().ok());
    set.unwrap_or(DEFAULT_MIB).saturating_mul(1 << 20)
}

pub struct Entry {
    last_used: SystemTime,
    pub bytes: u64,
    path: PathBuf,
}

pub fn entries(folder: &Path) -> Vec<Entry> {
    let describe = |file: walkdir::DirEntry| {
        let about = file.metadata().ok().filter(|about| about.is_file())?;
        Some(Entry {
            last_used: about.modified().ok()?,
            bytes: about.len(),
            path: file.into_path(),
        })
    };
    WalkDir::new(folder.join(ENTRIES)).into_iter().flatten().filter_map(describe).collect()
}

/// Drops the least recently used entries until the rest fit in `bound` bytes.
pub fn prune(folder: &Path, bound: u64) {
    let mut entries = entries(folder);
    entries.sort_by_key(|entry| std::cmp::Reverse(entry.last_used));
    let mut kept = 0;
    for entry in entries {
        kept += entry.bytes;
        if kept > bound {
            // Another run may be pruning too.
            fs::remove_file(entry.path).ok();
        }
    }
}

/// Removes the entries and nothing else, in case `BOTMARK_CACHE` names a folder with other files.
/// Their private folder stays, since a run may be adding to it.
pub fn clear(folder: &Path) -> io::Result<()> {
    entries(folder).into_iter().try_for_each(|entry| match fs::remove_file(entry.path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        removed => removed,
    })
}
