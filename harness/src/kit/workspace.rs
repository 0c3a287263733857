//! The Cargo workspace: the SDK, and a small crate for each exercise that points at its file.

use std::path::Path;

use heck::ToSnakeCase;
use serde_json::json;

use super::handout::in_kit;
use super::{libraries, render};
use crate::base::Sources;
use crate::course::Course;
use crate::language::rust::build::TARGET;

pub fn files(course: &Course, rustc: &str, pin: bool) -> anyhow::Result<Sources> {
    let (mut files, mut members) = (Sources::new(), Vec::new());
    let mut has_program = false;
    for exercise in &course.exercises {
        let Some(package) = exercise.kind.package(&exercise.file) else { continue };
        let folder = format!("crates/{}", exercise.name);
        let library = package.crate_name.unwrap_or_else(|| exercise.name.replace('-', "_"));
        let test = |path: &Path| {
            let path = in_kit(path)?;
            let name = path.trim_end_matches(".rs").to_snake_case();
            anyhow::Ok(json!({ "name": name, "path": format!("../../{path}") }))
        };
        let fields = json!({
            "name": exercise.name,
            "library": library,
            "edition": package.edition,
            "features": package.features,
            "libraries": Vec::from_iter(package.libraries.iter().map(|library| &library.name)),
            "allows_unsafe": package.allows_unsafe,
            "root": format!("../../{}", exercise.file),
            "is_program": package.is_program,
            // Plain `cargo run` works while exactly one crate claims it.
            "is_default": package.is_program && !has_program,
            "tests": package.tests.iter().map(|path| test(path)).collect::<Result<Vec<_>, _>>()?,
        });
        has_program |= package.is_program;
        files.insert(format!("{folder}/Cargo.toml"), render("crate/Cargo.toml.in", &fields)?);
        if let Some(sample) = package.sample_test {
            let sample = sample.replace("{{ crate }}", &library);
            files.insert(format!("{folder}/tests/sample.rs"), sample);
        }
        members.push(folder);
        for library in &package.libraries {
            let (folder, text) = libraries::manifest(&exercise.name, library, "../..")?;
            files.insert(format!("{folder}/Cargo.toml"), text);
            members.push(folder);
        }
    }

    let fields = json!({
        "members": members,
        "rustc": rustc,
        "is_stable": is_stable(rustc),
        "target": TARGET,
        "version": env!("CARGO_PKG_VERSION"),
    });
    files.insert(".gitignore".to_owned(), render("gitignore", &fields)?);
    if members.is_empty() {
        return Ok(files);
    }
    for manifest in ["Cargo.toml", "sdk/Cargo.toml"] {
        files.insert(manifest.to_owned(), render(&format!("{manifest}.in"), &fields)?);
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

/// Neither Cargo nor rustup takes a version such as `1.97.0-nightly`.
fn is_stable(rustc: &str) -> bool {
    !rustc.contains('-')
}
