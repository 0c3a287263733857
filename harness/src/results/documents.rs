//! Students' documents, kept beside the results under their hashes.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::input::{InputError, read_versioned};

/// Which of the files in `documents/` are whose.
#[derive(Default, Serialize, Deserialize)]
pub struct DocumentIndex {
    pub format: u32,
    pub students: BTreeMap<String, Vec<StoredDocument>>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct StoredDocument {
    /// In the hand-in.
    pub path: String,
    pub hash: String,
    /// One that a browser will not run.
    pub extension: String,
}

impl DocumentIndex {
    pub const FOLDER: &str = "documents";
    pub const FILE: &str = "documents.json";
    pub const FORMAT: u32 = 1;

    /// Empty where there is none, as in a publication.
    pub fn in_reports(out: &Path) -> Result<Self, InputError> {
        let (path, fix) = (out.join(Self::FILE), "run `botmark grade` to write it again");
        match path.exists() {
            true => read_versioned(&path, Self::FORMAT, "a list of documents", fix),
            false => Ok(Self::default()),
        }
    }
}

impl StoredDocument {
    /// Within the reports.
    pub fn file(&self) -> String {
        format!("{}/{}.{}", DocumentIndex::FOLDER, self.hash, self.extension)
    }
}
