//! The steps of a derivation that come from markers.

use super::Step;
use crate::base::arithmetic::figure;
use crate::results::{Answer, AnswerView, ExerciseView, ReadingView};

/// How each rubric adds up and, for `staff`, who gave what.
pub fn inspections(
    answer: &AnswerView,
    exercise: &ExerciseView,
    staff: Option<&Answer>,
) -> Vec<Step> {
    let by_rubric = |reading: &ReadingView| {
        let items = reading.items?;
        let criteria = exercise.rubric.iter();
        let terms = criteria.map(|it| format!("{} {}", it.name, figure(it.points(items))));
        let adjustment = reading.adjustment.map(|points| format!("adjustment {}", figure(points)));
        let working = Vec::from_iter(terms.chain(adjustment)).join(", ");
        Some(Step::new("rubric", format!("the sum of {working}, within 0 to 100"), reading.mark))
    };
    let mut steps = Vec::from_iter(answer.readings.iter().filter_map(by_rubric));
    for inspection in staff.iter().flat_map(|answer| &answer.inspections) {
        let stale = if inspection.stale { "of earlier work, so not counted" } else { "" };
        let parts = [inspection.marker.as_str(), stale, &inspection.comment];
        let working = Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(": ");
        steps.push(Step::new("inspection", working, Some(inspection.mark)));
    }
    steps
}

/// `None` if nobody has read it.
pub fn by_markers(answer: &AnswerView) -> Option<String> {
    match answer.readings.len() {
        0 => None,
        1 => Some("by inspection".to_owned()),
        markers => Some(format!("by inspection: the mean of {markers} markers' marks")),
    }
}
