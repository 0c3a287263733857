//! The `[marking]` table of `assignment.toml`.

use serde::{Deserialize, Serialize};

use crate::base::defaults::Defaults;
use crate::base::input::{percent, whole};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    /// Quality's share of an exercise. The rest is functionality.
    #[serde(deserialize_with = "percent")]
    pub quality: f64,
    /// The comparative mark's share of a part that is marked both ways.
    #[serde(deserialize_with = "percent")]
    pub comparative: f64,
    /// How many of a student's exercises count.
    #[serde(deserialize_with = "whole::<1, 1000, _, _>")]
    pub best: usize,
    /// The class's benchmark is this percentile of its scores.
    #[serde(deserialize_with = "percent")]
    pub percentile: f64,
    #[serde(deserialize_with = "percent")]
    pub quality_floor: f64,
    /// Automatic quality is scaled down when functionality is under this; 0 turns that off.
    #[serde(deserialize_with = "percent")]
    pub quality_gate: f64,
    /// Markers whose inspection marks are further apart than this are listed.
    #[serde(deserialize_with = "percent")]
    pub disagreement: f64,
    /// Identical work has one place in a benchmark, however many hand it in.
    #[serde(default)]
    pub identical_once: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Defaults::untouched("marking")
    }
}

impl Rules {
    /// The most that exercises can add up to, given each one's weight and whether it is required.
    pub fn full_weight(&self, weights: impl Iterator<Item = (f64, bool)>) -> f64 {
        let mut weights = Vec::from_iter(weights);
        self.keep_best(&mut weights, |it| *it);
        weights.iter().map(|(weight, _)| weight).sum()
    }

    /// Leaves the exercises that count: those that are required, then those with the most points.
    pub fn keep_best<T>(&self, all: &mut Vec<T>, points_and_required: impl Fn(&T) -> (f64, bool)) {
        all.sort_by(|a, b| {
            let (a, b) = (points_and_required(a), points_and_required(b));
            b.1.cmp(&a.1).then(b.0.total_cmp(&a.0))
        });
        all.truncate(self.best);
    }
}
