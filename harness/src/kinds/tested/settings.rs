//! The keys of a tested exercise.

use serde::{Deserialize, Deserializer, Serialize};

use crate::base::input::{InputError, Switch, whole};
use crate::base::paths::within;
use crate::exercise::Setup;
use crate::language::rust::cargo::{EDITIONS, Manifest};

const TAKEN: [&str; 8] = ["alloc", "core", "crate", "proc_macro", "self", "std", "super", "test"];

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    #[serde(rename = "crate")]
    pub library: String,
    #[serde(deserialize_with = "edition")]
    pub edition: String,
    pub features: Vec<String>,
    pub tests: String,
    pub hidden: String,
    pub run_ignored: bool,
    pub allow_unsafe: bool,
    #[serde(deserialize_with = "whole::<100_000, 1_000_000_000_000, _, _>")]
    pub fuel: u64,
    #[serde(deserialize_with = "whole::<4, 2048, _, _>")]
    pub memory_mib: usize,
    #[serde(deserialize_with = "whole::<0, 1000, _, _>")]
    pub fuel_multiple: u64,
    pub manifest: Switch,
    pub source_tests: Switch,
    pub wasi: Switch,
    pub data: Vec<String>,
    pub hidden_data: Vec<String>,
    pub given: Vec<String>,
    pub starter_must_compile: bool,
}

fn edition<'de, D: Deserializer<'de>>(input: D) -> Result<String, D::Error> {
    let written = toml::Value::deserialize(input)?;
    let year = written.as_str().map_or_else(|| written.to_string(), str::to_owned);
    match EDITIONS.contains(&year.as_str()) {
        true => Ok(year),
        false => Err(serde::de::Error::custom(format!(
            "`{year}` is not an edition: expected one of {}",
            EDITIONS.join(", ")
        ))),
    }
}

impl Settings {
    /// With the defaults that depend on other keys filled in.
    pub fn read(setup: &Setup) -> Result<Self, InputError> {
        let mut settings: Self = setup.settings()?;
        let named = Some(settings.library.as_str()).filter(|name| !name.is_empty());
        settings.library = named.unwrap_or(setup.name).replace('-', "_");
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+.".contains(c);
        if let Some(odd) = settings.features.iter().find(|name| !name.chars().all(is_plain)) {
            let fix = "list each by itself, like `features = [\"a\", \"b\"]`";
            return Err(setup.error("features", format!("`{odd}` cannot name a feature"), fix));
        }
        settings.tests = inside(setup, "tests", &settings.tests)?;
        settings.hidden = match settings.hidden.as_str() {
            "" => format!("{}/hidden", settings.tests),
            given => inside(setup, "hidden", given)?,
        };
        if format!("{}/", settings.tests).starts_with(&format!("{}/", settings.hidden)) {
            let fix = "give the hidden tests a folder of their own";
            return Err(setup.error("hidden", "the hidden folder holds the released tests", fix));
        }
        let Self { data, hidden_data, given, .. } = &mut settings;
        for (key, paths) in [("data", data), ("hidden_data", hidden_data), ("given", given)] {
            *paths = paths.iter().map(|path| inside(setup, key, path)).collect::<Result<_, _>>()?;
        }
        // A figure that someone has set is meant as the limit.
        if setup.sets("fuel") && !setup.sets("fuel_multiple") {
            settings.fuel_multiple = 0;
        }
        Ok(settings)
    }

    /// Takes from the crate's manifest what the course does not set.
    pub fn adopt(&mut self, setup: &Setup, manifest: Option<&Manifest>) -> Result<(), InputError> {
        if let Some(manifest) = manifest {
            self.features.clone_from(&manifest.features);
            if !setup.sets("crate") {
                self.library.clone_from(&manifest.library);
            }
            if !setup.sets("edition") {
                self.edition.clone_from(&manifest.edition);
            }
        }
        let library = &self.library;
        let is_word = library.starts_with(|c: char| c.is_ascii_alphabetic())
            && library.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word || TAKEN.contains(&library.as_str()) || library.starts_with("botmark_") {
            let fix = "set `crate` to the name that the tests `use`, like `crate = \"my-crate\"`";
            return Err(setup.error("crate", format!("`{library}` cannot name a crate"), fix));
        }
        Ok(())
    }
}

fn inside(setup: &Setup, key: &str, given: &str) -> Result<String, InputError> {
    within(given.replace('\\', "/")).filter(|path| !path.is_empty()).ok_or_else(|| {
        let fix = "name it by a relative path, without `..`";
        setup.error(key, format!("`{given}` is not inside the course"), fix)
    })
}
