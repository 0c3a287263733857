//! The parts of a hand-in that came from us: a whole student kit, or a copy of the SDK.

use std::collections::BTreeSet;

use super::Layout;
use super::files::Entry;
use super::findings::Findings;
use super::names::{KIT_FOLDERS, file_name, folder};

const SDK_FOLDERS: [&str; 3] = ["sdk", "botmark-sdk", "botmark_sdk"];

/// Drops them from `files`, so that a starter is never taken for work. Gives each kit's folder.
pub fn set_aside(files: &mut Vec<Entry>, layout: &Layout, findings: &mut Findings) -> Vec<String> {
    let holding = |name: &str| -> Vec<String> {
        let named = files.iter().filter(|file| file_name(&file.path) == name);
        named.map(|file| folder(&file.path).to_owned()).collect()
    };
    let (kits, crates) = (holding("assignment.toml"), holding("Cargo.toml"));
    let ours = KIT_FOLDERS.iter().filter(|part| !layout.covers(part));
    let parts = ours.flat_map(|part| kits.iter().map(move |kit| format!("{kit}{part}/")));
    if remove_folders(files, parts.collect()) {
        findings.repair("the whole kit was handed in, of which only the work is used");
    }
    let is_sdk = |path: &String| SDK_FOLDERS.contains(&file_name(path.trim_end_matches('/')));
    if remove_folders(files, crates.into_iter().filter(is_sdk).collect()) {
        findings.remark("a copy of the SDK was ignored");
    }
    kits
}

/// Whether there was anything in them.
fn remove_folders(files: &mut Vec<Entry>, folders: BTreeSet<String>) -> bool {
    let before = files.len();
    files.retain(|Entry { path, .. }| {
        !path.match_indices('/').any(|(slash, _)| folders.contains(&path[..=slash]))
    });
    files.len() < before
}
