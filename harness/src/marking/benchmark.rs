//! What the class sets as the standard for comparative marks.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Rules;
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

/// One exercise's benchmarks, before their floors.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Benchmarks {
    /// How many attempts set them.
    pub attempts: usize,
    /// By the name of the measure.
    pub measures: BTreeMap<String, f64>,
    pub quality: f64,
}

impl Benchmarks {
    pub fn of<'a>(attempts: impl Iterator<Item = &'a Attempt>, rules: &Rules) -> Self {
        let mut measures: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        let mut qualities = Vec::new();
        for attempt in attempts.filter(|attempt| attempt.counts()) {
            qualities.push(attempt.quality.as_ref().map_or(0.0, |quality| quality.score));
            for measure in attempt.performance.iter().flat_map(|performance| &performance.measures)
            {
                measures.entry(measure.name.clone()).or_default().push(measure.value);
            }
        }
        Self {
            attempts: qualities.len(),
            measures: measures
                .into_iter()
                .map(|(name, values)| (name, percentile(values, rules.percentile)))
                .collect(),
            quality: percentile(qualities, rules.percentile),
        }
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
