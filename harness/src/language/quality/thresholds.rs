//! The `[quality]` table of `assignment.toml`.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::defaults::Defaults;

/// The limits within which code loses nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Thresholds {
    #[serde(deserialize_with = "within::<_, 40, 1000>")]
    pub max_line_length: usize,
    #[serde(deserialize_with = "within::<_, 1, 100>")]
    pub max_parameters: usize,
    #[serde(deserialize_with = "within::<_, 5, 1000>")]
    pub max_statements: usize,
    #[serde(deserialize_with = "within::<_, 1, 100>")]
    pub max_nesting: usize,
    /// The most statements over which a variable may have a name of one or two letters.
    #[serde(deserialize_with = "within::<_, 0, 1000>")]
    pub short_name_scope: usize,
}

impl Default for Thresholds {
    fn default() -> Self {
        Defaults::untouched("quality")
    }
}

fn within<'de, D: Deserializer<'de>, const LEAST: usize, const MOST: usize>(
    input: D,
) -> Result<usize, D::Error> {
    let value = i64::deserialize(input)?;
    usize::try_from(value).ok().filter(|value| (LEAST..=MOST).contains(value)).ok_or_else(|| {
        D::Error::custom(format!("{value} is out of range: use a number from {LEAST} to {MOST}"))
    })
}
