//! What an autograder tells the student.

use crate::base::arithmetic::{format_mark, weighted_mean};
use crate::course::Exercise;
use crate::report::self_test;
use crate::results::Answer;

pub fn has_hidden_cases(answer: &Answer) -> bool {
    answer.performance.iter().flat_map(|performance| &performance.cases).any(|case| case.hidden)
}

/// What the self-test would say, with nothing of the hidden cases.
pub fn feedback(exercise: &Exercise, answer: &Answer) -> String {
    let mut released = answer.clone();
    if let Some(performance) = released.performance.as_mut().filter(|_| has_hidden_cases(answer)) {
        performance.cases.retain(|case| !case.hidden);
        performance.tables.clear();
        let scores = performance.cases.iter().filter_map(|case| Some((case.score?, case.weight)));
        performance.absolute = Some(weighted_mean(scores));
    }
    // The student's kit has another seed, so a run's number means nothing there.
    for case in released.performance.iter_mut().flat_map(|performance| &mut performance.cases) {
        case.run = None;
    }
    self_test::text(&released, &exercise.file, &[])
}

/// A mark as a JSON number that reads as it does everywhere else.
pub fn rounded(mark: f64) -> f64 {
    format_mark(mark).parse().unwrap_or(mark)
}
