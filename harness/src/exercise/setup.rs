//! What a kind is given to load itself from.

use std::path::Path;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::DeTable;

use crate::base::input::{InputError, TomlFile};

pub struct Setup<'a> {
    /// The exercise's name, which keys its luck.
    pub name: &'a str,
    /// The course's folder.
    pub root: &'a Path,
    pub toml: &'a TomlFile,
    /// The `[[exercise]]` table, less the [`COMMON_KEYS`](Self::COMMON_KEYS).
    pub table: Spanned<DeTable<'a>>,
    /// A maze to use instead of the course's (`test --graph`).
    pub graph: Option<&'a Path>,
}

impl Setup<'_> {
    pub const COMMON_KEYS: [&'static str; 4] = ["name", "kind", "file", "weight"];

    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        self.toml.convert(self.table.clone(), &Self::COMMON_KEYS)
    }

    /// An error on the line of `key`, or of the table if it has no such key.
    pub fn error(&self, key: &str, cause: impl Into<String>, fix: impl Into<String>) -> InputError {
        let found =
            self.table.get_ref().keys().find(|name| name.get_ref().eq_ignore_ascii_case(key));
        self.toml.error(found.map_or(self.table.span(), Spanned::span), cause, fix)
    }
}
