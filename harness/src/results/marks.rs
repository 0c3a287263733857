//! Marks: of a part, of an exercise, and in total.

use serde::{Deserialize, Serialize};

/// Which parts of an exercise are marked which way. Quality is always marked absolutely.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Scheme {
    pub absolute: bool,
    pub comparative: Option<Curve>,
    pub comparative_quality: bool,
}

impl Scheme {
    /// Nothing depends on the class.
    pub const ABSOLUTE: Self =
        Self { absolute: true, comparative: None, comparative_quality: false };
    /// There is no functionality, and a marker gives the whole mark.
    pub const BY_HAND: Self = Self { absolute: false, ..Self::ABSOLUTE };
}

/// How a score's share of the benchmark becomes a mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Curve {
    Share,
    /// For scores that compound.
    SquareRoot,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    pub functionality: Part,
    /// What is automatic in it is already scaled by `quality_scale`.
    pub quality: Part,
    /// From 0 to 1: tidy code that does not work earns little.
    pub quality_scale: f64,
    pub mark: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub absolute: Option<f64>,
    pub comparative: Option<f64>,
    pub mark: f64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Total {
    /// The exercises that count, in the course's order.
    pub counted: Vec<String>,
    pub before_penalty: f64,
    pub mark: f64,
}
