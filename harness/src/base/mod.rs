//! What knows nothing of courses or marks: files, text, hashes, luck and the terminal.

pub mod arithmetic;
pub mod atomic;
pub mod blob;
pub mod cache;
pub mod defaults;
pub mod digest;
pub mod excerpt;
pub mod input;
pub mod lock;
pub mod luck;
pub mod new_folder;
pub mod packed;
pub mod paths;
pub mod progress;
pub mod repeats;
pub mod scratch;
pub mod signals;
pub mod staged_folder;
pub mod templates;
pub mod terminal;
pub mod timings;

use std::collections::BTreeMap;

/// Source text by its path in the hand-in layout.
pub type Sources = BTreeMap<String, String>;
