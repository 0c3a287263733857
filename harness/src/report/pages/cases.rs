//! An attempt's cases, as rows of a page.

use serde::Serialize;

use crate::base::arithmetic::mean;
use crate::report::command::cost_marks;
use crate::results::{Case, Fault};

/// A curve of more runs than this is averaged down.
const MOST_POINTS: usize = 100;

#[derive(Serialize)]
pub struct Row<'a> {
    name: &'a str,
    hidden: bool,
    score: Option<f64>,
    summary: &'a str,
    fault: Option<&'a Fault>,
    /// What to try, unless an earlier row has said it.
    next: Option<&'a str>,
    evidence: Option<&'a str>,
    curve: Option<Curve>,
    command: Option<String>,
    pub clip: Option<&'a str>,
}

#[derive(Serialize)]
struct Curve {
    /// For an SVG polyline, in a box of 100 by 100.
    points: String,
    runs: usize,
    first: u8,
    last: u8,
}

/// `command` gives the way to replay a case, if the reader has one.
pub fn rows<'a>(cases: &'a [Case], command: impl Fn(&Case) -> Option<String>) -> Vec<Row<'a>> {
    let mut said = Vec::new();
    let row = |case: &'a Case| {
        let next = case.fault.as_ref().map(|fault| fault.hint.as_str()).or(case.advice.as_deref());
        let next = next.filter(|next| !said.contains(next));
        said.extend(next);
        Row {
            name: &case.name,
            hidden: case.hidden,
            score: case.score,
            summary: &case.summary,
            fault: case.fault.as_ref(),
            next,
            evidence: case.evidence.as_deref(),
            curve: curve(&case.curve),
            command: command(case).filter(|_| cost_marks(case)),
            clip: None,
        }
    };
    cases.iter().map(row).collect()
}

fn curve(scores: &[u8]) -> Option<Curve> {
    let [first, .., last] = *scores else { return None };
    let stretches = scores.chunks(scores.len().div_ceil(MOST_POINTS));
    let step = 100.0 / (stretches.len() - 1) as f64;
    let point = |(index, stretch): (usize, &[u8])| {
        let score = mean(stretch.iter().map(|&score| f64::from(score)));
        format!("{:.0},{:.0}", index as f64 * step, 100.0 - score)
    };
    let points = Vec::from_iter(stretches.enumerate().map(point)).join(" ");
    Some(Curve { points, runs: scores.len(), first, last })
}
