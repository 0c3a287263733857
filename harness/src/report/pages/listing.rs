//! A student's source, with errors, panics and quality findings on their lines.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::highlight::Colours;
use super::student::SourceExtent;
use crate::results::{AnswerView, Fault};

/// Lines shown either side of a remark, where the whole file is not.
const CONTEXT: usize = 3;
/// In a file with remarks, a stretch of more lines than this that are far from any is folded.
const LONGEST_UNFOLDED: usize = 8;
/// Bytes shown of each of those lines.
const LONGEST_EXCERPT: usize = 1000;
/// Of one exercise's files together. A file that would go past either is shown in excerpts.
const MOST_LINES: usize = 10_000;
const MOST_BYTES: usize = 512 << 10;

#[derive(Serialize)]
pub struct Listing<'a> {
    path: &'a str,
    faults: usize,
    findings: usize,
    is_whole: bool,
    stretches: Vec<Stretch<'a>>,
}

#[derive(Serialize)]
struct Stretch<'a> {
    is_folded: bool,
    lines: Vec<Line<'a>>,
}

#[derive(Clone, Serialize)]
struct Line<'a> {
    number: usize,
    text: &'a str,
    /// The same text, escaped and coloured.
    html: Option<&'a str>,
    remarks: Vec<Remark<'a>>,
}

#[derive(Clone, Serialize)]
pub struct Remark<'a> {
    is_fault: bool,
    label: &'a str,
    message: &'a str,
    hint: &'a str,
}

/// The files, and the findings that belong to no line of them.
pub fn listings<'a>(
    answer: &AnswerView<'a>,
    colours: &'a Colours,
    extent: SourceExtent,
) -> (Vec<Listing<'a>>, Vec<Remark<'a>>) {
    let mut remarks = remarks(answer);
    let mut listings = Vec::new();
    let (mut lines_left, mut bytes_left) = (MOST_LINES, MOST_BYTES);
    for (path, text) in
        answer.sources.filter(|_| extent != SourceExtent::Nothing).into_iter().flatten()
    {
        let length = text.lines().take(lines_left + 1).count();
        let whole =
            extent == SourceExtent::Whole && length <= lines_left && text.len() <= bytes_left;
        if whole {
            (lines_left, bytes_left) = (lines_left - length, bytes_left - text.len());
        }
        let here = remarks.range((path.as_str(), 0)..=(path.as_str(), usize::MAX));
        let near: BTreeSet<usize> = here
            .flat_map(|(&(_, at), _)| at.saturating_sub(CONTEXT)..=at.saturating_add(CONTEXT))
            .collect();
        let last = if whole { length } else { near.last().copied().unwrap_or(0) };
        let coloured = colours.of(text);
        let line = |(number, text): (usize, &'a str)| Line {
            number,
            text: if whole { text } else { &text[..text.floor_char_boundary(LONGEST_EXCERPT)] },
            html: coloured.get(number - 1).and_then(Option::as_deref),
            remarks: remarks.remove(&(path.as_str(), number)).unwrap_or_default(),
        };
        let shown =
            (1..=last).zip(text.lines()).filter(|(number, _)| whole || near.contains(number));
        let lines: Vec<Line> = shown.map(line).collect();
        let all = || lines.iter().flat_map(|line| &line.remarks);
        let faults = all().filter(|remark| remark.is_fault).count();
        let is_far = |line: &Line| !near.is_empty() && !near.contains(&line.number);
        let stretches = lines.chunk_by(|a, b| is_far(a) == is_far(b)).map(|lines| Stretch {
            is_folded: is_far(&lines[0]) && lines.len() > LONGEST_UNFOLDED,
            lines: lines.to_vec(),
        });
        listings.push(Listing {
            path,
            faults,
            findings: all().count() - faults,
            is_whole: whole,
            stretches: stretches.collect(),
        });
    }
    (listings, remarks.into_values().flatten().filter(|remark| !remark.is_fault).collect())
}

fn remarks<'a>(answer: &AnswerView<'a>) -> BTreeMap<(&'a str, usize), Vec<Remark<'a>>> {
    let mut remarks: BTreeMap<_, Vec<Remark>> = BTreeMap::new();
    let faults = answer.cases.iter().filter_map(|case| case.details.fault);
    for Fault { name, message, hint, place } in answer.compile_faults.iter().chain(faults) {
        let Some(place) = place else { continue };
        let here = remarks.entry((place.file.as_str(), place.line)).or_default();
        // One slip usually strikes in every case.
        if answer.compile_error.is_some() || here.iter().all(|said| said.label != name) {
            here.push(Remark { is_fault: true, label: name, message, hint });
        }
    }
    for finding in answer.quality.into_iter().flat_map(|quality| &quality.findings) {
        remarks.entry((finding.file.as_str(), finding.line)).or_default().push(Remark {
            is_fault: false,
            label: &finding.metric,
            message: &finding.message,
            hint: &finding.hint,
        });
    }
    remarks
}
