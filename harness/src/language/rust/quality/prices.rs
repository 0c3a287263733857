//! What makes the same fault cost more in one program than in another.

use crate::language::quality::Deduction;

/// A program pays full prices up to this many distinct statements, which is about 100 lines.
const FULL_PRICE_STATEMENTS: usize = 50;
/// How far another metric can be above layout.
const LEAD_OVER_LAYOUT: f64 = 40.0;

/// What prices are multiplied by, so that a long program is judged by how often it goes wrong.
pub fn discount(distinct_statements: usize) -> f64 {
    FULL_PRICE_STATEMENTS as f64 / distinct_statements.max(FULL_PRICE_STATEMENTS) as f64
}

/// Good names and short functions are no help to a reader who cannot make them out.
pub fn cap_by_layout<'a>(layout: &[Deduction<'a>], others: &mut [Vec<Deduction<'a>>]) {
    let lost = |faults: &[Deduction]| faults.iter().map(|it| it.points).sum::<f64>().min(100.0);
    let Some(first) = layout.first() else { return };
    for faults in others {
        let points = lost(layout) - LEAD_OVER_LAYOUT - lost(faults);
        if points > 0.0 {
            let message = "the layout is too poor for a reader to follow this".to_owned();
            let hint = "Run `cargo fmt`, and these points come back.";
            faults.push(Deduction { points, message, hint, ..*first });
        }
    }
}

pub fn describe() -> String {
    format!(
        "No metric can be more than {LEAD_OVER_LAYOUT} above layout. Prices fall in proportion once \
         the code in use has more than {FULL_PRICE_STATEMENTS} different statements."
    )
}
