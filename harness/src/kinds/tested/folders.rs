//! The folders of tests, read as Cargo reads `tests/`: one crate for each root file.

use std::path::{Path, PathBuf};

use super::Settings;
use super::reader::Reader;
use super::suite::Suite;
use crate::base::Sources;
use crate::base::input::{InputError, read_sources};
use crate::exercise::Setup;
use crate::language::rust::cargo::Manifest;

pub struct Folders {
    /// The course's folder, or its `solution/`. The paths here start from it.
    pub top: PathBuf,
    pub is_in_solution: bool,
    pub released_folder: String,
    pub hidden_folder: String,
    pub released: Sources,
    pub hidden: Sources,
}

impl Folders {
    /// The course's own if it has them, or else those of the crate at `home`.
    pub fn read(setup: &Setup, settings: &Settings, home: &str) -> Result<Self, InputError> {
        let has = |folder: &str| setup.root.join(folder).is_dir();
        let is_in_solution =
            !(has(&settings.tests) || setup.sets("hidden") && has(&settings.hidden));
        let (top, home) = match is_in_solution {
            true => (setup.root.join("solution"), home),
            false => (setup.root.to_owned(), ""),
        };
        let [open, secret] = [&settings.tests, &settings.hidden].map(|it| format!("{home}{it}"));
        for (key, folder) in [("tests", &open), ("hidden", &secret)] {
            if setup.sets(key) && !top.join(folder).is_dir() {
                let fix = "name a folder of `.rs` files, relative to this file";
                let cause =
                    format!("`{}` is not a folder inside the course", &folder[home.len()..]);
                return Err(setup.error(key, cause, fix));
            }
        }
        let released = read_folder(&top, &open, Some(&secret))?;
        let hidden = read_folder(&top, &secret, None)?;
        Ok(Self {
            top,
            is_in_solution,
            released_folder: open,
            hidden_folder: secret,
            released,
            hidden,
        })
    }

    pub fn has_tests(&self) -> bool {
        self.released.keys().any(|path| crate_at(&self.released_folder, path).is_some())
    }

    /// `extra` are further files that tests may include.
    pub fn suites(
        &self,
        reader: &Reader,
        home: &str,
        manifest: Option<&Manifest>,
        extra: &Sources,
    ) -> Result<Vec<Suite>, InputError> {
        let released: Sources = extra.clone().into_iter().chain(self.released.clone()).collect();
        // Hidden tests find the released helpers, such as `mod common;`, as if they lay beside them.
        let beside = |(path, text): (&String, &String)| {
            (path.replacen(&self.released_folder, &self.hidden_folder, 1), text.clone())
        };
        let all =
            self.released.iter().map(beside).chain(released.clone()).chain(self.hidden.clone());
        let mut suites = Vec::new();
        for (name, root) in self.roots(home, manifest, &released) {
            suites.push(
                Reader { top: &self.top, files: &released, ..*reader }
                    .suite(&name, &root, false)?,
            );
        }
        let reader = Reader { top: &self.top, files: &all.collect(), ..*reader };
        for path in self.hidden.keys() {
            suites.extend(
                crate_at(&self.hidden_folder, path)
                    .map(|it| reader.suite(it, path, true))
                    .transpose()?,
            );
        }
        Ok(suites)
    }

    /// The name and the root of each released crate, as a manifest's `[[test]]`s leave them.
    fn roots(
        &self,
        home: &str,
        manifest: Option<&Manifest>,
        files: &Sources,
    ) -> Vec<(String, String)> {
        let found = self.released.keys().filter_map(|path| {
            Some((crate_at(&self.released_folder, path)?.to_owned(), path.clone()))
        });
        let Some(manifest) = manifest else { return found.collect() };
        let (home, mut roots) =
            (if self.is_in_solution { home } else { "" }, Vec::from_iter(found));
        let mut listed = Vec::new();
        for test in &manifest.listed_tests {
            let path = test.path.as_ref().map(|path| format!("{home}{path}"));
            let is_it = |(name, root): &mut (String, String)| {
                *name == test.name || Some(&*root) == path.as_ref()
            };
            let by_name = roots.extract_if(.., is_it).last().map(|(_, root)| root);
            let root = path.or(by_name).filter(|root| test.is_run && files.contains_key(root));
            listed.extend(root.map(|root| (test.name.clone(), root)));
        }
        roots.retain(|_| manifest.finds_tests);
        [roots, listed].concat()
    }

    /// By their paths from the top. A copy of a released helper is no secret.
    pub fn secrets(&self) -> impl Iterator<Item = &String> {
        let is_secret = |(path, text): &(&String, &String)| {
            crate_at(&self.hidden_folder, path).is_some()
                || !self.released.values().any(|open| open == *text)
        };
        self.hidden.iter().filter(is_secret).map(|(path, _)| path)
    }
}

/// The text of the files below `folder`, less those below `but`.
fn read_folder(top: &Path, folder: &str, but: Option<&str>) -> Result<Sources, InputError> {
    let (whole, but) = (top.join(folder), but.map(|but| top.join(but)));
    let sources =
        if whole.is_dir() { read_sources(&whole, but.as_deref())? } else { Sources::new() };
    Ok(sources.into_iter().map(|(path, text)| (format!("{folder}/{path}"), text)).collect())
}

/// The name of the crate that `path` is the root of, if it is `name.rs` or `name/main.rs`.
fn crate_at<'a>(folder: &str, path: &'a str) -> Option<&'a str> {
    let inside = path.strip_prefix(folder)?.strip_prefix('/')?;
    inside
        .strip_suffix("/main.rs")
        .or(inside.strip_suffix(".rs"))
        .filter(|name| !name.contains('/'))
}
