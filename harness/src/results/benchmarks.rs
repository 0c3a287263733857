//! The standard that a class set for comparative marks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Measure;

/// One exercise's benchmarks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Benchmarks {
    /// How many answers set them.
    pub attempts: usize,
    /// The class's percentile, by the name of the measure.
    pub measures: BTreeMap<String, f64>,
    /// Kept here because a floor may come from the class's own games, and so must freeze with it.
    #[serde(default)]
    pub floors: BTreeMap<String, f64>,
    /// Before its floor.
    pub quality: f64,
}

impl Benchmarks {
    /// The higher of the two is the measure's benchmark.
    pub fn class_and_floor(&self, measure: &Measure) -> (f64, f64) {
        let class = self.measures.get(&measure.name).copied().unwrap_or(0.0);
        (class, self.floors.get(&measure.name).copied().unwrap_or(measure.floor))
    }
}
