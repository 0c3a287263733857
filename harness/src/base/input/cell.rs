//! Text on its way into a spreadsheet, and back.

use crate::base::terminal::{plain, plain_line};

/// Keeps a spreadsheet from running the cell as a formula, even one that splits cells at `;`.
pub fn inert(cell: &str) -> String {
    guarded(&plain_line(cell))
}

/// [`inert`], for a cell that is read back: it keeps its lines, and a number stays one.
pub fn inert_lines(cell: &str) -> String {
    if cell.parse::<f64>().is_ok_and(f64::is_finite) {
        cell.to_owned()
    } else {
        guarded(&plain(cell))
    }
}

/// The text that [`inert_lines`] was given.
pub fn unguarded(cell: &str) -> String {
    let parts = cell.split_inclusive([';', '\n']);
    parts.map(|part| part.strip_prefix('\'').filter(|it| is_formula(it)).unwrap_or(part)).collect()
}

fn guarded(cell: &str) -> String {
    let parts = cell.split_inclusive([';', '\n']);
    parts.flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect()
}

fn is_formula(part: &str) -> bool {
    let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
    start.starts_with(['=', '+', '-', '@'])
}
