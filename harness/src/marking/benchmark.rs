//! What the class sets as the standard for comparative marks.

use std::collections::BTreeMap;

use crate::results::{Answer, Benchmarks, Curve, Rules};

impl Curve {
    pub fn mark(self, score: f64, benchmark: f64) -> f64 {
        // Against a benchmark of 0, anything is full marks and nothing is none.
        let share = if score <= 0.0 { 0.0 } else { (score / benchmark).min(1.0) };
        100.0 * if self == Self::SquareRoot { share.sqrt() } else { share }
    }
}

impl Benchmarks {
    pub fn of<'a>(answers: impl Iterator<Item = &'a Answer>, rules: &Rules) -> Self {
        let mut measures: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        let mut floors: BTreeMap<String, f64> = BTreeMap::new();
        let mut qualities = Vec::new();
        for answer in answers.filter(|answer| answer.counts()) {
            qualities.push(answer.metrics());
            for measure in answer.performance.iter().flat_map(|performance| &performance.measures) {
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
