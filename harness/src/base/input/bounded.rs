//! Numbers that are checked as they are read, so that a bad one is reported with its line.
//! For `#[serde(deserialize_with = "...")]`.

use serde::de::Error;
use serde::{Deserialize, Deserializer};

/// A whole number from `MIN` to `MAX`.
pub fn whole<'de, const MIN: i64, const MAX: i64, D: Deserializer<'de>, T: TryFrom<i64>>(
    input: D,
) -> Result<T, D::Error> {
    let value = i64::deserialize(input)?;
    let fitting = (MIN..=MAX).contains(&value).then(|| T::try_from(value).ok()).flatten();
    fitting.ok_or_else(|| {
        D::Error::custom(format!("{value} is out of range: expected {MIN} to {MAX}"))
    })
}

/// A number from 0 to 100.
pub fn percent<'de, D: Deserializer<'de>>(input: D) -> Result<f64, D::Error> {
    let value = f64::deserialize(input)?;
    match (0.0..=100.0).contains(&value) {
        true => Ok(value),
        false => Err(D::Error::custom(format!("{value} is out of range: expected 0 to 100"))),
    }
}
