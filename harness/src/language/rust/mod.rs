//! Rust, compiled to wasm.

pub mod build;
pub mod cargo;
pub mod lines;
mod outline;
mod package;
mod pasted;
pub mod quality;
pub mod references;
mod wasm;

use std::collections::BTreeSet;

pub use package::{Library, Package};

use super::Language;
use super::lexer::Lexeme;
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

    fn is_pasted(&self, text: &str, examples: &[String], starter: &str) -> bool {
        pasted::is_pasted(text, examples, starter)
    }

    fn outline<'a>(&self, files: &'a Sources) -> Vec<Vec<Lexeme<'a>>> {
        outline::of(files)
    }

    fn reached_from(&self, root: &str, sources: &Sources) -> BTreeSet<String> {
        references::reached_from(root, sources)
    }

    fn essence(&self, code: &[u8], files: &Sources) -> String {
        wasm::hash_without_places(code).unwrap_or_else(|| super::hash_of_lexemes(files))
    }
}
