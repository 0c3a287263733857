//! How much of a marking students are shown.

use serde::Deserialize;

/// The `[feedback]` table of `assignment.toml`.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Disclosure {
    pub hidden: Hidden,
}

/// What students are shown of hidden cases.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Hidden {
    /// For autograders, where handing in again and again would probe them.
    #[serde(skip)]
    Nothing,
    #[default]
    Scores,
    Everything,
}
