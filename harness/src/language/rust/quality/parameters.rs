//! Parameters per function.

use super::Source;
use crate::language::quality::prices::POINTS_PER_PARAMETER;
use crate::language::quality::{Deduction, Thresholds};

/// How many parameters a pattern stands for: `(a, b, c): (u8, u8, u8)` is three.
pub fn count(pattern: &syn::Pat) -> usize {
    match pattern {
        syn::Pat::Tuple(tuple) => tuple.elems.iter().map(count).sum(),
        syn::Pat::Type(typed) => count(&typed.pat),
        _ => 1,
    }
}

pub(super) fn judge<'a>(source: &Source<'a>, thresholds: &Thresholds) -> Vec<Deduction<'a>> {
    let limit = thresholds.max_parameters;
    (source.outline.signatures.iter())
        .filter(|signature| signature.parameters > limit)
        .map(|signature| {
            let (title, count) = (&signature.title, signature.parameters);
            source.deduct(
                signature.line,
                (count - limit) as f64 * POINTS_PER_PARAMETER,
                format!("{title} takes {count} parameters; the limit is {limit}"),
                "Put values that travel together in a struct, or split the function.",
            )
        })
        .collect()
}

pub fn describe(thresholds: &Thresholds) -> String {
    format!(
        "at most {} for a function, `self` aside; each one more costs {POINTS_PER_PARAMETER}. \
         Methods that implement a trait are exempt.",
        thresholds.max_parameters
    )
}
