//! The files of one submission, kept on disk until they are asked for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::Scratch;
use super::files::{Entry, Reader, spool};

#[derive(Debug, Clone, Default)]
pub struct Work {
    sources: Sources,
    documents: Arc<BTreeMap<String, Entry>>,
}

#[derive(Debug, Clone)]
enum Sources {
    InMemory(Arc<BTreeMap<String, String>>),
    /// A copy taken at intake, so that a file replaced during marking changes nothing.
    Stored {
        file: PathBuf,
        _scratch: Scratch,
    },
}

/// A file for the instructor to read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Document {
    /// Relative, with `/` and no `..`. The rest of it is the student's choice.
    pub path: String,
    pub size: u64,
}

impl Default for Sources {
    fn default() -> Self {
        Self::InMemory(Arc::default())
    }
}

impl Work {
    pub fn from_sources(sources: BTreeMap<String, String>) -> Self {
        Self { sources: Sources::InMemory(Arc::new(sources)), documents: Arc::default() }
    }

    /// The work, and a hash by which equal sources are known.
    pub(super) fn store(
        sources: &BTreeMap<String, String>,
        documents: BTreeMap<String, Entry>,
        scratch: &Scratch,
    ) -> io::Result<(Self, blake3::Hash)> {
        let bytes = serde_json::to_vec(sources)?;
        let (file, _) = spool(&mut &bytes[..], scratch)?;
        let sources = Sources::Stored { file, _scratch: scratch.clone() };
        Ok((Self { sources, documents: Arc::new(documents) }, blake3::hash(&bytes)))
    }

    /// The entry files and all that they reach, by canonical path, as clean text.
    pub fn sources(&self) -> io::Result<BTreeMap<String, String>> {
        match &self.sources {
            Sources::InMemory(sources) => Ok(BTreeMap::clone(sources)),
            Sources::Stored { file, .. } => Ok(serde_json::from_slice(&fs::read(file)?)?),
        }
    }

    pub fn documents(&self) -> Vec<Document> {
        let listed = self.documents.iter();
        listed.map(|(path, entry)| Document { path: path.clone(), size: entry.size }).collect()
    }

    pub fn read_document(&self, path: &str) -> io::Result<Vec<u8>> {
        Reader::default().read(self.documents.get(path).ok_or(io::ErrorKind::NotFound)?)
    }
}
