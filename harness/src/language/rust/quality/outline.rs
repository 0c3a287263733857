//! What the metrics need to know about a file.

use std::ops::Range;

pub use crate::language::quality::naming::Role;

/// The named and measurable parts of a file, test code aside.
#[derive(Default)]
pub struct Outline {
    /// The file's `//!` comment; `None` for a fragment, which cannot have one.
    pub header: Option<String>,
    pub routines: Vec<Routine>,
    pub items: Vec<Item>,
    pub names: Vec<Name>,
    pub signatures: Vec<Signature>,
    /// The line of code under more layers of macros than are unwrapped.
    pub buried: Option<usize>,
}

/// A body of code: a function, a macro's rule, or code outside either.
pub struct Routine {
    pub title: String,
    pub line: usize,
    pub statements: usize,
    /// The line and the depth of each branch and loop.
    pub branches: Vec<(usize, usize)>,
}

/// The parameters that the student chose for a function, a closure or a macro.
pub struct Signature {
    pub title: String,
    pub line: usize,
    pub parameters: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ItemKind {
    Function,
    /// A method in `impl Trait for Type`, which the trait documents.
    TraitMethod,
    Type,
    /// A constant, a static or an alias.
    Value,
    Module,
}

/// Something that may carry a doc comment.
pub struct Item {
    pub kind: ItemKind,
    pub name: String,
    pub line: usize,
    pub public: bool,
    pub docs: String,
    /// From its name to its end.
    pub tokens: Range<usize>,
    pub statements: usize,
    /// The type whose `impl` it is in.
    pub owner: Option<String>,
}

/// A name, where it is declared.
pub struct Name {
    pub text: String,
    pub line: usize,
    pub role: Role,
}
