//! Marks worked out by hand from the rules.

use proptest::prelude::*;

use super::benchmark::percentile;
use super::*;
use crate::base::arithmetic::format_mark;
use crate::results::{
    Answer, AnswerStatus, Curve, ExerciseSummary, HandIn, Hidden, Measure, Metric, Override,
    Performance, Quality, Rules, Scheme, Student, StudentView,
};

const BOTH: Scheme =
    Scheme { absolute: true, comparative: Some(Curve::Share), comparative_quality: true };

fn answer(score: f64, quality: f64) -> Answer {
    let measures = vec![Measure { name: "maze".into(), value: score, floor: 50.0 }];
    Answer {
        performance: Some(Performance {
            absolute: Some(score),
            measures,
            ..Performance::default()
        }),
        quality: Some(Quality::new(
            vec![Metric { name: "layout".into(), score: quality }],
            Vec::new(),
        )),
        ..Answer::new("exercise", AnswerStatus::Ok)
    }
}

fn class(scheme: Scheme, weights: &[f64], students: Vec<Vec<Answer>>) -> Results {
    let summary = |(index, weight): (usize, &f64)| {
        ExerciseSummary::new(&format!("e{index}"), "kind", *weight, scheme)
    };
    let student = |(number, exercises): (usize, _)| Student {
        exercises,
        ..Student::new(&format!("u{number}"), None, HandInStatus::Accepted, HandIn::default())
    };
    let mut results = Results {
        exercises: weights.iter().enumerate().map(summary).collect(),
        students: students.into_iter().enumerate().map(student).collect(),
        ..Results::default()
    };
    mark_class(&mut results);
    results
}

fn totals(results: &Results) -> Vec<String> {
    results
        .students
        .iter()
        .map(|student| {
            student.total.as_ref().map_or(String::new(), |total| format_mark(total.mark))
        })
        .collect()
}

#[test]
fn a_class_of_three() {
    // The benchmarks are 60 + 0.8 * 20 = 76, and 80 + 0.8 * 20 = 96 for quality.
    let results = class(
        BOTH,
        &[25.0],
        vec![vec![answer(80.0, 100.0)], vec![answer(60.0, 48.0)], vec![answer(19.0, 80.0)]],
    );
    // 0.7 * 90 + 30;  0.7 * (60 + 78.947) / 2 + 0.3 * 49;  0.7 * 22 + 0.3 * (22 / 40) * (80 + 83.333) / 2
    assert_eq!(totals(&results), ["93.00", "63.33", "28.88"]);
}

#[test]
fn a_weak_class_is_held_to_the_floor_and_failures_set_no_benchmark() {
    let starter = Answer { unchanged: true, ..answer(90.0, 100.0) };
    let broken = Answer::new("exercise", AnswerStatus::CompileError);
    let results = class(BOTH, &[25.0], vec![vec![answer(40.0, 25.0)], vec![starter], vec![broken]]);
    // 0.7 * (40 + 80) / 2 + 0.3 * (25 + 50) / 2
    assert_eq!(totals(&results), ["53.25", "0.00", "0.00"]);
    assert_eq!(results.exercises[0].benchmarks.attempts, 1);
}

#[test]
fn the_best_four_count_and_then_the_penalty() {
    let work = [50.0, 90.0, 40.0, 70.0, 80.0, 100.0].map(|mark| answer(mark, mark));
    let mut results =
        class(Scheme::ABSOLUTE, &[25.0, 25.0, 25.0, 25.0, 25.0, 0.0], vec![work.into()]);
    assert_eq!(totals(&results), ["72.50"]);
    assert_eq!(results.students[0].total.as_ref().unwrap().counted, ["e0", "e1", "e3", "e4"]);
    results.students[0].record.penalty_percent = 10.0;
    mark_class(&mut results);
    assert_eq!(totals(&results), ["65.25"]);
}

#[test]
fn our_fault_is_neither_a_zero_nor_a_pass() {
    let results = class(
        Scheme::ABSOLUTE,
        &[25.0; 2],
        vec![vec![answer(100.0, 100.0), Answer::new("e1", AnswerStatus::NeedsAttention)]],
    );
    assert_eq!(
        (results.students[0].status, totals(&results)),
        (MarkStatus::NeedsAttention, vec![String::new()])
    );
}

#[test]
fn overrides_come_before_the_best_and_the_penalty_and_the_total_s_comes_last() {
    let work = [50.0, 90.0, 40.0].map(|mark| answer(mark, mark));
    let mut results = class(Scheme::ABSOLUTE, &[25.0; 3], vec![work.into()]);
    let set = |mark| Some(Override { mark, ..Override::default() });
    results.rules.best = 2;
    results.students[0].record.penalty_percent = 10.0;
    results.students[0].exercises[2].overridden = set(70.0);
    mark_class(&mut results);
    assert_eq!(totals(&results), ["72.00"]);
    results.students[0].overridden = set(99.0);
    mark_class(&mut results);
    let view = StudentView::new(&results, &results.students[0], &[], Hidden::Scores);
    let steps = Derivation::for_student(&view).total;
    let values: Vec<&str> = steps.iter().map(|step| step.value.as_str()).collect();
    assert_eq!(values, ["", "45.00", "35.00", "80.00", "72.00", "99.00"]);
}

#[test]
fn frozen_benchmarks_keep_their_floors() {
    let mut results = class(BOTH, &[25.0], vec![vec![answer(40.0, 100.0)]]);
    results.frozen_by = Some(1);
    let mut late = results.students[0].clone();
    late.exercises[0].performance.as_mut().unwrap().measures[0].floor = 95.0;
    results.students.push(late);
    mark_class(&mut results);
    assert_eq!(totals(&results), ["72.00", "72.00"]);
}

#[test]
fn curves_percentiles_and_rounding() {
    assert_eq!(
        [250.0, 0.0, 2000.0].map(|total| Curve::SquareRoot.mark(total, 1000.0)),
        [50.0, 0.0, 100.0]
    );
    assert_eq!(percentile((0..=10).map(f64::from).collect(), 90.0), 9.0);
    assert_eq!([87.125, 1.005, 99.994, 0.0].map(format_mark), ["87.13", "1.01", "99.99", "0.00"]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn full_marks_are_exactly_100_whatever_the_weights(parts in prop::collection::vec(1u8..30, 1..8), quality in 1u8..8) {
        let weights: Vec<f64> = parts.iter().map(|&parts| 100.0 / f64::from(parts)).collect();
        let mut results = class(BOTH, &weights, vec![vec![answer(100.0, 100.0); weights.len()]]);
        results.rules = Rules { quality: 100.0 / f64::from(quality), comparative: 100.0 / 3.0, ..Rules::default() };
        mark_class(&mut results);
        prop_assert_eq!(results.students[0].total.as_ref().unwrap().mark, 100.0);
    }

    #[test]
    fn a_better_score_never_gives_a_lower_mark(scores in prop::collection::vec(0.0..100.0, 2..12)) {
        let results = class(BOTH, &[25.0], scores.iter().map(|&score| vec![answer(score, 70.0)]).collect());
        let mark = |index: usize| results.students[index].total.as_ref().unwrap().mark;
        prop_assert!((1..scores.len()).all(|other| scores[0] < scores[other] || mark(0) >= mark(other)));
    }
}
