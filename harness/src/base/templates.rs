//! The files under `templates/`, which are built into the binary.

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};

static TEMPLATES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// The text of every file below `folder`, by its path there.
pub fn files(folder: &str) -> BTreeMap<String, String> {
    let mut files = BTreeMap::new();
    let mut pending: Vec<&Dir> = TEMPLATES.get_dir(folder).into_iter().collect();
    while let Some(dir) = pending.pop() {
        pending.extend(dir.dirs());
        for file in dir.files() {
            let path = file.path().strip_prefix(folder).unwrap_or(file.path());
            files.insert(
                path.to_string_lossy().replace('\\', "/"),
                crate::base::input::decode(file.contents()),
            );
        }
    }
    files
}
