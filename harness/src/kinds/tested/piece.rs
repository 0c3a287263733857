//! The parts of a suite that can be left out when they do not compile.

use std::collections::BTreeSet;
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::generator::Generator;
use super::marks::Marks;

/// A test, a helper, or one name in a `use`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Piece {
    pub file: String,
    /// Empty for a generated test, which has no text of its own.
    pub bytes: Range<usize>,
    /// From the crate's root.
    pub module: Vec<String>,
    /// The name that it gives to other pieces.
    pub defines: Option<String>,
    /// Every name in it but those of fields and methods.
    pub mentions: BTreeSet<String>,
    pub test: Option<Test>,
    pub generator: Option<Generator>,
    /// The number of the piece that generates it.
    pub generated_by: Option<usize>,
    /// It is there only to be compiled, like `const _: () = assert!(..)`, so its module's tests
    /// fail with it.
    pub is_assertion: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Test {
    /// Of a generated test, the whole path.
    pub function: String,
    /// What it is called, if not after its module and function.
    pub name: Option<String>,
    /// Where its `#[test]` is.
    pub marker: Range<usize>,
    pub is_ignored: bool,
    pub expectation: Expectation,
    pub marks: Marks,
    /// What the solution used, where there is no solution to measure.
    pub reference_fuel: Option<u64>,
}

/// What passes a test.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Expectation {
    Return,
    /// With a message that holds this.
    Panic(String),
    Compiles,
    CompileError,
}

impl Test {
    pub fn new(function: &str, expectation: Expectation, marks: Marks) -> Self {
        let (function, marker) = (function.to_owned(), 0..0);
        Self {
            function,
            name: None,
            marker,
            is_ignored: false,
            expectation,
            marks,
            reference_fuel: None,
        }
    }
}

impl Piece {
    /// Of a test, or of what may generate some.
    pub fn marks(&self) -> Option<&Marks> {
        let generated = self.generator.as_ref().map(|generator| &generator.marks);
        self.test.as_ref().map(|test| &test.marks).or(generated)
    }

    /// Whether it is surely a test or a source of them, and so no helper.
    pub fn is_trial(&self) -> bool {
        self.test.is_some() || self.generator.as_ref().is_some_and(|it| it.is_sure)
    }
}
