//! Content hashes: the names of cache entries, and the provenance of results.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

/// A BLAKE3 hash over a sequence of parts.
#[derive(Debug, Clone)]
pub struct Digest(blake3::Hasher);

impl Digest {
    /// `purpose` keeps hashes of different things apart.
    pub fn new(purpose: &str) -> Self {
        Self(blake3::Hasher::new()).and(purpose)
    }

    #[must_use]
    pub fn and(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0.update(&(part.len() as u64).to_le_bytes()).update(part);
        self
    }

    #[must_use]
    pub fn and_all(self, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        parts.into_iter().fold(self, Self::and).and("")
    }

    #[must_use]
    pub fn and_files(self, files: &BTreeMap<String, String>) -> Self {
        self.and_all(files.iter().flat_map(|(path, text)| [path, text]))
    }

    /// Only what differs from the defaults, so that a version with one more setting still
    /// recognises a published course.
    #[must_use]
    pub fn and_settings<S: Serialize + Default>(self, settings: &S) -> Self {
        let table = |settings: &S| match serde_json::to_value(settings) {
            Ok(Value::Object(table)) => table,
            _ => unreachable!("settings are a table, and were read from UTF-8"),
        };
        let defaults = table(&S::default());
        let chosen = table(settings).into_iter().filter(|(key, it)| defaults.get(key) != Some(it));
        self.and_files(&chosen.map(|(key, value)| (key, value.to_string())).collect())
    }

    pub fn hex(&self) -> String {
        self.0.finalize().to_string()
    }
}

/// The plain BLAKE3 hash, as `b3sum` prints it.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    blake3::hash(bytes.as_ref()).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Default, Serialize)]
    struct Earlier {
        moves: u32,
        fuel: u32,
    }

    #[derive(Default, Serialize)]
    struct Later {
        fuel: u32,
        added: bool,
        moves: u32,
    }

    #[test]
    fn a_new_setting_changes_the_hash_only_when_it_is_used() {
        let earlier = Digest::new("").and_settings(&Earlier { moves: 1, fuel: 2 }).hex();
        let later =
            |moves, added| Digest::new("").and_settings(&Later { fuel: 2, added, moves }).hex();
        assert_eq!(earlier, later(1, false));
        assert_ne!(earlier, later(1, true));
        assert_ne!(earlier, later(0, false));
    }
}
