//! Content hashes: the names of cache entries, and the provenance of results.

use std::collections::BTreeMap;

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

    pub fn hex(&self) -> String {
        self.0.finalize().to_string()
    }
}

/// The plain BLAKE3 hash, as `b3sum` prints it.
pub fn hash(bytes: impl AsRef<[u8]>) -> String {
    blake3::hash(bytes.as_ref()).to_string()
}
