//! Students' documentation, copied beside the reports under names that a browser will not run.

use serde::Serialize;

use super::staging::Staging;
use crate::base::digest::hash;
use crate::intake::Work;
use crate::results::{DocumentIndex, StoredDocument};

pub const FOLDER: &str = DocumentIndex::FOLDER;

/// Any other file, HTML and SVG above all, is stored as `.txt`, and so is shown as text.
const INERT: [&str; 12] =
    ["pdf", "png", "jpg", "jpeg", "gif", "webp", "docx", "odt", "pptx", "odp", "xlsx", "zip"];

/// A text up to this size is also shown in the page.
const MOST_SHOWN: usize = 32 << 10;
/// Of one student's texts together. The rest are only linked.
const MOST_SHOWN_IN_ALL: usize = 256 << 10;

#[derive(Serialize)]
pub struct Document {
    path: String,
    size: String,
    /// The hash that names the copy, unless the file could not be read.
    stored: Option<String>,
    extension: &'static str,
    text: Option<String>,
}

impl Document {
    pub fn into_stored(self) -> Option<StoredDocument> {
        Some(StoredDocument {
            path: self.path,
            hash: self.stored?,
            extension: self.extension.into(),
        })
    }
}

pub fn stage(staging: &Staging, work: &Work) -> anyhow::Result<Vec<Document>> {
    let (mut documents, mut room) = (Vec::new(), MOST_SHOWN_IN_ALL);
    for (listed, bytes) in work.read_documents() {
        let ending = listed.path.rsplit('.').next().unwrap_or_default().to_lowercase();
        let extension = INERT.into_iter().find(|inert| *inert == ending).unwrap_or("txt");
        let size = indicatif::HumanBytes(listed.size).to_string();
        let mut document =
            Document { path: listed.path, size, stored: None, extension, text: None };
        if let Ok(bytes) = bytes {
            let name = document.stored.insert(hash(&bytes));
            staging.put(&format!("{FOLDER}/{name}.{extension}"), &bytes)?;
            let is_short_text = extension == "txt" && bytes.len() <= MOST_SHOWN.min(room);
            room -= if is_short_text { bytes.len() } else { 0 };
            let text = is_short_text.then(|| crate::base::input::decode(&bytes));
            document.text = text.filter(|text| !text.contains('\0'));
        }
        documents.push(document);
    }
    documents.sort_by(|a, b| a.path.cmp(&b.path));
    Ok(documents)
}
