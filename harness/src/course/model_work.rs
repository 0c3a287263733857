//! The course's `starter/` and `solution/` folders.

use std::path::Path;

use crate::base::input::{InputError, read_sources};
use crate::base::{Sources, templates};

/// The text of the files in `folder`. A course without it gets the maze template's.
pub fn load(root: &Path, folder: &str) -> Result<Sources, InputError> {
    let top = root.join(folder);
    if top.is_dir() {
        read_sources(&top, None)
    } else {
        Ok(templates::files(&format!("maze/{folder}")))
    }
}
