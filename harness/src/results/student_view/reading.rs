//! What a student may see of a marker's reading: neither who it was, nor their notes for staff.

use crate::results::{Answer, AnswerStatus, Inspection, LineComment};

#[derive(Debug)]
pub struct ReadingView<'a> {
    /// `None` if the work earns nothing whatever a marker gives it.
    pub mark: Option<f64>,
    pub feedback: &'a str,
    /// The ids of the rubric's items that were applied, if the mark comes from the rubric.
    pub items: Option<&'a [String]>,
    pub adjustment: Option<f64>,
    pub line_comments: Vec<&'a LineComment>,
}

/// In the order of [`Answer::current_inspections`]. Held work shows none.
pub(super) fn of(answer: &Answer) -> Vec<ReadingView<'_>> {
    let shown = answer.current_inspections().filter(|_| answer.status != AnswerStatus::Held);
    shown.map(|inspection| view(inspection, answer.counts())).collect()
}

fn view(inspection: &Inspection, counts: bool) -> ReadingView<'_> {
    ReadingView {
        mark: counts.then_some(inspection.mark),
        feedback: &inspection.feedback,
        items: inspection.items.as_deref().filter(|_| counts),
        adjustment: inspection.adjustment,
        line_comments: inspection.line_comments.iter().filter(|it| !it.for_staff).collect(),
    }
}
