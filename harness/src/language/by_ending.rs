//! For exercises that take several languages: the work's file names say which it is in.

use std::collections::BTreeSet;

use super::Language;
use super::c::{self, C};
use super::lexer::Lexeme;
use super::quality::Thresholds;
use super::rust::Rust;
use crate::base::Sources;
use crate::results::Quality;

pub struct ByEnding;

fn of<'a>(mut paths: impl Iterator<Item = &'a str>) -> &'static dyn Language {
    if paths.any(c::is_code) { &C } else { &Rust }
}

fn of_files(files: &Sources) -> &'static dyn Language {
    of(files.keys().map(String::as_str))
}

impl Language for ByEnding {
    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality {
        of_files(files).quality(files, starter, thresholds)
    }

    /// Rust's comments and quotes are C's.
    fn same_tokens(&self, text: &str, other: &str) -> bool {
        C.same_tokens(text, other)
    }

    fn outline<'a>(&self, files: &'a Sources) -> Vec<Vec<Lexeme<'a>>> {
        of_files(files).outline(files)
    }

    fn reached_from(&self, root: &str, sources: &Sources) -> BTreeSet<String> {
        of([root].into_iter()).reached_from(root, sources)
    }

    fn essence(&self, code: &[u8], files: &Sources) -> String {
        of_files(files).essence(code, files)
    }
}
