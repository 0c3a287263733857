//! A package's YAML files, read so that a mistake names its file and line.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::{Yaml, YamlLoader};

use super::constants::Constants;
use crate::base::input::{InputError, read_text};

const FILE_LIMIT: u64 = 1 << 20;
/// Each use of an anchor may double what the file stands for.
const MOST_ALIASES: usize = 16;
const DEEPEST: usize = 20;

/// A map in a file. One that is absent or empty has no keys.
#[derive(Clone)]
pub struct Map {
    file: PathBuf,
    text: Rc<str>,
    value: Yaml,
}

impl Map {
    pub fn read(file: &Path, constants: &Constants) -> Result<Self, InputError> {
        let text = if file.is_file() { read_text(file, FILE_LIMIT)? } else { String::new() };
        Self::parse(file, &constants.fill_in(&text))
    }

    pub fn parse(file: &Path, text: &str) -> Result<Self, InputError> {
        let fix = "write each setting like `key: value`, indented with spaces";
        let broken = |error: yaml_rust2::ScanError| {
            InputError::new(file, Some(error.marker().line()), error.info(), fix)
        };
        let (mut parser, mut aliases, mut depth) = (Parser::new_from_str(text), 0, 0);
        loop {
            let (event, place) = parser.next_token().map_err(broken)?;
            match event {
                Event::StreamEnd => break,
                Event::Alias(_) => aliases += 1,
                Event::MappingStart(..) | Event::SequenceStart(..) => depth += 1,
                Event::MappingEnd | Event::SequenceEnd => depth -= 1,
                _ => {}
            }
            if aliases > MOST_ALIASES || depth > DEEPEST {
                let cause = format!("has over {MOST_ALIASES} aliases, or is {DEEPEST} levels deep");
                return Err(InputError::new(file, Some(place.line()), cause, "write it plainly"));
            }
        }
        let value = YamlLoader::load_from_str(text).map_err(broken)?.into_iter().next();
        let value = value.unwrap_or(Yaml::Null);
        if !value.is_null() && value.as_hash().is_none() {
            return Err(InputError::new(file, Some(1), "holds no settings", fix));
        }
        Ok(Self { file: file.to_owned(), text: text.into(), value })
    }

    pub fn exists(&self) -> bool {
        self.file.is_file()
    }

    pub fn keys(&self) -> Vec<String> {
        self.value.as_hash().into_iter().flat_map(|map| map.keys()).filter_map(scalar).collect()
    }

    fn get(&self, key: &str) -> Option<&Yaml> {
        let found = self.value.as_hash()?.iter().find(|(it, _)| scalar(it).as_deref() == Some(key));
        found.map(|(_, value)| value).filter(|value| !value.is_null())
    }

    pub fn has(&self, key: &str) -> bool {
        self.get(key).is_some()
    }

    pub fn has_map(&self, key: &str) -> bool {
        self.get(key).is_some_and(|value| value.as_hash().is_some())
    }

    /// On the first line that sets `key`.
    pub fn error(&self, key: &str, cause: impl Into<String>, fix: impl Into<String>) -> InputError {
        let sets = |line: &str| {
            line.split('#')
                .next()
                .unwrap_or_default()
                .replace(['"', '\''], "")
                .contains(&format!("{key}:"))
        };
        InputError::new(&self.file, self.text.lines().position(sets).map(|at| at + 1), cause, fix)
    }

    fn typed<T>(
        &self,
        key: &str,
        wanted: &str,
        read: impl FnOnce(&Yaml) -> Option<T>,
    ) -> Result<Option<T>, InputError> {
        let wrong =
            || self.error(key, format!("`{key}` is not {wanted}"), format!("write {wanted}"));
        self.get(key).map(|value| read(value).ok_or_else(wrong)).transpose()
    }

    pub fn map(&self, key: &str) -> Result<Self, InputError> {
        let value = self.typed(key, "a map of settings", |it| it.as_hash().map(|_| it.clone()))?;
        let (file, text) = (self.file.clone(), self.text.clone());
        Ok(Self { file, text, value: value.unwrap_or(Yaml::Null) })
    }

    pub fn text(&self, key: &str) -> Result<Option<String>, InputError> {
        self.typed(key, "a piece of text", scalar)
    }

    pub fn flag(&self, key: &str) -> Result<Option<bool>, InputError> {
        self.typed(key, "`true` or `false`", |value| match &*scalar(value)?.to_lowercase() {
            "true" | "yes" => Some(true),
            "false" | "no" => Some(false),
            _ => None,
        })
    }

    /// A finite number of at least `least`.
    pub fn number(&self, key: &str, least: f64) -> Result<Option<f64>, InputError> {
        let wanted = match least.is_finite() {
            true => format!("a number of at least {least}"),
            false => "a number".to_owned(),
        };
        let is_fit = |number: &f64| number.is_finite() && *number >= least;
        self.typed(key, &wanted, |value| scalar(value)?.parse().ok().filter(is_fit))
    }

    /// A list, or a text of words between spaces.
    pub fn words(&self, key: &str) -> Result<Option<Vec<String>>, InputError> {
        self.typed(key, "a list of words", |value| match value.as_vec() {
            Some(list) => list.iter().map(scalar).collect(),
            None => Some(scalar(value)?.split_whitespace().map(str::to_owned).collect()),
        })
    }

    /// A key close to one of `known` is a mistake. Other judges add their own, which get a warning.
    pub fn check_keys(&self, known: &str, warnings: &mut Vec<String>) -> Result<(), InputError> {
        let known = || known.split_whitespace();
        for key in self.keys().iter().filter(|key| known().all(|it| it != *key)) {
            let is_close = |meant: &&str| strsim::levenshtein(&key.to_lowercase(), meant) <= 2;
            if let Some(meant) = known().find(|meant| meant.len() > 4 && is_close(meant)) {
                let fix = format!("did you mean `{meant}`?");
                return Err(self.error(key, format!("unknown key `{key}`"), fix));
            }
            warnings.push(format!("{}: the key `{key}` is ignored", self.file.display()));
        }
        Ok(())
    }

    pub fn unsupported(&self, key: &str, what: &str, fix: &str) -> InputError {
        self.error(key, format!("botmark does not support {what}"), fix)
    }
}

fn scalar(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(flag) => Some(flag.to_string()),
        _ => None,
    }
}
