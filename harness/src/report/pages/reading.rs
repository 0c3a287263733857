//! What a student's page shows of each marker's reading, and of how it bears on quality.

use serde::Serialize;

use crate::base::arithmetic::{figure, format_mark};
use crate::results::{AnswerView, Criterion, ExerciseView, ReadingView, Rules};

#[derive(Serialize)]
pub struct Reading<'a> {
    mark: Option<f64>,
    feedback: &'a str,
    criteria: Vec<Scored>,
    adjustment: Option<f64>,
    comments: usize,
    /// These two are only on the staff's page.
    pub marker: &'a str,
    pub note: &'a str,
}

#[derive(Serialize)]
struct Scored {
    name: String,
    points: f64,
    most: f64,
    /// Each item's text and points, and whether it was applied.
    items: Vec<(String, f64, bool)>,
}

impl<'a> Reading<'a> {
    pub fn new(view: &ReadingView<'a>, rubric: &[Criterion]) -> Self {
        let scored = |criterion: &Criterion| {
            let ids = view.items?;
            let items = criterion.items.iter();
            Some(Scored {
                name: criterion.name.clone(),
                points: criterion.points(ids),
                most: criterion.most(),
                items: items.map(|it| (it.text.clone(), it.points, ids.contains(&it.id))).collect(),
            })
        };
        Self {
            mark: view.mark,
            feedback: view.feedback,
            criteria: rubric.iter().filter_map(scored).collect(),
            adjustment: view.adjustment,
            comments: view.line_comments.len(),
            marker: "",
            note: "",
        }
    }
}

/// Why the quality mark is not simply the mean of the automatic metrics.
pub fn quality_reason(
    answer: &AnswerView,
    exercise: &ExerciseView,
    rules: &Rules,
) -> Option<String> {
    let marks = answer.parts.filter(|_| answer.counts)?;
    let quality = format_mark(marks.quality.mark);
    let scaled = (marks.quality_scale < 1.0).then(|| {
        let (functionality, gate) = (format_mark(marks.functionality.mark), rules.quality_gate);
        format!("scaled by {functionality} / {gate}, because functionality is under {gate}")
    });
    let given = format_mark(marks.quality.absolute?);
    let read = match answer.readings.len() {
        0 => {
            return scaled
                .map(|scaled| format!("Quality is {quality}: these figures are {scaled}."));
        }
        1 => format!("A marker read this work and gave it {given}"),
        count => format!("{count} markers read this work and gave it {given} on average"),
    };
    Some(match exercise.scheme.comparative_quality {
        false => format!("{read}. That is the quality mark; these figures do not count."),
        true => format!(
            "{read}, which is {}% of the quality mark of {quality}. These figures give only the rest, \
             by comparison with the class{}.",
            figure(100.0 - rules.comparative),
            scaled.map(|scaled| format!(", and are {scaled}")).unwrap_or_default()
        ),
    })
}
