//! From a student's sources to a program.

use super::Runner;
use crate::base::Sources;
use crate::base::digest::hash;
use crate::language::Language;
use crate::language::rust::Rust;
use crate::language::rust::build::Build;

pub trait Builder {
    /// Compiles the work whose root is `file`.
    fn build(&self, runner: &Runner, file: &str, sources: &Sources) -> anyhow::Result<Build>;

    /// Those of the compiled `files` that the course gave out finished, and that have been changed.
    fn edited(&self, _files: &Sources) -> Vec<String> {
        Vec::new()
    }

    fn language(&self) -> &'static dyn Language {
        &Rust
    }
}

/// Work that compiled.
#[derive(Debug, Clone)]
pub struct Program {
    pub code: Vec<u8>,
    /// Of `code`.
    pub hash: String,
    /// The sources that it was made from.
    pub files: Sources,
}

impl Program {
    pub fn new(code: Vec<u8>, files: Sources) -> Self {
        Self { hash: hash(&code), code, files }
    }
}
