//! What a kind is given to load itself from.

use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use toml::Spanned;
use toml::de::DeTable;

use crate::base::defaults;
use crate::base::digest::Digest;
use crate::base::input::{InputError, TomlFile};
use crate::results::Terms;

pub struct Setup<'a> {
    /// The exercise's name, which keys its luck.
    pub name: &'a str,
    pub kind: &'static str,
    /// The root of the student's work, in the hand-in layout.
    pub file: &'a str,
    /// For the kind's settings.
    pub defaults: toml::Table,
    /// The course's folder.
    pub root: &'a Path,
    pub toml: &'a TomlFile,
    /// The `[[exercise]]` table, less the [`COMMON_KEYS`](Self::COMMON_KEYS).
    pub table: Spanned<DeTable<'a>>,
    /// A maze to use instead of the course's (`test --graph`).
    pub graph: Option<&'a Path>,
    /// What [`Referee::measured`](super::Referee::measured) gave when the course was published.
    pub frozen: Option<&'a toml::Table>,
}

/// Everything about an exercise that a run depends on.
#[derive(Default)]
pub struct Identity {
    pub(super) terms: Terms,
    pub(super) fingerprint: String,
}

impl Setup<'_> {
    pub const COMMON_KEYS: [&'static str; 6] =
        ["name", "kind", "file", "weight", "required", "quality"];

    pub fn settings<T: DeserializeOwned>(&self) -> Result<T, InputError> {
        defaults::read_over(&self.defaults, self.toml, self.table.clone(), &Self::COMMON_KEYS)
    }

    /// Whether the course sets `key` itself.
    pub fn sets(&self, key: &str) -> bool {
        self.table.get_ref().keys().any(|name| name.get_ref().eq_ignore_ascii_case(key))
    }

    /// `inputs` are what each file that a run depends on holds, by its path in the course.
    pub fn identity(
        &self,
        settings: &impl Serialize,
        inputs: impl IntoIterator<Item = (String, Value)>,
    ) -> Identity {
        let terms = Terms::of_settings(settings, &self.defaults).with_inputs(inputs);
        let values = terms.settings.iter().chain(&terms.inputs);
        let named = Digest::new(self.kind).and(self.name);
        let digest = values.fold(named, |digest, (key, value)| digest.and(key).and_value(value));
        Identity { fingerprint: digest.hex(), terms }
    }

    /// An error on the line of `key`, or of the table if it has no such key.
    pub fn error(&self, key: &str, cause: impl Into<String>, fix: impl Into<String>) -> InputError {
        let found =
            self.table.get_ref().keys().find(|name| name.get_ref().eq_ignore_ascii_case(key));
        self.toml.error(found.map_or(self.table.span(), Spanned::span), cause, fix)
    }
}
