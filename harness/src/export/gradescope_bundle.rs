//! The zip that Gradescope builds an autograder from: two scripts, botmark and the course.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::Path;

use anyhow::{Context, ensure};
use zip::write::SimpleFileOptions;

use crate::base::cache::Cache;
use crate::base::input::InputError;
use crate::base::paths::within;
use crate::base::{atomic, scratch, templates};
use crate::course::{self, Course};
use crate::language::rust::build::Toolchain;
use crate::pipeline::markable;
use crate::results::Audience;

const NEVER: [&str; 3] = ["submissions", "reports", "solution"];
/// The keys of `[intake]` that name people or places, and mean nothing on Gradescope.
const PRIVATE_KEYS: [&str; 3] = ["use_backup", "forwarders", "drop_folder"];

type Files = BTreeMap<String, Vec<u8>>;

/// `share` is how many of the assignment's points are the autograder's, if not all.
pub fn write(course: &Course, binary: &Path, share: Option<f64>, out: &Path) -> anyhow::Result<()> {
    markable(course)?;
    let program = fs::read(binary).with_context(|| format!("cannot read {}", binary.display()))?;
    ensure!(
        program.starts_with(b"\x7fELF") && program.get(18..20) == Some(&[0x3e, 0]),
        "{} does not run on Gradescope's x86-64 Linux\n  fix: pass `--binary` a botmark built for it",
        binary.display()
    );
    let mut files = course_files(course)?;
    check_whole(course, &files)?;
    // What these are derived from stays behind.
    let measured = course.measured(&course.runner(course.seed, Cache::open()))?;
    files.insert(course::FILE.to_owned(), settings(course, &measured)?.into_bytes());
    let toolchain = Toolchain::find(&course.root)?;

    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |path: &str, bytes: &[u8], mode: u32| -> anyhow::Result<()> {
        zip.start_file(path, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(bytes)?)
    };
    let share = share.map(|points| format!(" --out-of {points}")).unwrap_or_default();
    for (name, script) in templates::files("gradescope") {
        let script = script.replace("{rust}", toolchain.detail("release"));
        let script = script.replace("{targets}", &course.targets().join(","));
        add(&name, script.replace("{share}", &share).as_bytes(), 0o755)?;
    }
    add("botmark", &program, 0o755)?;
    for (path, bytes) in &files {
        add(&format!("course/{path}"), bytes, 0o644)?;
    }
    Ok(atomic::save(out, zip.finish()?.into_inner())?)
}

/// Only what a run depends on: the bundle goes to a third party, and anyone on the course's staff
/// there can download it.
fn course_files(course: &Course) -> anyhow::Result<Files> {
    let mut files = course.roster.bare_tables(&course.policy)?;
    files.insert(course::FILE.to_owned(), settings(course, &BTreeMap::new())?.into_bytes());
    if course.root.join("starter").is_dir() {
        let starter = course.starter.iter();
        files.extend(starter.map(|(path, text)| (format!("starter/{path}"), text.clone().into())));
    }
    for path in course.exercises.iter().flat_map(|exercise| exercise.kind.inputs()) {
        let is_packable =
            |inside: &String| !NEVER.contains(&inside.split('/').next().unwrap_or(""));
        if let Some(inside) = within(&path).filter(is_packable) {
            let whole = course.root.join(path);
            files.insert(inside, fs::read(&whole).map_err(|e| InputError::unreadable(&whole, &e))?);
        }
    }
    let derived =
        course.derived(&course.runner(course.seed, Cache::open()), Audience::Instructor)?;
    files.extend(derived.into_iter().map(|(path, bytes)| (path, bytes.0.to_vec())));
    Ok(files)
}

/// Written afresh, since a comment may say anything about a student.
fn settings(course: &Course, measured: &BTreeMap<String, toml::Table>) -> anyhow::Result<String> {
    let mut settings: toml::Table = course.toml.text().parse()?;
    let intake = settings.iter_mut().find(|(key, _)| key.eq_ignore_ascii_case("intake"));
    if let Some(intake) = intake.and_then(|(_, value)| value.as_table_mut()) {
        intake.retain(|key, _| !PRIVATE_KEYS.contains(&key.to_lowercase().as_str()));
    }
    let tables = settings.iter_mut().filter(|(key, _)| key.eq_ignore_ascii_case("exercise"));
    let tables = tables.filter_map(|(_, list)| list.as_array_mut()).flatten();
    for (table, exercise) in tables.filter_map(|it| it.as_table_mut()).zip(&course.exercises) {
        table.extend(measured.get(&exercise.name).cloned().unwrap_or_default());
    }
    Ok(settings.to_string())
}

/// A maze left behind would change marks in silence, so the copy is loaded and compared.
fn check_whole(course: &Course, files: &Files) -> anyhow::Result<()> {
    let copy = scratch::folder("bundle")?;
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
