//! Copying a course and its submissions into a publication.

use std::fs;
use std::path::{Component, Path};

use anyhow::Context;
use toml::de::DeValue;
use walkdir::{DirEntry, WalkDir};

use crate::base::input::InputError;
use crate::course::Course;
use crate::results;

/// The course's folders that are no input, or are copied by themselves.
const LEFT_OUT: [&str; 4] = [super::FOLDER, "reports", "submissions", "worksheets"];

pub fn copy(course: &Course, submissions: &Path, to: &Path) -> anyhow::Result<()> {
    check_paths(course)?;
    let handed_in = submissions.canonicalize().ok();
    let is_input = |entry: &DirEntry| {
        let is_left_out =
            entry.depth() == 1 && LEFT_OUT.iter().any(|name| entry.file_name() == *name);
        let is_hidden = entry.file_name().to_string_lossy().starts_with('.');
        let is_output = entry.path().join(results::FILE).is_file();
        !(is_left_out
            || is_hidden
            || is_output
            || is_bulk(entry)
            || entry.path().canonicalize().ok() == handed_in)
    };
    copy_tree(&course.root, to, true, is_input)?;
    let into = to.join("submissions");
    match submissions.file_name().filter(|_| submissions.is_file()) {
        Some(name) => {
            fs::create_dir_all(&into)?;
            fs::copy(submissions, into.join(name)).with_context(|| cannot_copy(submissions))?;
            Ok(())
        }
        // A student's link could lead anywhere, so it stays a link, as intake saw it.
        None => copy_tree(submissions, &into, false, |entry| entry.depth() == 1 || !is_bulk(entry)),
    }
}

/// Large, and never read by botmark.
fn is_bulk(entry: &DirEntry) -> bool {
    entry.file_type().is_dir() && ["target", ".git"].iter().any(|name| entry.file_name() == *name)
}

fn copy_tree(
    from: &Path,
    to: &Path,
    follow_links: bool,
    is_wanted: impl Fn(&DirEntry) -> bool,
) -> anyhow::Result<()> {
    fs::create_dir_all(to)?;
    let walk = WalkDir::new(from).min_depth(1).follow_links(follow_links);
    for entry in walk.into_iter().filter_entry(is_wanted) {
        let entry = entry.with_context(|| cannot_copy(from))?;
        let (path, kind) = (entry.path(), entry.file_type());
        let copy = to.join(path.strip_prefix(from)?);
        let copied = if kind.is_dir() {
            fs::create_dir(copy)
        } else if kind.is_file() {
            fs::copy(path, copy).map(drop)
        } else {
            copy_link(path, &copy)
        };
        copied.with_context(|| cannot_copy(path))?;
    }
    Ok(())
}

/// Anything else, such as a pipe, has no content to keep.
#[cfg(unix)]
fn copy_link(link: &Path, copy: &Path) -> std::io::Result<()> {
    fs::read_link(link).map_or(Ok(()), |target| std::os::unix::fs::symlink(target, copy))
}

/// Making a link takes a privilege on Windows. `publish` notices if its loss moves a mark.
#[cfg(not(unix))]
fn copy_link(_: &Path, _: &Path) -> std::io::Result<()> {
    Ok(())
}

fn cannot_copy(path: &Path) -> String {
    format!("cannot archive {} (check its permissions, and the free space)", path.display())
}

/// Refuses an exercise that reads from outside the course, which the copy would not hold.
fn check_paths(course: &Course) -> Result<(), InputError> {
    let file = course.toml.table()?;
    let exercises =
        file.get_ref().values().filter_map(|value| value.get_ref().as_array()).flatten();
    for value in exercises
        .filter_map(|exercise| exercise.get_ref().as_table())
        .flat_map(|table| table.values())
    {
        let DeValue::String(text) = value.get_ref() else { continue };
        let path = Path::new(text.as_ref());
        let leaves =
            path.components().any(|part| !matches!(part, Component::Normal(_) | Component::CurDir));
        if leaves && course.root.join(path).exists() {
            return Err(course.toml.error(
                value.span(),
                format!("`{text}` is outside the course, so it cannot be archived"),
                "copy or link it into the course's folder, name it by a path from there, and grade again",
            ));
        }
    }
    Ok(())
}
