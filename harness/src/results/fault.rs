//! What a student's code did wrong.

use std::fmt;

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
}

/// A line of a student's source.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

impl Fault {
    pub const ILLEGAL_MOVE: &str = "illegal-move";
    pub const OUT_OF_FUEL: &str = "out-of-fuel";
    pub const OUT_OF_MEMORY: &str = "out-of-memory";
    pub const PANICKED: &str = "panicked";
    pub const STACK_OVERFLOW: &str = "stack-overflow";
    pub const TOO_MUCH_OUTPUT: &str = "too-much-output";

    pub fn new(name: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { name: name.to_owned(), message: message.into(), hint: hint.into(), place: None }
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
