//! The part of a `Cargo.lock` that one crate needs.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::CargoFile;
use crate::base::input::{InputError, read_text};

pub const FILE: &str = "Cargo.lock";
/// The crate that stands in for the instructor's when its dependencies are built.
pub const ROOT_PACKAGE: &str = "botmark-allowed";
const SIZE_LIMIT: u64 = 4 << 20;

#[derive(Serialize, Deserialize)]
struct Lock {
    version: Option<u32>,
    package: Vec<Locked>,
}

#[derive(Serialize, Deserialize)]
struct Locked {
    name: String,
    version: String,
    source: Option<String>,
    checksum: Option<String>,
    #[serde(default)]
    dependencies: Vec<String>,
}

/// The lock file of `file`'s workspace, for [`ROOT_PACKAGE`] in that crate's place. It must hold
/// the crates that are `needed`.
pub fn cut(file: &CargoFile, needed: &BTreeSet<String>) -> Result<String, InputError> {
    let path = file.root().folder.join(FILE);
    let refuse = |cause: String| {
        let fix =
            "run `cargo fetch` in its folder, and keep the file: it fixes each crate's version";
        InputError::new(&path, None, cause, fix)
    };
    if !path.is_file() {
        return Err(refuse("is missing".to_owned()));
    }
    let lock = toml::from_str::<Lock>(&read_text(&path, SIZE_LIMIT)?);
    let mut lock =
        lock.map_err(|error| refuse(format!("is damaged ({}); delete it", error.message())))?;
    let own = file.package_name()?;
    for package in lock.package.iter_mut().filter(|it| it.name == own && it.source.is_none()) {
        (package.name, package.version) = (ROOT_PACKAGE.to_owned(), "0.0.0".to_owned());
    }
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![ROOT_PACKAGE]);
    while let Some(name) = waiting.pop() {
        if reached.insert(name.to_owned()) {
            let named = lock.package.iter().filter(|package| package.name == name);
            let next = named.flat_map(|package| &package.dependencies);
            waiting.extend(next.filter_map(|dependency| dependency.split(' ').next()));
        }
    }
    if let Some(name) = needed.difference(&reached).next() {
        return Err(refuse(format!("lacks `{name}`, which `{own}` needs")));
    }
    lock.package.retain(|package| reached.contains(&package.name));
    toml::to_string(&lock).map_err(|error| refuse(error.to_string()))
}

/// A crate from crates.io that Cargo put in the lock file `after`, though it was not in `before`.
pub fn unlocked(before: &str, after: &str) -> Option<String> {
    let [before, after] = [before, after].map(|text| {
        let packages = toml::from_str::<Lock>(text).into_iter().flat_map(|lock| lock.package);
        let fetched = packages.filter(|package| package.source.is_some());
        BTreeSet::from_iter(fetched.map(|it| format!("{} {}", it.name, it.version)))
    });
    after.difference(&before).next().cloned()
}
