//! The course's `starter/` and `solution/` folders.

use std::path::Path;

use walkdir::WalkDir;

use crate::build::Sources;
use crate::input::{InputError, read_text};
use crate::templates;

const FILE_LIMIT: u64 = 1 << 20;

/// The text of the files in `folder`. A course without it gets the maze template's.
pub fn load(root: &Path, folder: &str) -> Result<Sources, InputError> {
    let top = root.join(folder);
    if !top.is_dir() {
        return Ok(templates::files(&format!("maze/{folder}")));
    }
    let is_wanted = |name: &str| !name.starts_with('.') && name != "target";
    let mut sources = Sources::new();
    // Links are followed, as they are when the course is archived or packed.
    let walk = WalkDir::new(&top).min_depth(1).follow_links(true).into_iter();
    for entry in walk.filter_entry(|entry| is_wanted(&entry.file_name().to_string_lossy())) {
        let entry = entry.map_err(|error| InputError::unreadable(&top, &error))?;
        if entry.file_type().is_file() {
            let path = entry.path().strip_prefix(&top).unwrap_or(entry.path());
            sources.insert(
                path.to_string_lossy().replace('\\', "/"),
                read_text(entry.path(), FILE_LIMIT)?,
            );
        }
    }
    Ok(sources)
}
