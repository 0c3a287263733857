//! Work that did not compile.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::Fault;

/// Why a student's work could not be built.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CompileError {
    /// As the compiler prints it.
    pub text: String,
    /// Each error in a line, with its place where it has one.
    pub faults: Vec<Fault>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub sites: Vec<Site>,
}

/// The very code that an error is about: for one inside a macro, the outermost call.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Site {
    pub file: String,
    pub byte: usize,
    /// The error's part of [`CompileError::text`].
    pub text: Range<usize>,
}

impl CompileError {
    pub const NAME: &str = "compile-error";

    /// An error of our own, in rustc's manner.
    pub fn new(message: &str, hint: &str) -> Self {
        let text = format!("error: {message}\n  = help: {hint}\n");
        Self { text, faults: vec![Fault::new(Self::NAME, message, hint)], sites: Vec::new() }
    }
}
