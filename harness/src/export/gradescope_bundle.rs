//! The zip that Gradescope builds an autograder from: two scripts, botmark and the course.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;

use crate::base::{atomic, templates};
use crate::course::{self, Course};
use crate::language::rust::build::Toolchain;
use crate::pipeline::markable;

/// What a course reads without naming it in `assignment.toml`.
const UNNAMED: [&str; 7] =
    [course::FILE, "roster.csv", "extensions.csv", "slip_days.csv", "graphs", "starter", "tests"];
const NEVER: [&str; 3] = ["submissions", "reports", "solution"];

pub fn write(course: &Course, binary: &Path, out: &Path) -> anyhow::Result<()> {
    markable(course)?;
    let program = fs::read(binary).with_context(|| format!("cannot read {}", binary.display()))?;
    ensure!(
        program.starts_with(b"\x7fELF") && program.get(18..20) == Some(&[0x3e, 0]),
        "{} does not run on Gradescope's x86-64 Linux\n  fix: pass `--binary` a botmark built for it",
        binary.display()
    );
    let files = course_files(course)?;
    check_whole(course, &files)?;
    let toolchain = Toolchain::find(&course.root)?;

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, bytes: &[u8], mode: u32| -> anyhow::Result<()> {
        zip.start_file(path, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(bytes)?)
    };
    for (name, script) in templates::files("gradescope") {
        add(&name, script.replace("{rust}", toolchain.detail("release")).as_bytes(), 0o755)?;
    }
    add("botmark", &program, 0o755)?;
    for (path, bytes) in &files {
        add(&format!("course/{path}"), bytes, 0o644)?;
    }
    atomic::write(out, zip.finish()?.into_inner())
}

fn course_files(course: &Course) -> anyhow::Result<BTreeMap<String, Vec<u8>>> {
    let settings: toml::Table = course.toml.parse()?;
    let exercises = settings.iter().filter(|(key, _)| key.eq_ignore_ascii_case("exercise"));
    let named: Vec<&str> = exercises.flat_map(|(_, exercises)| strings(exercises)).collect();
    let is_input = |name: &str| {
        let starts_with_name =
            |path: &&str| path.trim_start_matches("./").split('/').next() == Some(name);
        UNNAMED.contains(&&*name.to_lowercase())
            || (named.iter().any(starts_with_name) && !NEVER.contains(&name))
    };
    let walk = WalkDir::new(&course.root).min_depth(1).follow_links(true).into_iter();
    let mut files = BTreeMap::new();
    for entry in walk.filter_entry(|entry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && name != "target" && (entry.depth() > 1 || is_input(&name))
    }) {
        let entry = entry?;
        if entry.file_type().is_file() {
            let path =
                entry.path().strip_prefix(&course.root)?.to_string_lossy().replace('\\', "/");
            let bytes = fs::read(entry.path()).with_context(|| format!("cannot read {path}"))?;
            files.insert(path, bytes);
        }
    }
    Ok(files)
}

fn strings(value: &toml::Value) -> Vec<&str> {
    match value {
        toml::Value::Array(items) => items.iter().flat_map(strings).collect(),
        toml::Value::Table(table) => table.values().flat_map(strings).collect(),
        other => other.as_str().into_iter().collect(),
    }
}

/// A maze left behind would change marks in silence, so the copy is loaded and compared.
fn check_whole(course: &Course, files: &BTreeMap<String, Vec<u8>>) -> anyhow::Result<()> {
    let copy = tempfile::tempdir()?;
    let root = copy.path().join("course");
    files.iter().try_for_each(|(path, bytes)| atomic::write(&root.join(path), bytes))?;
    let inputs = |course: &Course| -> Vec<String> {
        course.exercises.iter().map(|exercise| exercise.kind.fingerprint().to_owned()).collect()
    };
    ensure!(
        Course::load_with(&root, None, Some(course.built_ins.clone()))
            .is_ok_and(|copy| inputs(&copy) == inputs(course)),
        "the course reads files that cannot be packed\n  fix: move its inputs into its own folder, \
         outside {}, and name them by relative paths",
        NEVER.map(|folder| format!("{folder}/")).join(", ")
    );
    Ok(())
}
