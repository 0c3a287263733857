//! What a student's code did wrong.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

/// Something a student's code did wrong.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Fault {
    /// Stable and in kebab case, such as `out-of-fuel`. Reports count faults by it.
    pub name: String,
    pub message: String,
    /// The next thing to try.
    pub hint: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub place: Option<Place>,
    #[serde(skip)]
    pub calls: Option<Box<Calls>>,
}

/// Where a guest was when it was stopped.
#[derive(Debug, Clone, PartialEq)]
pub struct Calls {
    /// The hash of its module.
    pub module: Arc<str>,
    /// Of each unfinished call in that module's bytes, innermost first.
    pub offsets: Vec<usize>,
}

/// A line of a student's source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Fault {
    pub const ILLEGAL_MOVE: &str = "illegal-move";
    pub const MISSING_AWAIT: &str = "missing-await";
    pub const OUT_OF_FUEL: &str = "out-of-fuel";
    pub const OUT_OF_MEMORY: &str = "out-of-memory";
    pub const PANICKED: &str = "panicked";
    pub const STACK_OVERFLOW: &str = "stack-overflow";
    pub const TOO_MUCH_OUTPUT: &str = "too-much-output";

    /// The hint for code that tries to use a file.
    pub const NO_FILES: &str = "the sandbox has no files: keep what you need in your own types, and \
        pass it to a later bot in a message";

    pub fn new(name: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        let (message, hint) = (message.into(), hint.into());
        Self { name: name.to_owned(), message, hint, place: None, calls: None }
    }

    /// Whether this is `std::process::exit` or `abort`, which the sandbox cannot tell apart.
    pub fn is_exit(&self) -> bool {
        self.name == Self::PANICKED && self.place.is_none()
    }

    #[must_use]
    pub fn at(self, file: impl Into<String>, line: usize) -> Self {
        Self { place: Some(Place { file: file.into(), line }), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.name)?;
        if let Some(Place { file, line }) = &self.place {
            write!(f, " at {file}:{line}")?;
        }
        write!(f, ": {}", self.message)
    }
}
