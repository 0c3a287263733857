//! The outside crates that a course's work may use.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Course, Exercise};
use crate::base::blob::{Blob, Blobs};
use crate::base::defaults::Defaults;
use crate::base::input::{InputError, read_sources, read_versioned};
use crate::exercise::Runner;
use crate::language::rust::build::Target;
use crate::language::rust::cargo::{self, CargoFile, Dependencies, Manifest};
use crate::language::rust::references::uses_crate;
use crate::results::Audience;

/// Where a kit or a bundle, which has no solution, lists them.
const FILE: &str = "crates/allowed.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    dependencies: Dependencies,
}

/// Those of `solution/Cargo.toml`, for the exercises that have no manifest of their own.
pub(super) fn allowed(
    root: &Path,
    exercises: &[Exercise],
    defaults: &Defaults,
) -> Result<Dependencies, InputError> {
    let (stored, solution) = (root.join(FILE), root.join("solution"));
    if stored.is_file() {
        let stored: Stored =
            read_versioned(&stored, FORMAT, "a list of crates", "get the kit again")?;
        return Ok(stored.dependencies);
    }
    let shares = |it: &Exercise| it.kind.package(&it.file).is_some_and(|it| it.target.is_none());
    if !solution.join(cargo::FILE).is_file() || !exercises.iter().any(shares) {
        return Ok(Dependencies::default());
    }
    let file = CargoFile::read(&solution, root);
    let unused = defaults.section("crates").get("allow_unused").and_then(toml::Value::as_bool);
    if unused != Some(true) {
        let names = file.as_ref().map(|file| file.crate_names(false)).unwrap_or_default();
        let is_user =
            |(path, text): (&String, &String)| path.ends_with(".rs") && uses_crate(text, &names);
        if !read_sources(&solution, None)?.iter().any(is_user) {
            return Ok(Dependencies::default());
        }
    }
    let mut file = file?;
    file.table.remove("dev-dependencies");
    match file.is_crate() {
        true => Ok(Manifest::read(&file, root, &[])?.dependencies),
        false => Ok(Dependencies::default()),
    }
}

impl Course {
    /// What an exercise's Rust is linked with and compiled for.
    pub fn crates_of(&self, exercise: &Exercise) -> Option<(Dependencies, Target)> {
        let package = exercise.kind.package(&exercise.file)?;
        Some(match package.target {
            Some(target) => {
                (package.manifest.map(|it| it.dependencies).unwrap_or_default(), target)
            }
            None if self.allowed.is_empty() => (Dependencies::default(), Target::Bare),
            None => (self.allowed.clone(), Target::Wasi),
        })
    }

    /// Those that marking needs.
    pub fn targets(&self) -> Vec<&'static str> {
        let mut own = self.exercises.iter().filter_map(|exercise| self.crates_of(exercise));
        let mut packages = self.exercises.iter().filter_map(|it| it.kind.package(&it.file));
        let needs_wasi = own.any(|it| it.1 == Target::Wasi) || packages.any(|it| it.uses_streams);
        let wasi = needs_wasi.then_some(Target::Wasi);
        [Target::Bare].into_iter().chain(wasi).map(Target::triple).collect()
    }

    /// The files that stand in for `solution/` in a copy of the course for `audience`.
    pub fn derived(&self, runner: &Runner, audience: Audience) -> anyhow::Result<Blobs> {
        let mut files = runner.compiler.vendored(&self.allowed)?;
        if !self.allowed.is_empty() {
            let stored = Stored { format: FORMAT, dependencies: self.allowed.clone() };
            files.insert(FILE.to_owned(), Blob::new(serde_json::to_vec(&stored)?));
        }
        for exercise in &self.exercises {
            files.extend(exercise.kind.derived(runner, audience)?);
        }
        Ok(files)
    }
}
