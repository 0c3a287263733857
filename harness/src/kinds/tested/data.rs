//! The files that tests find in their folder: those that the course lists, or that code names.

use std::collections::BTreeSet;
use std::path::Path;

use super::Settings;
use super::folders::Folders;
use super::suite::Suite;
use crate::base::blob::{Blob, Blobs};
use crate::base::input::{InputError, read_files};
use crate::base::paths::within;
use crate::exercise::Setup;
use crate::language::lexer::{Class, lex};

const MOST_BYTES: usize = 64 << 20;

/// The released files, and the hidden ones. `library` is the text of the solution's own code.
pub fn gather<'a>(
    setup: &Setup,
    settings: &Settings,
    home: &Path,
    folders: &Folders,
    suites: &'a [Suite],
    library: impl Iterator<Item = &'a String>,
) -> Result<(Blobs, Blobs), InputError> {
    let mut all = if home.is_dir() { read_files(home, None)? } else { Blobs::new() };
    if !folders.is_in_solution {
        for folder in [&settings.tests, &settings.hidden] {
            all.extend(below(setup.root, folder)?);
        }
    }
    all.retain(|path, _| {
        !path.ends_with(".rs") && !path.ends_with("Cargo.toml") && path != "Cargo.lock"
    });
    let listed = |key: &str, paths: &[String]| {
        let mut files = Blobs::new();
        for path in paths {
            let top = [home, setup.root].into_iter().find(|top| top.join(path).exists());
            let fix = "name a file or folder, from the crate's folder or else the course's";
            let top = top.ok_or_else(|| setup.error(key, format!("there is no `{path}`"), fix))?;
            files.extend(below(top, path)?);
        }
        Ok::<_, InputError>(files)
    };
    let (mut released, mut hidden) =
        (listed("data", &settings.data)?, listed("hidden_data", &settings.hidden_data)?);

    let texts = |is_hidden| {
        suites.iter().filter(move |it| it.is_hidden == is_hidden).flat_map(|it| it.sources.values())
    };
    let (open, secret, own) = (names(texts(false)), names(texts(true)), names(library));
    let is_covered = |names: &BTreeSet<String>, path: &str| {
        names.contains(path) || path.match_indices('/').any(|(at, _)| names.contains(&path[..at]))
    };
    let in_hidden_folder = |path: &str| path.starts_with(&format!("{}/", settings.hidden));
    hidden.extend(released.extract_if(.., |path, _| in_hidden_folder(path)));
    for (path, bytes) in all {
        // What only a hidden test names outright is hidden, even in a folder that others name.
        let is_secret =
            in_hidden_folder(&path) || (secret.contains(&path) && !open.contains(&path));
        if !is_secret && (is_covered(&open, &path) || is_covered(&own, &path)) {
            released.insert(path, bytes);
        } else if !released.contains_key(&path)
            && [&secret, &open, &own].iter().any(|it| is_covered(it, &path))
        {
            hidden.insert(path, bytes);
        }
    }
    released.retain(|path, _| !hidden.contains_key(path));
    if released.values().chain(hidden.values()).map(|it| it.0.len()).sum::<usize>() > MOST_BYTES {
        let cause = format!("the tests' data files come to more than {} MiB", MOST_BYTES >> 20);
        return Err(setup.error("data", cause, "have the tests generate the large ones"));
    }
    Ok((released, hidden))
}

/// The file at `path`, or those below it, by their paths from `top`.
fn below(top: &Path, path: &str) -> Result<Blobs, InputError> {
    let whole = top.join(path);
    if whole.is_file() {
        let bytes =
            std::fs::read(&whole).map_err(|error| InputError::unreadable(&whole, &error))?;
        return Ok([(path.to_owned(), Blob::new(bytes))].into());
    }
    let files = if whole.is_dir() { read_files(&whole, None)? } else { Blobs::new() };
    Ok(files.into_iter().map(|(inside, bytes)| (format!("{path}/{inside}"), bytes)).collect())
}

/// Each string in `texts`, as a path. Of `"cases/{name}.txt"` the folder is taken.
fn names<'a>(texts: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    let strings = texts.flat_map(|text| lex(text)).filter(|lexeme| lexeme.class == Class::Text);
    let path = |string: &str| {
        let inside = string.split('"').nth(1)?.trim_start_matches("{}").trim_start_matches('/');
        let fixed = inside
            .split_once('{')
            .map_or(Some(inside), |(start, _)| Some(start.rsplit_once('/')?.0));
        within(fixed?)
    };
    strings.filter_map(|lexeme| path(lexeme.text)).collect()
}
