//! The keys of a tested exercise, and the flags that they give rustc.

use serde::{Deserialize, Deserializer, Serialize};

use crate::base::input::{InputError, whole};
use crate::base::paths::within;
use crate::exercise::Setup;

const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];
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
        let library = named.unwrap_or(setup.name).replace('-', "_");
        let is_word = library.starts_with(|c: char| c.is_ascii_alphabetic())
            && library.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_word || TAKEN.contains(&library.as_str()) || library.starts_with("botmark_") {
            let fix = "set `crate` to the name that the tests `use`, like `crate = \"my-crate\"`";
            return Err(setup.error("crate", format!("`{library}` cannot name a crate"), fix));
        }
        settings.library = library;
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+.".contains(c);
        if let Some(odd) = settings.features.iter().find(|name| !name.chars().all(is_plain)) {
            let fix = "list each by itself, like `features = [\"a\", \"b\"]`";
            return Err(setup.error("features", format!("`{odd}` cannot name a feature"), fix));
        }
        settings.tests = folder(setup, "tests", &settings.tests)?;
        settings.hidden = match settings.hidden.as_str() {
            "" => format!("{}/hidden", settings.tests),
            given => folder(setup, "hidden", given)?,
        };
        if format!("{}/", settings.tests).starts_with(&format!("{}/", settings.hidden)) {
            let fix = "give the hidden tests a folder of their own";
            return Err(setup.error("hidden", "the hidden folder holds the released tests", fix));
        }
        Ok(settings)
    }

    /// Lightly optimised: it is compiled once, and does most of the computing.
    pub fn library_flags(&self) -> Vec<String> {
        let lints = self.allow_unsafe.then_some("--cap-lints=warn");
        self.flags(["-Copt-level=1"].into_iter().chain(lints))
    }

    /// Tests are the instructor's, so no lint applies. The stack is a test thread's.
    pub fn test_flags(&self) -> Vec<String> {
        let stack = "-Clink-arg=-zstack-size=2097152";
        self.flags(["-Copt-level=0", "--cap-lints=allow", "--cfg=test", stack])
    }

    fn flags<'a>(&self, own: impl IntoIterator<Item = &'a str>) -> Vec<String> {
        let features = self.features.iter().map(|name| format!("--cfg=feature=\"{name}\""));
        let fixed = own.into_iter().chain(["-Cdebug-assertions=on"]);
        fixed.map(str::to_owned).chain(features).collect()
    }
}

fn folder(setup: &Setup, key: &str, given: &str) -> Result<String, InputError> {
    let tidy = within(given.replace('\\', "/"));
    let is_folder = |path: &String| !path.is_empty() && setup.root.join(path).is_dir();
    tidy.filter(is_folder).ok_or_else(|| {
        let fix = "name a folder of `.rs` files, relative to this file";
        setup.error(key, format!("`{given}` is not a folder inside the course"), fix)
    })
}
