//! An answer's cases, as rows of a page.

use serde::Serialize;

use crate::base::arithmetic::mean;
use crate::results::{CaseView, Fault};

/// A curve of more runs than this is averaged down.
const MOST_POINTS: usize = 100;

#[derive(Serialize)]
pub struct Row<'a> {
    name: String,
    hidden: bool,
    score: Option<f64>,
    summary: &'a str,
    fault: Option<&'a Fault>,
    /// What to try, unless an earlier row has said it.
    next: Option<&'a str>,
    evidence: Option<&'a str>,
    curve: Option<Curve>,
    #[serde(skip)]
    cost_marks: bool,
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

impl Row<'_> {
    /// Shows the way to replay the case, if it cost marks.
    pub fn offer(&mut self, command: impl FnOnce() -> String) {
        self.command = self.cost_marks.then(command);
    }
}

pub fn rows<'a>(cases: &[CaseView<'a>]) -> Vec<Row<'a>> {
    let mut said = Vec::new();
    let row = |case: &CaseView<'a>| {
        let next = case.next().filter(|next| !said.contains(next));
        said.extend(next);
        Row {
            name: case.name.clone(),
            hidden: case.hidden,
            score: case.score,
            summary: case.details.summary,
            fault: case.details.fault,
            next,
            evidence: case.details.evidence,
            curve: curve(case.details.curve),
            cost_marks: case.cost_marks(),
            command: None,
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
