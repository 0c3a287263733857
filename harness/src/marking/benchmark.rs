//! What the class sets as the standard for comparative marks.

use std::collections::BTreeMap;

use crate::results::{Answer, Author, Benchmarks, Curve, Rules, Student};

impl Curve {
    pub fn mark(self, score: f64, benchmark: f64) -> f64 {
        // Against a benchmark of 0, anything is full marks and nothing is none.
        let share = if score <= 0.0 { 0.0 } else { (score / benchmark).min(1.0) };
        100.0 * if self == Self::SquareRoot { share.sqrt() } else { share }
    }
}

impl Benchmarks {
    /// Of the exercise at that place in the course.
    pub fn of(students: &[Student], exercise: usize, rules: &Rules) -> Self {
        let places = places(students, exercise, rules);
        let mut measures: BTreeMap<String, Vec<f64>> = BTreeMap::new();
        let mut floors: BTreeMap<String, f64> = BTreeMap::new();
        for answers in &places {
            let mut values: BTreeMap<&String, Vec<f64>> = BTreeMap::new();
            let performances = answers.iter().flat_map(|answer| &answer.performance);
            for measure in performances.flat_map(|performance| &performance.measures) {
                values.entry(&measure.name).or_default().push(measure.value);
                let floor = floors.entry(measure.name.clone()).or_default();
                *floor = floor.max(measure.floor);
            }
            for (name, values) in values {
                measures.entry(name.clone()).or_default().push(percentile(values, 50.0));
            }
        }
        let quality = |answers: &Vec<&Answer>| {
            percentile(answers.iter().map(|answer| answer.metrics()).collect(), 50.0)
        };
        Self {
            attempts: places.len(),
            measures: measures
                .into_iter()
                .map(|(name, values)| (name, percentile(values, rules.percentile)))
                .collect(),
            floors,
            quality: percentile(places.iter().map(quality).collect(), rules.percentile),
        }
    }
}

/// The answers that share each place in a benchmark. Copies may differ in comments and in luck, so
/// their median counts.
fn places<'a>(students: &'a [Student], exercise: usize, rules: &Rules) -> Vec<Vec<&'a Answer>> {
    let by_author: BTreeMap<Author, &Answer> = students
        .iter()
        .filter_map(|student| Some((student.author(), student.exercises.get(exercise)?)))
        .filter(|(_, answer)| answer.counts())
        .collect();
    let mut places: BTreeMap<Result<&String, Author>, Vec<&Answer>> = BTreeMap::new();
    for (author, answer) in by_author {
        let shared = answer.essence().filter(|_| rules.identical_once);
        places.entry(shared.ok_or(author)).or_default().push(answer);
    }
    places.into_values().collect()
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
