//! The files that an entry file reaches by `mod`, `#[path]` or `include_str!`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::archive::past_limit;
use super::files::{Entry, ReadError, Reader};
use super::findings::Findings;
use super::names::{self, file_name, folder};
use crate::base::input::decode;
use crate::base::paths::within;
use crate::language::rust::references;

pub const SOURCE_BYTES: u64 = 8 << 20;
const SOURCE_FILES: usize = 500;

#[derive(Debug, Clone)]
pub struct Source {
    /// Where the student put it.
    pub found_at: String,
    pub text: String,
}

/// Follows `entry`, which belongs at `canonical`, and gives every file by the path it belongs at.
pub fn reach(
    entry: &Entry,
    canonical: &str,
    files: &[Entry],
    reader: &mut Reader,
    findings: &mut Findings,
) -> Result<BTreeMap<String, Source>, ReadError> {
    let mut reached: BTreeMap<String, Source> = BTreeMap::new();
    let mut waiting = vec![(canonical.to_owned(), entry)];
    let mut bytes = 0u64;
    while let Some((path, file)) = waiting.pop() {
        if let Some(first) = reached.get(&path) {
            if first.found_at != file.path && first.found_at.eq_ignore_ascii_case(&file.path) {
                let [a, b] = [&first.found_at, &file.path];
                findings.doubt(format!("two names differ only in letter case: {a} and {b}"));
            }
            continue;
        }
        bytes = bytes.saturating_add(file.size);
        if bytes > SOURCE_BYTES {
            return Err(past_limit(&file.path, "takes the source past", SOURCE_BYTES));
        } else if reached.len() == SOURCE_FILES {
            return Err(ReadError::Refused(format!(
                "the source has more than {SOURCE_FILES} files"
            )));
        }
        let text =
            decode(&reader.read(file).map_err(|error| ReadError::reading(&file.path, &error))?);
        if path.ends_with(".rs") {
            let mut next = modules(&text, file, &path, files);
            next.extend(included(&text, file, files));
            if path == canonical {
                next.extend(strays(&text, &next, files, findings));
            }
            for (relative, next) in next {
                let (found, wanted) = (file_name(&next.path), file_name(&relative));
                if found != wanted && !files.iter().any(|f| file_name(&f.path) == wanted) {
                    findings.repair(format!("{} should be named {wanted}", next.path));
                }
                waiting.extend(resolve(folder(&path), &relative).map(|path| (path, next)));
            }
        }
        reached.insert(path, Source { found_at: file.path.clone(), text });
    }
    Ok(reached)
}

/// Files below `file`'s folder whose paths are made of module names that it declares, each with its
/// path as the declarations spell it: Windows and macOS find a module in any letter case.
fn modules<'a>(
    text: &str,
    file: &Entry,
    path: &str,
    files: &'a [Entry],
) -> Vec<(String, &'a Entry)> {
    let mut declared = references::module_names(text);
    if declared.is_empty() {
        return Vec::new();
    }
    declared.extend([names::stem(path), "mod"]);
    let by_lowercase: BTreeMap<String, &str> =
        declared.iter().map(|n| (n.to_lowercase(), *n)).collect();
    let spelt =
        |part: &str| declared.get(part).or_else(|| by_lowercase.get(&part.to_lowercase())).copied();
    let module = |other: &'a Entry| {
        let relative = other.path.strip_prefix(folder(&file.path))?;
        let (parts, _) =
            relative.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("rs"))?;
        let parts: Vec<&str> = parts.split('/').map(spelt).collect::<Option<_>>()?;
        (parts != ["mod"] && other.path != file.path).then(|| (parts.join("/") + ".rs", other))
    };
    files.iter().filter_map(module).collect()
}

fn included<'a>(text: &str, file: &Entry, files: &'a [Entry]) -> Vec<(String, &'a Entry)> {
    let named: BTreeSet<String> = references::included_paths(text).take(SOURCE_FILES).collect();
    let mut found = Vec::new();
    for relative in named {
        let Some(path) = resolve(folder(&file.path), &relative) else { continue };
        let same = files.iter().filter(|other| other.path.eq_ignore_ascii_case(&path));
        found.extend(same.filter(can_be_source).map(|other| (relative.clone(), other)));
    }
    found
}

/// Modules of the entry file that are not beside it, where only one file could be meant.
fn strays<'a>(
    text: &str,
    beside: &[(String, &Entry)],
    files: &'a [Entry],
    findings: &mut Findings,
) -> Vec<(String, &'a Entry)> {
    let mut found = Vec::new();
    for module in references::plain_modules(text).take(SOURCE_FILES) {
        let (name, nested) = (format!("{module}.rs"), format!("{module}/mod.rs"));
        if beside.iter().any(|(path, _)| *path == name || *path == nested) {
            continue;
        }
        let named = files.iter().filter(|file| file_name(&file.path) == name).filter(can_be_source);
        if let [only] = named.collect::<Vec<_>>()[..] {
            findings.repair(format!("{} is not beside the file that declares it", only.path));
            found.push((name, only));
        }
    }
    found
}

fn can_be_source(file: &&Entry) -> bool {
    !names::is_tooling(&file.path) && !names::in_documentation(&file.path)
}

/// `relative` as seen from `folder`, unless it leaves the submission or is no name on Windows.
fn resolve(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') || relative.contains(|c: char| c == ':' || c.is_control()) {
        return None;
    }
    within(Path::new(folder).join(relative))
}
