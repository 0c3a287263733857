//! What the class sets as the standard for comparative marks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Rules;
use crate::exercise::Measure;
use crate::results::Attempt;

/// How a score's share of the benchmark becomes a mark.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Curve {
    Share,
    /// For scores that compound.
    SquareRoot,
}

impl Curve {
    pub fn mark(self, score: f64, benchmark: f64) -> f64 {
        // Against a benchmark of 0, anything is full marks and nothing is none.
        let share = if score <= 0.0 { 0.0 } else { (score / benchmark).min(1.0) };
        100.0 * if self == Self::SquareRoot { share.sqrt() } else { share }
    }
}

/// One exercise's benchmarks.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Benchmarks {
    /// How many attempts set them.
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
    pub fn of<'a>(attempts: impl Iterator<Item = &'a Attempt>, rules: &Rules) -> Self {
        let mut measures: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        let mut floors: BTreeMap<String, f64> = BTreeMap::new();
        let mut qualities = Vec::new();
        for attempt in attempts.filter(|attempt| attempt.counts()) {
            qualities.push(attempt.metrics());
            for measure in attempt.performance.iter().flat_map(|performance| &performance.measures)
            {
                measures.entry(measure.name.clone()).or_default().push(measure.value);
                let floor = floors.entry(measure.name.clone()).or_default();
                *floor = floor.max(measure.floor);
            }
        }
        Self {
            attempts: qualities.len(),
            measures: measures
                .into_iter()
                .map(|(name, values)| (name, percentile(values, rules.percentile)))
                .collect(),
            floors,
            quality: percentile(qualities, rules.percentile),
        }
    }

    /// The higher of the two is the measure's benchmark.
    pub fn class_and_floor(&self, measure: &Measure) -> (f64, f64) {
        let class = self.measures.get(&measure.name).copied().unwrap_or(0.0);
        (class, self.floors.get(&measure.name).copied().unwrap_or(measure.floor))
    }
}

/// Interpolated between the two nearest values, as a spreadsheet's `PERCENTILE` is; 0 of none.
pub fn percentile(mut values: Vec<f64>, percent: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let position = values.len().saturating_sub(1) as f64 * percent / 100.0;
    match (values.get(position.floor() as usize), values.get(position.ceil() as usize)) {
        (Some(below), Some(above)) => below + (above - below) * position.fract(),
        _ => 0.0,
    }
}
