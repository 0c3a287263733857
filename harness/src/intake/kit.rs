//! The parts of a hand-in that came from us: a whole student kit, or a copy of the SDK.

use std::collections::BTreeSet;

use super::Layout;
use super::files::Entry;
use super::findings::Findings;
use super::names::{KIT_FOLDERS, file_name, folder};

const SDK_FOLDERS: [&str; 3] = ["sdk", "botmark-sdk", "botmark_sdk"];

/// Moves them from `files` to `ignored`, so that a starter is never taken for work. Gives each
/// kit's folder.
pub fn set_aside(
    files: &mut Vec<Entry>,
    ignored: &mut Vec<Entry>,
    layout: &Layout,
    findings: &mut Findings,
) -> BTreeSet<String> {
    let holding = |files: &[Entry], name: &str| -> BTreeSet<String> {
        let named = files.iter().filter(|file| file_name(&file.path) == name);
        named.map(|file| folder(&file.path).to_owned()).collect()
    };
    let (kits, crates) = (holding(files, "assignment.toml"), holding(ignored, "Cargo.toml"));
    let is_ours = |path: &str| {
        let top = path.split_once('/').map_or("", |(top, _)| top);
        KIT_FOLDERS.contains(&top) && !layout.covers(top)
    };
    let mut remove = |is_unwanted: &dyn Fn(&str) -> bool| {
        let before = files.len();
        ignored.extend(files.extract_if(.., |file| is_unwanted(&file.path)));
        files.len() < before
    };
    if remove(&|path| below(&kits, path).any(is_ours)) {
        findings.repair("the whole kit was handed in, of which only the work is used");
    }
    let is_sdk = |path: &String| SDK_FOLDERS.contains(&file_name(path.trim_end_matches('/')));
    let copies = crates.into_iter().filter(is_sdk).collect();
    if remove(&|path| below(&copies, path).next().is_some()) {
        findings.remark("a copy of the SDK was ignored");
    }
    kits
}

/// The rest of `path` below each of `folders` that it is in.
pub fn below<'a>(folders: &BTreeSet<String>, path: &'a str) -> impl Iterator<Item = &'a str> {
    let cuts = [0].into_iter().chain(path.match_indices('/').map(|(slash, _)| slash + 1));
    cuts.filter(move |&cut| folders.contains(&path[..cut])).map(move |cut| &path[cut..])
}
