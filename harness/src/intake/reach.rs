//! The files that an entry file reaches by `mod`, `#[path]`, `include_str!` or `#include`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::archive::past_limit;
use super::files::{Content, Entry, ReadError, Reader};
use super::findings::Findings;
use super::names::{self, file_name, folder};
use crate::base::digest::hash;
use crate::base::input::decode_code;
use crate::base::paths::within;
use crate::language::c;
use crate::language::rust::references;

pub const SOURCE_BYTES: u64 = 8 << 20;
pub const LARGEST_DOCUMENT: u64 = 64 << 20;
const SOURCE_FILES: usize = 500;

#[derive(Debug, Clone)]
pub struct Source {
    /// Where the student put it.
    pub found_at: String,
    pub text: String,
}

/// A hand-in's files, indexed so that no reference costs a search of them all.
#[derive(Default)]
pub struct Reachable<'a> {
    by_lowercase_path: BTreeMap<String, Vec<&'a Entry>>,
    /// Without those that are ignored, which are never guessed at.
    by_name: BTreeMap<&'a str, Vec<&'a Entry>>,
}

impl<'a> Reachable<'a> {
    pub fn new(files: &'a [Entry], ignored: &'a [Entry]) -> Self {
        let mut index = Self::default();
        let is_readable = |file: &&Entry| {
            matches!(file.content, Content::File(_) | Content::Zipped { .. })
                && file.size <= SOURCE_BYTES
        };
        // A reference may be in a comment, so what is not for marking must not cause a refusal.
        let work = files.iter().filter(|it| !names::in_documentation(&it.path) || is_readable(it));
        for file in work.chain(ignored.iter().filter(is_readable)) {
            index.by_lowercase_path.entry(file.path.to_lowercase()).or_default().push(file);
        }
        for file in files {
            index.by_name.entry(file_name(&file.path)).or_default().push(file);
        }
        index
    }

    /// In any letter case.
    fn starting_with(&self, start: String) -> impl Iterator<Item = &'a Entry> {
        let start = start.to_lowercase();
        let onwards = self.by_lowercase_path.range(start.clone()..);
        onwards
            .take_while(move |(path, _)| path.starts_with(&start))
            .flat_map(|(_, it)| it)
            .copied()
    }
}

/// Follows `entry`, which belongs at `canonical`, and gives every file by the path it belongs at.
pub fn reach(
    entry: &Entry,
    canonical: &str,
    files: &Reachable,
    reader: &mut Reader,
    findings: &mut Findings,
) -> Result<BTreeMap<String, Source>, ReadError> {
    if names::is_binary_document(canonical) {
        return Ok([(canonical.to_owned(), hashed(entry, reader)?)].into());
    }
    let mut reached: BTreeMap<String, Source> = BTreeMap::new();
    let mut waiting = vec![(canonical.to_owned(), entry)];
    let mut named = BTreeSet::from([canonical.to_owned()]);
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
        }
        let text = decode_code(
            &reader.read(file).map_err(|error| ReadError::reading(&file.path, &error))?,
        );
        let is_c = c::Dialect::of(canonical).is_some();
        if is_c || path.ends_with(".rs") {
            let mut next = Vec::new();
            if is_c {
                next.extend(included(c::references::named(&text, canonical), file, files));
            } else {
                next.extend(modules(&text, file, &path, files));
                next.extend(included(references::included_paths(&text), file, files));
            }
            if path == canonical && !is_c {
                next.extend(strays(&text, &next, files, findings));
            }
            for (relative, next) in next {
                let (found, wanted) = (file_name(&next.path), file_name(&relative));
                if found != wanted && !files.by_name.contains_key(wanted) {
                    findings.repair(format!("{} should be named {wanted}", next.path));
                }
                let Some(path) = resolve(folder(&path), &relative) else { continue };
                named.insert(path.clone());
                if named.len() > SOURCE_FILES {
                    let reason = format!("the source has more than {SOURCE_FILES} files");
                    return Err(ReadError::Refused(reason));
                }
                waiting.push((path, next));
            }
        }
        reached.insert(path, Source { found_at: file.path.clone(), text });
    }
    Ok(reached)
}

/// Stands for a document that is not text, and changes when it does.
fn hashed(file: &Entry, reader: &mut Reader) -> Result<Source, ReadError> {
    if file.size > LARGEST_DOCUMENT {
        return Err(past_limit(&file.path, "is larger than", LARGEST_DOCUMENT));
    }
    let bytes = reader.read(file).map_err(|error| ReadError::reading(&file.path, &error))?;
    let text = if bytes.is_empty() { String::new() } else { hash(&bytes) };
    Ok(Source { found_at: file.path.clone(), text })
}

/// Files below `file`'s folder whose paths are made of module names that it declares, each with its
/// path as the declarations spell it: Windows and macOS find a module in any letter case.
fn modules<'a>(
    text: &str,
    file: &Entry,
    path: &str,
    files: &Reachable<'a>,
) -> Vec<(String, &'a Entry)> {
    let mut declared = references::module_names(text);
    if declared.is_empty() {
        return Vec::new();
    }
    declared.extend([names::stem(path), "mod"]);
    let beside = folder(&file.path);
    let by_lowercase: BTreeMap<String, &str> =
        declared.iter().map(|n| (n.to_lowercase(), *n)).collect();
    let spelt =
        |part: &str| declared.get(part).or_else(|| by_lowercase.get(&part.to_lowercase())).copied();
    let module = |other: &'a Entry| {
        let relative = other.path.strip_prefix(beside)?;
        let (parts, _) =
            relative.rsplit_once('.').filter(|(_, end)| end.eq_ignore_ascii_case("rs"))?;
        let parts: Vec<&str> = parts.split('/').map(spelt).collect::<Option<_>>()?;
        (parts != ["mod"] && other.path != file.path).then(|| (parts.join("/") + ".rs", other))
    };
    let starts =
        by_lowercase.keys().flat_map(|name| ['.', '/'].map(|next| format!("{beside}{name}{next}")));
    let near = starts.flat_map(|start| files.starting_with(start));
    // More than this are past the limit, or differ only in letter case.
    let mut found = Vec::from_iter(near.filter_map(module).take(2 * SOURCE_FILES));
    found.sort_by_key(|(_, other)| &other.path);
    found
}

fn included<'a>(
    paths: impl Iterator<Item = String>,
    file: &Entry,
    files: &Reachable<'a>,
) -> Vec<(String, &'a Entry)> {
    let named: BTreeSet<String> = paths.take(SOURCE_FILES).collect();
    let mut found = Vec::new();
    for relative in named {
        let Some(path) = resolve(folder(&file.path), &relative) else { continue };
        let same = files.by_lowercase_path.get(&path.to_lowercase()).into_iter().flatten();
        // Two are enough to show a clash of letter case.
        found.extend(same.take(2).map(|other| (relative.clone(), *other)));
    }
    found
}

/// Modules of the entry file that are not beside it, where only one file could be meant.
fn strays<'a>(
    text: &str,
    beside: &[(String, &Entry)],
    files: &Reachable<'a>,
    findings: &mut Findings,
) -> Vec<(String, &'a Entry)> {
    let mut found = Vec::new();
    for module in references::plain_modules(text).take(SOURCE_FILES) {
        let (name, nested) = (format!("{module}.rs"), format!("{module}/mod.rs"));
        if beside.iter().any(|(path, _)| *path == name || *path == nested) {
            continue;
        }
        let named = files.by_name.get(&*name).into_iter().flatten().copied();
        let named = named.filter(|file| !names::in_documentation(&file.path));
        if let [only] = named.take(2).collect::<Vec<_>>()[..] {
            findings.repair(format!("{} is not beside the file that declares it", only.path));
            found.push((name, only));
        }
    }
    found
}

/// `relative` as seen from `folder`, unless it leaves the submission or is no name on Windows.
fn resolve(folder: &str, relative: &str) -> Option<String> {
    if relative.starts_with('/') || relative.contains(|c: char| c == ':' || c.is_control()) {
        return None;
    }
    within(Path::new(folder).join(relative))
}
