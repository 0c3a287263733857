//! Greedy's and Quick's keys in `assignment.toml`.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::defaults::Defaults;
use crate::base::input::{percent, whole};

#[derive(Debug, Serialize, Deserialize)]
pub struct Settings {
    pub released: PathBuf,
    pub hidden: PathBuf,
    #[serde(deserialize_with = "whole::<1, 10_000, _, _>")]
    pub generations: u32,
    #[serde(deserialize_with = "whole::<1, 10_000, _, _>")]
    pub counted: usize,
    /// The most on one maze.
    #[serde(deserialize_with = "whole::<1, 1000, _, _>")]
    pub trials: usize,
    /// Of the mean over the mazes. Trials stop when it is reached.
    #[serde(deserialize_with = "percent")]
    pub standard_error: f64,
    /// Trials also stop when a bot has used this much in all.
    #[serde(deserialize_with = "whole::<100_000, 100_000_000_000_000, _, _>")]
    pub trials_fuel: u64,
    #[serde(deserialize_with = "whole::<1, 1_000_000, _, _>")]
    pub moves: u32,
    #[serde(deserialize_with = "whole::<100_000, 100_000_000_000, _, _>")]
    pub fuel: u64,
    #[serde(deserialize_with = "whole::<1, 10_000, _, _>")]
    pub fuel_strikes: u32,
    /// Moves no mark, so it is kept out of the terms.
    #[serde(skip_serializing, deserialize_with = "whole::<1, 1_000_000, _, _>")]
    pub backstop_seconds: u64,
    #[serde(deserialize_with = "whole::<2, 1024, _, _>")]
    pub memory_mib: usize,
    #[serde(deserialize_with = "whole::<0, 1024, _, _>")]
    pub message_kib: usize,
    #[serde(deserialize_with = "percent")]
    pub benchmark_floor: f64,
    #[serde(deserialize_with = "percent")]
    pub reference_score: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Defaults::untouched("solo")
    }
}
