//! The six code-quality metrics. `docs/quality.md` states every rule and formula.
//!
//! A metric starts at 100 and loses points for each fault. Nothing is averaged over the code, so
//! adding code cannot dilute a fault.

mod commenting;
mod depth;
mod files;
mod layout;
mod names;
mod nesting;
mod outline;
mod parameters;
pub mod prose;
mod size;
mod syntax;
#[cfg(test)]
mod tests;
mod thresholds;
mod tokens;
mod usage;
mod walk;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use files::Source;
pub use names::says_nothing;
pub use syntax::{check_depth, same_tokens, with_syntax};
pub use thresholds::Thresholds;
use tokens::Lexed;

const METRICS: [&str; 6] = ["layout", "commenting", "names", "parameters", "size", "nesting"];
/// Findings listed for one metric; one more sums up the rest.
const LISTED: usize = 20;

/// The automatic quality mark of one exercise, with its reasons.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Quality {
    pub score: f64,
    pub metrics: Vec<Metric>,
    pub findings: Vec<Finding>,
}

/// One aspect of quality, from 0 to 100.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Metric {
    pub name: String,
    pub score: f64,
}

/// Where and why a metric lost points.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub metric: String,
    pub file: String,
    pub line: usize,
    pub message: String,
    pub hint: String,
}

impl Quality {
    /// Scores the mean of `metrics`, or 0 when there are none.
    pub fn new(metrics: Vec<Metric>, findings: Vec<Finding>) -> Self {
        let total = metrics.iter().fold(0.0, |total, metric| total + metric.score);
        Self { score: total / metrics.len().max(1) as f64, metrics, findings }
    }
}

/// A fault and its price.
#[derive(Debug, Clone)]
pub struct Deduction<'a> {
    pub file: &'a str,
    pub line: usize,
    pub points: f64,
    pub message: String,
    pub hint: &'static str,
}

/// Marks the files that rustc compiled. Both maps go from path to text.
pub fn measure(
    files: &BTreeMap<String, String>,
    starter: &BTreeMap<String, String>,
    thresholds: &Thresholds,
) -> Quality {
    syntax::on_parser_thread(|| {
        let starter: Vec<Lexed> = starter.values().flat_map(|text| Lexed::new(text)).collect();
        let sources = match files::own_code(files, &starter) {
            Ok(sources) => sources,
            Err(reason) => return tally(METRICS, METRICS.map(|_| vec![reason.clone()])),
        };
        tally(
            METRICS,
            [
                sources.iter().flat_map(|source| layout::judge(source, thresholds)).collect(),
                commenting::judge(&sources, &usage::substantial(&sources, &starter)),
                sources.iter().flat_map(|source| names::judge(source, thresholds)).collect(),
                sources.iter().flat_map(|source| parameters::judge(source, thresholds)).collect(),
                sources.iter().flat_map(|source| size::judge(source, thresholds)).collect(),
                sources.iter().flat_map(|source| nesting::judge(source, thresholds)).collect(),
            ],
        )
    })
}

/// Takes each metric's deductions from 100.
pub fn tally<const N: usize>(names: [&str; N], deductions: [Vec<Deduction>; N]) -> Quality {
    let total = |faults: &[Deduction]| faults.iter().map(|fault| fault.points).sum::<f64>();
    let (mut metrics, mut findings) = (Vec::new(), Vec::new());
    for (name, mut faults) in names.into_iter().zip(deductions) {
        // Shares such as three thirds must leave exactly nothing.
        let left = 100.0 - total(&faults);
        metrics.push(Metric { name: name.into(), score: if left < 1e-9 { 0.0 } else { left } });
        faults.sort_by_key(|fault| (fault.file, fault.line));
        if faults.len() > LISTED + 1 {
            let rest = faults.split_off(LISTED);
            faults.push(Deduction {
                points: total(&rest),
                message: format!("{} more findings, from here on, are not listed", rest.len()),
                hint: "Fix the ones above and test again to see the rest.",
                ..rest[0]
            });
        }
        findings.extend(faults.into_iter().map(|fault| Finding {
            metric: name.into(),
            file: fault.file.into(),
            line: fault.line,
            message: format!("{} (-{})", fault.message, (fault.points * 100.0).round() / 100.0),
            hint: fault.hint.into(),
        }));
    }
    Quality::new(metrics, findings)
}
