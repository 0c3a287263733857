//! What a course takes from botmark where it has nothing of its own.

use std::path::Path;

use crate::base::defaults::Defaults;
use crate::base::input::{InputError, read_sources};
use crate::base::{Sources, templates};
use crate::language::rust::build::built_in_sdk;
use crate::results::BuiltIns;

/// This botmark's, for a course of that format; or those that were `frozen` for it.
pub fn choose(format: u32, frozen: Option<BuiltIns>) -> BuiltIns {
    let defaults = Defaults::of_format(format);
    let solution = templates::files("maze/solution");
    let Some(frozen) = frozen else {
        return BuiltIns {
            assignment_format: format,
            defaults,
            starter: templates::files("maze/starter"),
            solution,
            sdk: built_in_sdk(),
            examples: Vec::new(),
            passed_over: [].into(),
            measured: [].into(),
        };
    };
    // A course that has moved to another format asks for that format's defaults.
    let is_same_format = frozen.assignment_format == format;
    let defaults = if is_same_format { defaults.overlaid(&frozen.defaults) } else { defaults };
    // 0.1.0 froze none, and no mark rests on it.
    let solution = if frozen.solution.is_empty() { solution } else { frozen.solution };
    BuiltIns { assignment_format: format, defaults, solution, ..frozen }
}

/// The text of the files in `folder`, if there is one.
pub fn folder_or(folder: &Path, built_in: &Sources) -> Result<Sources, InputError> {
    if folder.is_dir() { read_sources(folder, None) } else { Ok(built_in.clone()) }
}
