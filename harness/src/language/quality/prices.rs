//! What each fault costs, and what makes it cost more in one program than in another.

use crate::language::quality::Deduction;

pub const POINTS_PER_LINE: f64 = 3.0;
pub const POINTS_PER_CROWDED_STATEMENT: f64 = 6.0;
/// A long line is charged once for every so many columns past the limit.
pub const COLUMNS_PER_CHARGE: usize = 20;
/// A table of data on one line must not pass for a program that cannot be read.
pub const MOST_FOR_A_LONG_LINE: f64 = 30.0;
/// The 100 points are split among at most this many comments, so a missing one always costs.
pub const MOST_SHARES: f64 = 25.0;
/// A private function of at most this many statements can speak for itself.
pub const SHORT_HELPER: usize = 8;
/// Split among the files.
pub const POINTS_FOR_HEADERS: f64 = 10.0;
pub const POINTS_PER_DEAD_CODE: f64 = 3.0;
pub const POINTS_PER_PARAMETER: f64 = 10.0;
pub const POINTS_PER_STATEMENT: f64 = 2.0;
/// Keeps one enormous expression from passing as one statement.
pub const WORDS_PER_STATEMENT: usize = 8;
pub const POINTS_PER_BRANCH: f64 = 10.0;
/// A function of at most this many statements is trivial.
pub const TRIVIAL: usize = 3;

/// A program pays full prices up to this many distinct statements, which is about 100 lines.
const FULL_PRICE_STATEMENTS: usize = 50;
/// How far another metric can be above layout.
const LEAD_OVER_LAYOUT: f64 = 40.0;

/// What prices are multiplied by, so that a long program is judged by how often it goes wrong.
pub fn discount(distinct_statements: usize) -> f64 {
    FULL_PRICE_STATEMENTS as f64 / distinct_statements.max(FULL_PRICE_STATEMENTS) as f64
}

/// The price and the message for a line with so many `columns` of code, if that is too many.
pub fn long_line(columns: usize, limit: usize) -> Option<(f64, String)> {
    (columns > limit).then(|| {
        let points = (columns - limit).div_ceil(COLUMNS_PER_CHARGE) as f64 * POINTS_PER_LINE;
        let message = format!("this line has {columns} columns of code; the limit is {limit}");
        (points.min(MOST_FOR_A_LONG_LINE), message)
    })
}

/// Good names and short functions are no help to a reader who cannot make them out.
pub fn cap_by_layout<'a>(layout: &[Deduction<'a>], others: &mut [Vec<Deduction<'a>>]) {
    let lost = |faults: &[Deduction]| faults.iter().map(|it| it.points).sum::<f64>().min(100.0);
    let Some(first) = layout.first() else { return };
    for faults in others {
        let points = lost(layout) - LEAD_OVER_LAYOUT - lost(faults);
        if points > 0.0 {
            let message = "the layout is too poor for a reader to follow this".to_owned();
            let hint = "Run `cargo fmt` or `clang-format`, and these points come back.";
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
