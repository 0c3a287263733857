//! A student's source, with errors, panics and quality findings on their lines.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::Sources;
use crate::results::{Answer, Fault};

/// Lines shown either side of a remark, where the whole file is not.
const CONTEXT: usize = 2;

#[derive(Serialize)]
pub struct Listing<'a> {
    path: &'a str,
    faults: usize,
    findings: usize,
    is_whole: bool,
    lines: Vec<Line<'a>>,
}

#[derive(Serialize)]
struct Line<'a> {
    number: usize,
    text: &'a str,
    remarks: Vec<Remark<'a>>,
}

#[derive(Clone, Serialize)]
pub struct Remark<'a> {
    is_fault: bool,
    label: &'a str,
    message: &'a str,
    hint: &'a str,
}

/// The files, and the findings that belong to no line of them. Unless `whole`, a file is cut down
/// to the lines near remarks.
pub fn listings<'a>(
    answer: &'a Answer,
    sources: &'a Sources,
    whole: bool,
) -> (Vec<Listing<'a>>, Vec<Remark<'a>>) {
    let mut remarks = remarks(answer);
    let mut listings = Vec::new();
    for (path, text) in sources {
        let line = |(number, text)| Line {
            number,
            text,
            remarks: remarks.remove(&(path.as_str(), number)).unwrap_or_default(),
        };
        let mut lines: Vec<Line> = (1..).zip(text.lines()).map(line).collect();
        if !whole {
            let remarked = lines.iter().filter(|line| !line.remarks.is_empty());
            let remarked: Vec<usize> = remarked.map(|line| line.number).collect();
            lines.retain(|line| remarked.iter().any(|at| at.abs_diff(line.number) <= CONTEXT));
        }
        let all = || lines.iter().flat_map(|line| &line.remarks);
        let faults = all().filter(|remark| remark.is_fault).count();
        listings.push(Listing {
            path,
            faults,
            findings: all().count() - faults,
            is_whole: whole,
            lines,
        });
    }
    (listings, remarks.into_values().flatten().filter(|remark| !remark.is_fault).collect())
}

fn remarks(answer: &Answer) -> BTreeMap<(&str, usize), Vec<Remark<'_>>> {
    let mut remarks: BTreeMap<_, Vec<Remark>> = BTreeMap::new();
    let errors = answer.compile_error.iter().flat_map(|error| &error.faults);
    let faults = answer.performance.iter().flat_map(|performance| performance.faults());
    for Fault { name, message, hint, place } in errors.chain(faults) {
        let Some(place) = place else { continue };
        let here = remarks.entry((place.file.as_str(), place.line)).or_default();
        // One slip usually strikes in every case.
        if answer.compile_error.is_some() || here.iter().all(|said| said.label != name) {
            here.push(Remark { is_fault: true, label: name, message, hint });
        }
    }
    let quality = answer.quality.iter().filter(|_| !answer.unchanged);
    for finding in quality.flat_map(|quality| &quality.findings) {
        remarks.entry((finding.file.as_str(), finding.line)).or_default().push(Remark {
            is_fault: false,
            label: &finding.metric,
            message: &finding.message,
            hint: &finding.hint,
        });
    }
    remarks
}
