//! What a student may see of their work on one exercise.

use super::reading::{self, ReadingView};
use crate::base::Sources;
use crate::base::arithmetic::weighted_mean;
use crate::results::{
    Answer, AnswerStatus, Attachments, Audience, Benchmarks, Case, Clip, Fault, Hidden, Marks,
    Measure, Quality, Table,
};

#[derive(Debug)]
pub struct AnswerView<'a> {
    /// The exercise's.
    pub name: &'a str,
    pub status: AnswerStatus,
    pub unchanged: bool,
    pub optional: bool,
    pub by_hand: bool,
    /// Whether it can earn marks.
    pub counts: bool,
    /// Why it earns nothing, where that is the student's doing.
    pub shortfall: Option<String>,
    /// With any override.
    pub mark: Option<f64>,
    /// Before any override.
    pub earned: Option<f64>,
    pub is_overridden: bool,
    /// Why, in words meant for the student.
    pub override_feedback: &'a str,
    /// `None` while it needs attention, and if it is marked by hand.
    pub parts: Option<&'a Marks>,
    /// One for each marker who has read this version.
    pub readings: Vec<ReadingView<'a>>,
    pub sources: Option<&'a Sources>,
    pub compile_error: Option<&'a str>,
    pub compile_faults: &'a [Fault],
    pub warnings: &'a [Fault],
    /// `None` for the starter, which is not the student's work.
    pub quality: Option<&'a Quality>,
    pub was_run: bool,
    /// Absolute functionality, over `cases`.
    pub absolute: Option<f64>,
    /// Half the width of its 95% interval.
    pub interval: Option<f64>,
    pub has_hidden_cases: bool,
    pub cases: Vec<CaseView<'a>>,
    pub tables: Vec<&'a Table>,
}

#[derive(Debug)]
pub struct CaseView<'a> {
    /// A withheld case has a number instead, since a test's name can give it away.
    pub name: String,
    pub hidden: bool,
    pub score: Option<f64>,
    pub weight: f64,
    /// Of a withheld case, only the kind of failure, as its summary.
    pub details: CaseDetails<'a>,
}

#[derive(Debug, Default)]
pub struct CaseDetails<'a> {
    pub summary: &'a str,
    pub fault: Option<&'a Fault>,
    pub advice: Option<&'a str>,
    pub evidence: Option<&'a str>,
    pub curve: &'a [u8],
    pub run: Option<u32>,
    /// A packed replay, with no classmate in it.
    pub clip: Option<&'a str>,
}

/// One measure, beside the class's benchmark and its floor.
#[derive(Debug)]
pub struct Comparison {
    pub name: String,
    pub hidden: bool,
    pub value: f64,
    pub class: f64,
    pub floor: f64,
}

impl<'a> AnswerView<'a> {
    pub fn new(answer: &'a Answer, attachments: Option<&'a Attachments>, hidden: Hidden) -> Self {
        let performance = answer.performance.as_ref();
        let stored = performance.map_or(&[][..], |performance| &performance.cases);
        let has_hidden_cases = stored.iter().any(|case| case.hidden);
        let cases = cases(stored, attachments.map_or(&[], |it| &it.clips), hidden);
        let absolute = if cases.len() < stored.len() {
            // A problem's samples weigh nothing beside its secret cases.
            let has_weight = cases.iter().any(|case| case.weight > 0.0);
            let weight = |case: &CaseView| if has_weight { case.weight } else { 1.0 };
            Some(weighted_mean(cases.iter().filter_map(|case| Some((case.score?, weight(case))))))
        } else {
            performance.and_then(|performance| performance.absolute)
        };
        // A table may draw on any case.
        let tables = performance.filter(|_| !has_hidden_cases || hidden == Hidden::Everything);
        let tables = tables.iter().flat_map(|performance| &performance.tables);
        let error = answer.compile_error.as_ref();
        let falls_short =
            !matches!(answer.status, AnswerStatus::NeedsAttention | AnswerStatus::Held)
                && !answer.counts();
        Self {
            name: &answer.name,
            status: answer.status,
            unchanged: answer.unchanged,
            optional: answer.optional,
            by_hand: answer.by_hand,
            counts: answer.counts(),
            shortfall: falls_short.then(|| answer.note()).flatten(),
            mark: answer.marks.as_ref().map(|marks| marks.mark),
            earned: answer.earned(),
            is_overridden: answer.overridden.is_some(),
            override_feedback: answer.overridden.as_ref().map_or("", |it| &it.feedback),
            parts: answer.parts(),
            readings: reading::of(answer),
            sources: attachments.map(|attachments| &attachments.sources),
            compile_error: error.map(|error| error.text.as_str()),
            compile_faults: error.map_or(&[], |error| &error.faults),
            warnings: if answer.unchanged { &[] } else { &answer.warnings },
            quality: answer.quality.as_ref().filter(|_| !answer.unchanged),
            was_run: performance.is_some(),
            absolute,
            interval: performance
                .and_then(|it| it.interval)
                .filter(|_| cases.len() == stored.len()),
            has_hidden_cases,
            cases,
            tables: tables.filter(|table| table.audience == Audience::Everyone).collect(),
        }
    }
}

impl<'a> CaseView<'a> {
    /// What to try: the fault's hint, or else the advice.
    pub fn next(&self) -> Option<&'a str> {
        self.details.fault.map(|fault| fault.hint.as_str()).or(self.details.advice)
    }

    /// Whether it may have cost marks. One that is not scored by itself always may.
    pub fn cost_marks(&self) -> bool {
        self.details.fault.is_some() || self.score.is_none_or(|score| score < 100.0)
    }
}

fn cases<'a>(cases: &'a [Case], clips: &'a [Clip], hidden: Hidden) -> Vec<CaseView<'a>> {
    let mut withheld = 0;
    let view = |(index, case): (usize, &'a Case)| {
        let (name, details) = match (case.hidden, hidden) {
            (true, Hidden::Nothing) => return None,
            (true, Hidden::Scores) => {
                withheld += 1;
                let summary = case.failure.as_deref().unwrap_or_default();
                (format!("case {withheld}"), CaseDetails { summary, ..CaseDetails::default() })
            }
            (true, Hidden::Everything) | (false, _) => {
                (case.name.clone(), details(case, clips.get(index)))
            }
        };
        let Case { hidden, score, weight, .. } = *case;
        Some(CaseView { name, hidden, score, weight, details })
    };
    cases.iter().enumerate().filter_map(view).collect()
}

fn details<'a>(case: &'a Case, clip: Option<&'a Clip>) -> CaseDetails<'a> {
    CaseDetails {
        summary: &case.summary,
        fault: case.fault.as_ref(),
        advice: case.advice.as_deref(),
        evidence: case.evidence.as_deref(),
        curve: &case.curve,
        run: case.run,
        clip: clip.map(|clip| clip.without_classmates.as_deref().unwrap_or(&clip.whole)),
    }
}

/// How many measures there are, and those that may be seen. One that has a case's name is of it.
pub(super) fn comparisons(
    answer: &Answer,
    benchmarks: &Benchmarks,
    hidden: Hidden,
) -> (usize, Vec<Comparison>) {
    let Some(performance) = &answer.performance else { return (0, Vec::new()) };
    let compare = |measure: &Measure| {
        let (name, value) = (measure.name.clone(), measure.value);
        let hidden = performance.cases.iter().any(|case| case.hidden && case.name == name);
        let (class, floor) = benchmarks.class_and_floor(measure);
        Comparison { name, hidden, value, class, floor }
    };
    let all = performance.measures.iter().map(compare);
    let seen = all.filter(|comparison| !comparison.hidden || hidden == Hidden::Everything);
    (performance.measures.len(), seen.collect())
}
