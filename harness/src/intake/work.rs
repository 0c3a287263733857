//! The files of one submission, kept on disk until they are asked for.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::{fs, io};

use serde::Serialize;

use super::Scratch;
use super::files::{Entry, Reader, new_scratch, spool};
use crate::base::digest::Digest;

#[derive(Debug, Clone, Default)]
pub struct Work {
    /// A copy taken at intake, so that a file replaced during marking changes nothing.
    sources: Option<(PathBuf, Scratch)>,
    documents: Arc<BTreeMap<String, Entry>>,
}

/// A file for the instructor to read.
#[derive(Serialize)]
pub struct Document {
    /// Relative, with `/` and no `..`. The rest of it is the student's choice.
    pub path: String,
    pub size: u64,
}

impl Work {
    /// The work, and a hash by which equal sources are known.
    pub(super) fn store(
        sources: &BTreeMap<String, String>,
        documents: BTreeMap<String, Entry>,
        scratch: &Scratch,
    ) -> io::Result<(Self, blake3::Hash)> {
        let bytes = serde_json::to_vec(sources)?;
        let (file, _) = spool(&mut &bytes[..], scratch)?;
        let sources = Some((file, scratch.clone()));
        Ok((Self { sources, documents: Arc::new(documents) }, blake3::hash(&bytes)))
    }

    /// The entry files and all that they reach, by canonical path, as clean text.
    pub fn sources(&self) -> io::Result<BTreeMap<String, String>> {
        match &self.sources {
            None => Ok(BTreeMap::new()),
            Some((file, _)) => Ok(serde_json::from_slice(&fs::read(file)?)?),
        }
    }

    /// Of all the sources, unless they cannot be read.
    pub fn hash(&self) -> Option<String> {
        Some(Digest::new("work").and_files(&self.sources().ok()?).hex())
    }

    /// With the same documents.
    pub fn with_sources(self, sources: &BTreeMap<String, String>) -> anyhow::Result<Self> {
        let (work, _) = Self::store(sources, BTreeMap::new(), &new_scratch()?)?;
        Ok(Self { documents: self.documents, ..work })
    }

    pub fn documents(&self) -> Vec<Document> {
        let listed = self.documents.iter();
        listed.map(|(path, entry)| Document { path: path.clone(), size: entry.size }).collect()
    }

    /// Each document with its bytes, archive by archive, so that each is opened once.
    pub fn read_documents(&self) -> impl Iterator<Item = (Document, io::Result<Vec<u8>>)> {
        let mut listed = Vec::from_iter(self.documents.iter());
        listed.sort_by_key(|(_, entry)| &entry.path);
        let mut reader = Reader::default();
        listed.into_iter().map(move |(path, entry)| {
            (Document { path: path.clone(), size: entry.size }, reader.read(entry))
        })
    }
}
