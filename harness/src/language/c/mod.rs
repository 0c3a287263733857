//! C and C++, compiled to wasm by clang.

mod build;
mod outline;
pub mod quality;
pub mod references;
mod syntax;

use std::collections::BTreeSet;

pub use build::{Compiler, Recipe};

use super::Language;
use super::lexer::{Lexeme, lex};
use super::quality::Thresholds;
use crate::base::Sources;
use crate::results::Quality;

const HEADERS: [&str; 4] = ["h", "hpp", "hh", "hxx"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Dialect {
    C,
    Cpp,
}

impl Dialect {
    /// Of a file that is compiled by itself.
    pub fn of(path: &str) -> Option<Self> {
        match ending(path) {
            "c" => Some(Self::C),
            "cpp" | "cc" | "cxx" | "c++" | "C" => Some(Self::Cpp),
            _ => None,
        }
    }
}

fn ending(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, ending)| ending)
}

/// Whether it is a source file or a header.
pub fn is_code(path: &str) -> bool {
    Dialect::of(path).is_some() || HEADERS.contains(&ending(path))
}

/// Both dialects.
pub struct C;

impl Language for C {
    fn quality(&self, files: &Sources, starter: &Sources, thresholds: &Thresholds) -> Quality {
        quality::measure(files, starter, thresholds)
    }

    fn same_tokens(&self, text: &str, other: &str) -> bool {
        let [own, other] = [text, other].map(|text| lex(text).into_iter().map(|it| it.text));
        own.eq(other)
    }

    fn outline<'a>(&self, files: &'a Sources) -> Vec<Vec<Lexeme<'a>>> {
        outline::of(files)
    }

    fn reached_from(&self, root: &str, sources: &Sources) -> BTreeSet<String> {
        references::reached_from(root, sources)
    }
}
