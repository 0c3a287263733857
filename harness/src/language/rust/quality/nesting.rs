//! Nesting depth of branches, loops and closures.

use super::Source;
use crate::language::quality::prices::POINTS_PER_BRANCH;
use crate::language::quality::{Deduction, Thresholds};

pub(super) fn judge<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let limit = thresholds.max_nesting;
    let mut deductions = Vec::new();
    for routine in &source.outline.routines {
        for &(line, depth) in routine.branches.iter().filter(|(_, depth)| *depth > limit) {
            deductions.push(source.deduct(
                line,
                POINTS_PER_BRANCH,
                format!("{} is nested {depth} deep here; the limit is {limit}", routine.title),
                "Leave early with `return`, `continue` or `let ... else`, or move the inner part \
                 into a function.",
            ));
        }
    }
    deductions
}

pub fn describe(thresholds: &Thresholds) -> String {
    format!(
        "branches, loops and the closures around them go at most {} deep; each one that is deeper \
         costs {POINTS_PER_BRANCH}. `else if` adds no depth.",
        thresholds.max_nesting
    )
}
