//! One student's mark, step by step, from raw results to the total.
//!
//! Every value is one that marking stored or computes with the same function, so the steps cannot
//! disagree with the mark.

use crate::base::arithmetic::{counted, format_mark, weighted_mean};
use crate::results::{
    Answer, Curve, ExerciseSummary, HandInStatus, Marks, Override, Part, Performance, Results,
    Rules, Student, Total,
};

#[derive(Debug, Clone, PartialEq)]
pub struct Derivation {
    /// Each exercise's name and steps, in the course's order. Empty unless the work was accepted.
    pub exercises: Vec<(String, Vec<Step>)>,
    pub total: Vec<Step>,
}

#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Step {
    pub label: String,
    /// How the value came about. It may hold other people's text, unescaped.
    pub working: String,
    /// As every output shows it. Empty for a remark, or where there is no mark.
    pub value: String,
    /// It names a hidden case or quotes staff, so students must not see it.
    pub private: bool,
}

impl Step {
    fn new(label: impl Into<String>, working: impl Into<String>, value: Option<f64>) -> Self {
        let value = value.map(format_mark).unwrap_or_default();
        Self { label: label.into(), working: working.into(), value, private: false }
    }

    fn private(self, private: bool) -> Self {
        Self { private, ..self }
    }
}

pub fn derivation(results: &Results, student: &Student) -> Derivation {
    let steps = |(answer, exercise): (&Answer, &ExerciseSummary)| {
        (exercise.name.clone(), exercise_steps(answer, exercise, results))
    };
    Derivation {
        exercises: student.exercises.iter().zip(&results.exercises).map(steps).collect(),
        total: total_steps(results, student),
    }
}

fn exercise_steps(answer: &Answer, exercise: &ExerciseSummary, results: &Results) -> Vec<Step> {
    let rules = &results.rules;
    let mut steps = Vec::new();
    let earned = answer.earned();
    match (answer.parts(), answer.performance.as_ref().filter(|_| answer.counts())) {
        (Some(marks), Some(performance)) => {
            steps.extend(absolute(performance, marks));
            steps.extend(comparative(performance, marks, exercise, results));
            steps.push(part("functionality", &marks.functionality, rules));
            steps.extend(quality(answer, marks, exercise, rules));
            let parts = [marks.functionality.mark, marks.quality.mark];
            steps.push(Step::new("mark", blend(parts, rules.quality), earned));
        }
        (Some(_), None) => steps.push(Step::new("mark", answer.note().unwrap_or_default(), earned)),
        (None, _) => {
            steps.push(Step::new("cause", answer.note().unwrap_or_default(), None).private(true));
            steps.push(Step::new("mark", "botmark left it for the instructor to mark", None));
        }
    }
    steps.extend(answer.overridden.iter().flat_map(overriding));
    steps
}

fn absolute(performance: &Performance, marks: &Marks) -> Vec<Step> {
    let cases = &performance.cases;
    let is_even = cases.iter().all(|case| case.weight == cases[0].weight);
    let mut steps = Vec::new();
    for case in cases {
        let weight = if is_even { String::new() } else { format!(" (weight {})", case.weight) };
        let working = format!("{}{weight}", case.summary);
        steps.push(Step::new(&case.name, working, case.score).private(case.hidden));
    }
    if let Some(absolute) = marks.functionality.absolute {
        let scores = cases.iter().filter_map(|case| Some((case.score?, case.weight)));
        // A kind may also cap or scale its cases' mean.
        let how = match (format_mark(weighted_mean(scores)) == format_mark(absolute), is_even) {
            (true, true) => "the mean of",
            (true, false) => "the weighted mean of",
            (false, _) => "by the exercise's rules, from",
        };
        let hidden = match cases.iter().filter(|case| case.hidden).count() {
            0 => String::new(),
            hidden => format!(", {hidden} of them hidden"),
        };
        let working = format!("{how} {}{hidden}", counted(cases.len(), "score"));
        steps.push(Step::new("absolute functionality", working, Some(absolute)));
    }
    steps
}

fn comparative(
    performance: &Performance,
    marks: &Marks,
    exercise: &ExerciseSummary,
    results: &Results,
) -> Vec<Step> {
    let Some(curve) = exercise.scheme.comparative else { return Vec::new() };
    let benchmarks = &exercise.benchmarks;
    let frozen = results.frozen_by.map(|number| format!(", frozen by publication {number}"));
    let source = format!(
        "percentile {} of the class's {}, or the floor if that is higher{}",
        results.rules.percentile,
        counted(benchmarks.attempts, "attempt"),
        frozen.unwrap_or_default()
    );
    let mut steps = vec![Step::new("benchmarks", source, None)];
    for measure in &performance.measures {
        let (class, floor) = benchmarks.class_and_floor(measure);
        let is_hidden =
            performance.cases.iter().any(|case| case.hidden && case.name == measure.name);
        let mark = curve.mark(measure.value, class.max(floor));
        let working = share(curve, measure.value, class, floor);
        let label = format!("{} against the class", measure.name);
        steps.push(Step::new(label, working, Some(mark)).private(is_hidden));
    }
    let working = format!("the mean of {}", counted(performance.measures.len(), "comparison"));
    steps.push(Step::new("comparative functionality", working, marks.functionality.comparative));
    steps
}

fn quality(answer: &Answer, marks: &Marks, exercise: &ExerciseSummary, rules: &Rules) -> Vec<Step> {
    let metrics = answer.quality.iter().flat_map(|quality| &quality.metrics);
    let listed: Vec<String> =
        metrics.map(|metric| format!("{} {}", metric.name, format_mark(metric.score))).collect();
    let score = answer.metrics();
    let mut steps =
        vec![Step::new("metrics", format!("the mean of {}", listed.join(", ")), Some(score))];
    let scaled = if marks.quality_scale < 1.0 {
        let (functionality, gate) = (format_mark(marks.functionality.mark), rules.quality_gate);
        format!(" × {functionality} / {gate}, as functionality is under {gate}")
    } else {
        String::new()
    };
    for inspection in &answer.inspections {
        let stale = if inspection.stale { "of earlier work, so not counted" } else { "" };
        let parts = [inspection.marker.as_str(), stale, &inspection.comment];
        let working = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": ");
        steps.push(Step::new("inspection", working, Some(inspection.mark)).private(true));
    }
    let working = match answer.current_inspections().count() {
        0 => format!("automatic: {}{scaled}", format_mark(score)),
        1 => "by inspection".to_owned(),
        markers => format!("by inspection: the mean of {markers} markers' marks"),
    };
    steps.push(Step::new("absolute quality", working, marks.quality.absolute));
    if let Some(mark) = marks.quality.comparative {
        let share = share(Curve::Share, score, exercise.benchmarks.quality, rules.quality_floor);
        steps.push(Step::new("comparative quality", share + &scaled, Some(mark)));
    }
    steps.push(part("quality", &marks.quality, rules));
    steps
}

fn total_steps(results: &Results, student: &Student) -> Vec<Step> {
    let notes = student.record.notes.join("; ");
    let mut steps =
        match (student.standing, Total::earned(student, &results.exercises, &results.rules)) {
            (HandInStatus::Accepted, Some(total)) => sum(results, student, &total),
            (HandInStatus::Rejected, _) => {
                vec![Step::new("total", format!("rejected: {notes}"), Some(0.0))]
            }
            (HandInStatus::Missing, _) => vec![Step::new("total", "nothing was handed in", None)],
            (HandInStatus::Accepted, None) => {
                vec![Step::new("total", "an exercise has no mark yet", None)]
            }
            (HandInStatus::NeedsAttention, _) => vec![
                Step::new("cause", notes, None).private(true),
                Step::new("total", "the instructor must look at the hand-in", None),
            ],
        };
    steps.extend(student.overridden.iter().flat_map(overriding));
    steps
}

fn sum(results: &Results, student: &Student, total: &Total) -> Vec<Step> {
    let possible = Total::possible(&results.exercises, &results.rules);
    let mut steps = Vec::new();
    for (answer, exercise) in student.exercises.iter().zip(&results.exercises) {
        let mark = answer.marks.as_ref().map_or(0.0, |marks| marks.mark);
        let share = exercise.weight / possible;
        let (working, points) = if total.counted.contains(&exercise.name) {
            (format!("{}% of {}", percent(share * 100.0), format_mark(mark)), Some(mark * share))
        } else if exercise.weight == 0.0 {
            ("for feedback only".to_owned(), None)
        } else {
            (format!("{} is not among the best {}", format_mark(mark), results.rules.best), None)
        };
        steps.push(Step::new(&exercise.name, working, points));
    }
    let working = format!("the sum over {}", counted(total.counted.len(), "exercise"));
    let record = &student.record;
    if record.penalty_percent > 0.0 {
        steps.push(Step::new("before the penalty", working, Some(total.before_penalty)));
        let (before, lost) =
            (format_mark(total.before_penalty), percent(record.penalty_percent.min(100.0)));
        let working =
            format!("{before} less {lost}%, for {} late", counted(record.days_late, "day"));
        steps.push(Step::new("total", working, Some(total.mark)));
    } else {
        steps.push(Step::new("total", working, Some(total.mark)));
    }
    steps
}

fn overriding(decision: &Override) -> Vec<Step> {
    let remark = decision.remark().map(|remark| Step::new("override", remark, None).private(true));
    let mark = Step::new("overridden to", "set by the instructor", Some(decision.mark));
    remark.into_iter().chain([mark]).collect()
}

fn part(label: &str, part: &Part, rules: &Rules) -> Step {
    let working = match (part.absolute, part.comparative) {
        (Some(absolute), Some(comparative)) => blend([absolute, comparative], rules.comparative),
        (None, Some(_)) => "the comparative mark alone".to_owned(),
        (_, None) => "the absolute mark alone".to_owned(),
    };
    Step::new(label, working, Some(part.mark))
}

fn blend(marks: [f64; 2], second_percent: f64) -> String {
    let [first, second] = marks.map(format_mark);
    format!(
        "{}% of {first} + {}% of {second}",
        percent(100.0 - second_percent),
        percent(second_percent)
    )
}

fn share(curve: Curve, score: f64, class: f64, floor: f64) -> String {
    let benchmark = class.max(floor);
    let share = format!("{} / {}", format_mark(score), format_mark(benchmark));
    let share = if curve == Curve::SquareRoot { format!("√({share})") } else { share };
    let floored = if floor > class { " (the floor)" } else { "" };
    format!("100 × {share}{floored}{}", if score > benchmark { ", capped at 100" } else { "" })
}

fn percent(value: f64) -> String {
    format_mark(value).trim_end_matches('0').trim_end_matches('.').to_owned()
}
