//! The course's own crates as Cargo sees them: in a kit, and in the instructor's workspace.

use std::path::Path;

use anyhow::ensure;
use serde_json::json;

use super::{render, workspace};
use crate::base::{Sources, atomic};
use crate::course::Course;
use crate::language::rust::Library;
use crate::language::rust::cargo::LOCAL;

/// Hidden, so that no archive or kit takes it for an input.
const HOME: &str = ".botmark/workspace";
const MANIFEST: &str = "Cargo.toml";

/// A library's folder and its manifest. `top` leads from that folder to the course's.
pub(super) fn manifest(
    course: &Course,
    exercise: &str,
    library: &Library,
    top: &str,
) -> anyhow::Result<(String, String)> {
    let Library { name, root, uses, tests_use } = library;
    let root = format!("{top}/{root}");
    let fields = json!({
        "exercise": exercise,
        "name": name,
        "root": root,
        "uses": uses,
        "tests_use": tests_use,
        "dependencies": workspace::tables(&course.allowed, "../../"),
    });
    Ok((format!("crates/{exercise}-{name}"), render("library/Cargo.toml.in", &fields)?))
}

/// Writes the instructor's workspace, if the course has crates of its own, and gives their names.
pub fn write_workspace(course: &Course) -> anyhow::Result<Vec<String>> {
    let (mut files, mut names) = (Sources::new(), Vec::new());
    for exercise in &course.exercises {
        let mut crates = exercise.kind.own_crates(&exercise.file);
        crates.retain(|library| course.root.join(&library.root).is_file());
        let present = Vec::from_iter(crates.iter().map(|library| library.name.clone()));
        for mut library in crates {
            library.tests_use.retain(|name| present.contains(name));
            let (folder, text) = manifest(course, &exercise.name, &library, "../../../..")?;
            files.insert(format!("{folder}/{MANIFEST}"), text);
            names.push(format!("{}-{}", exercise.name, library.name));
        }
    }
    if names.is_empty() {
        return Ok(names);
    }
    let root = render("library/workspace.toml.in", &json!({ "home": HOME }))?;
    let path = course.root.join(MANIFEST);
    let is_ours = |text: String| text.lines().next() == root.lines().next();
    ensure!(
        !path.exists() || std::fs::read_to_string(&path).is_ok_and(is_ours),
        "{} is not botmark's\n  fix: move it away; nothing was written",
        path.display()
    );
    let fields = json!({ "version": env!("CARGO_PKG_VERSION"), "is_stable": false });
    files.insert(format!("sdk/{MANIFEST}"), render("sdk/Cargo.toml.in", &fields)?);
    files.extend(workspace::sdk_sources(course));
    let home = course.root.join(Path::new(HOME));
    // The crate of a bot that has gone would stop Cargo.
    if home.exists() {
        std::fs::remove_dir_all(&home)?;
    }
    files.iter().try_for_each(|(path, text)| atomic::write(&home.join(path), text))?;
    course
        .allowed
        .local_files(LOCAL)
        .try_for_each(|(path, it)| atomic::write(&home.join(path), it))?;
    atomic::write(&path, root)?;
    Ok(names)
}
