//! Rust, compiled to wasm.

pub mod build;
mod package;
pub mod quality;
pub mod references;
mod wasm;

pub use package::Package;

use super::Language;
use super::quality::Thresholds;
use crate::base::Sources;
use crate::results::Quality;

pub struct Rust;

impl Language for Rust {
    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality {
        quality::measure(files, starter, thresholds)
    }

    fn same_tokens(&self, text: &str, other: &str) -> bool {
        quality::same_tokens(text, other)
    }

    fn essence(&self, code: &[u8], files: &Sources) -> String {
        wasm::hash_without_places(code).unwrap_or_else(|| super::hash_of_lexemes(files))
    }
}
