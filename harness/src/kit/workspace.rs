//! The Cargo workspace: the SDK, and a small crate for each exercise that points at its file.

use std::path::Path;

use heck::ToSnakeCase;
use serde_json::json;

use super::handout::in_kit;
use super::{libraries, render};
use crate::base::Sources;
use crate::base::blob::{Blob, Blobs};
use crate::course::Course;
use crate::language::rust::cargo::{Dependencies, LOCAL, VENDOR};

pub fn files(course: &Course, rustc: &str, pin: bool) -> anyhow::Result<Blobs> {
    let mut files = Blobs::new();
    let all = Vec::from_iter(course.exercises.iter().filter_map(|it| course.crates_of(it)));
    for (dependencies, _) in &all {
        files.extend(dependencies.local_files(LOCAL).map(|(path, it)| (path, it.clone())));
    }
    let is_vendored = all.iter().any(|(dependencies, _)| !dependencies.lock.is_empty());
    let texts = texts(course, rustc, pin, is_vendored)?.into_iter();
    files.extend(texts.map(|(path, text)| (path, Blob::new(text))));
    Ok(files)
}

fn texts(course: &Course, rustc: &str, pin: bool, is_vendored: bool) -> anyhow::Result<Sources> {
    let (mut files, mut members, mut profiles) = (Sources::new(), Vec::new(), Vec::new());
    let mut has_program = false;
    for exercise in &course.exercises {
        let Some(package) = exercise.kind.package(&exercise.file) else { continue };
        let home = package.home.filter(|home| !files.contains_key(&format!("{home}Cargo.toml")));
        let folder = home.unwrap_or_else(|| format!("crates/{}/", exercise.name));
        let up = "../".repeat(folder.matches('/').count());
        let near =
            |path: &str| path.strip_prefix(&folder).map_or(format!("{up}{path}"), str::to_owned);
        let library = package.crate_name.unwrap_or_else(|| exercise.name.replace('-', "_"));
        let test = |path: &Path| {
            let path = in_kit(path)?;
            let name = path.strip_prefix(&folder).unwrap_or(&path).trim_end_matches(".rs");
            anyhow::Ok(json!({ "name": name.to_snake_case(), "path": near(&path) }))
        };
        let dependencies = course.crates_of(exercise).map(|(it, _)| it).unwrap_or_default();
        let manifest = package.manifest.as_ref();
        let fields = json!({
            "name": exercise.name,
            "version": manifest.map(|manifest| &manifest.version),
            "library": library,
            "edition": package.edition,
            "features": package.features,
            "libraries": Vec::from_iter(package.libraries.iter().map(|library| &library.name)),
            "up": up,
            "dependencies": tables(&dependencies, &up),
            "allows_unsafe": package.allows_unsafe,
            "root": near(&exercise.file),
            "is_program": package.is_program,
            // Plain `cargo run` works while exactly one crate claims it.
            "is_default": package.is_program && !has_program,
            "tests": package.tests.iter().map(|path| test(path)).collect::<Result<Vec<_>, _>>()?,
        });
        has_program |= package.is_program;
        files.insert(format!("{folder}Cargo.toml"), render("crate/Cargo.toml.in", &fields)?);
        if let Some(sample) = package.sample_test {
            let sample = sample.replace("{{ crate }}", &library);
            files.insert(format!("{folder}tests/sample.rs"), sample);
        }
        profiles.extend(manifest.filter(|it| !(it.overflow_checks && it.debug_assertions)).map(
            |it| {
                json!({
                    "name": exercise.name,
                    "overflow_checks": it.overflow_checks,
                    "debug_assertions": it.debug_assertions,
                })
            },
        ));
        members.push(folder.strip_suffix('/').unwrap_or(".").to_owned());
        for library in &package.libraries {
            let (folder, text) = libraries::manifest(course, &exercise.name, library, "../..")?;
            files.insert(format!("{folder}/Cargo.toml"), text);
            members.push(folder);
        }
    }

    let fields = json!({
        "members": members,
        "rustc": rustc,
        "is_stable": is_stable(rustc),
        "profiles": profiles,
        "vendor": VENDOR,
        "targets": course.targets(),
        "version": env!("CARGO_PKG_VERSION"),
    });
    files.insert(".gitignore".to_owned(), render("gitignore", &fields)?);
    if members.is_empty() {
        return Ok(files);
    }
    for manifest in ["Cargo.toml", "sdk/Cargo.toml"] {
        let own = files.get(manifest).map(|package| format!("\n{package}")).unwrap_or_default();
        files.insert(manifest.to_owned(), render(&format!("{manifest}.in"), &fields)? + &own);
    }
    if is_vendored {
        files.insert(".cargo/config.toml".to_owned(), render("config.toml.in", &fields)?);
    }
    if pin && is_stable(rustc) {
        files.insert("rust-toolchain.toml".to_owned(), render("rust-toolchain.toml.in", &fields)?);
    }
    files.extend(sdk_sources(course));
    Ok(files)
}

pub fn sdk_sources(course: &Course) -> impl Iterator<Item = (String, String)> {
    let in_kit = |(path, text): (&String, &String)| {
        Some((format!("sdk/src/{}", path.strip_prefix("botmark_sdk/")?), text.clone()))
    };
    course.built_ins.sdk.iter().filter_map(in_kit)
}

/// The rest of a `[dependencies]`, and any further tables, for a manifest from which `up` leads to
/// the workspace's top.
pub fn tables(dependencies: &Dependencies, up: &str) -> String {
    let mut tables = dependencies.tables(&format!("{up}{LOCAL}"));
    let inline = tables.remove("dependencies").into_iter().flat_map(|it| it.as_table().cloned());
    let inline = inline.flatten().map(|(name, value)| format!("{name} = {value}\n"));
    inline.chain((!tables.is_empty()).then(|| format!("\n{tables}"))).collect()
}

/// Neither Cargo nor rustup takes a version such as `1.97.0-nightly`.
fn is_stable(rustc: &str) -> bool {
    !rustc.contains('-')
}
