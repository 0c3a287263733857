//! What `results.json` only names, and a page shows: sources and replays.

use serde::{Deserialize, Serialize};

use crate::base::Sources;

/// What goes with one answer.
#[derive(Default)]
pub struct Attachments {
    pub sources: Sources,
    /// By case.
    pub clips: Vec<Clip>,
}

/// A replay as JSON, gzipped, in base64: small, and with no character that means anything in a page.
#[derive(Serialize, Deserialize)]
pub struct Clip {
    pub whole: String,
    /// What a student may see, where that is less.
    pub without_classmates: Option<String>,
}
