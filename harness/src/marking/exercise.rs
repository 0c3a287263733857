//! One answer's mark.

use crate::base::arithmetic::{mean, weighted_mean};
use crate::results::{
    Answer, AnswerStatus, Benchmarks, Curve, Marks, Part, Performance, Rules, Scheme,
};

impl Part {
    fn new(absolute: Option<f64>, comparative: Option<f64>, rules: &Rules) -> Self {
        let mark = match (absolute, comparative) {
            (Some(absolute), Some(comparative)) => blend(absolute, comparative, rules.comparative),
            _ => absolute.or(comparative).unwrap_or(0.0),
        };
        Self { absolute, comparative, mark }
    }
}

fn blend(first: f64, second: f64, second_percent: f64) -> f64 {
    weighted_mean([(first, 100.0 - second_percent), (second, second_percent)])
}

/// Before any override. `None` when only a person can say.
pub fn mark_answer(
    answer: &Answer,
    scheme: Scheme,
    benchmarks: &Benchmarks,
    rules: &Rules,
) -> Option<Marks> {
    if matches!(answer.status, AnswerStatus::NeedsAttention | AnswerStatus::Held) {
        return None;
    }
    if answer.by_hand && answer.counts() {
        return answer.inspected().map(|mark| Marks { mark, ..Marks::default() });
    }
    let Some(performance) = answer.performance.as_ref().filter(|_| answer.counts()) else {
        return Some(Marks::default());
    };
    let compared = scheme.comparative.map(|curve| compare(performance, curve, benchmarks));
    let functionality =
        Part::new(performance.absolute.filter(|_| scheme.absolute), compared, rules);

    let quality_scale = if rules.quality_gate > 0.0 {
        (functionality.mark / rules.quality_gate).min(1.0)
    } else {
        1.0
    };
    let metrics = answer.metrics();
    let against_class = Curve::Share.mark(metrics, benchmarks.quality.max(rules.quality_floor));
    let compared = scheme.comparative_quality.then_some(against_class * quality_scale);
    let absolute = answer.inspected().unwrap_or(metrics * quality_scale);
    let quality = Part::new(Some(absolute), compared, rules);

    let mark = blend(functionality.mark, quality.mark, rules.quality);
    Some(Marks { functionality, quality, quality_scale, mark })
}

fn compare(performance: &Performance, curve: Curve, benchmarks: &Benchmarks) -> f64 {
    mean(performance.measures.iter().map(|measure| {
        let (class, floor) = benchmarks.class_and_floor(measure);
        curve.mark(measure.value, class.max(floor))
    }))
}
