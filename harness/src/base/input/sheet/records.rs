//! CSV text as rows of cells, each with its place in the text.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

#[derive(Debug, Clone, Default)]
pub(super) struct RawRow {
    pub line: usize,
    pub span: Range<usize>,
    pub cells: Vec<String>,
}

/// The rows that hold anything, each with its place in `text`.
pub(super) fn records(text: &str, delimiter: u8) -> impl Iterator<Item = RawRow> {
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(&text.as_bytes()[start..]);
    let (mut from, mut counted, mut line) = (start, 0, 1);
    let next = move || {
        let mut cells = csv::StringRecord::new();
        // Reading valid text from memory with `flexible` has no way to fail.
        reader.read_record(&mut cells).ok().filter(|more| *more)?;
        let to = start + reader.position().byte() as usize;
        let raw = text[from..to].trim_start_matches(['\r', '\n']);
        let begin = to - raw.len();
        let passed = &text[counted..begin];
        line += passed.matches(['\r', '\n']).count() - passed.matches("\r\n").count();
        (from, counted) = (to, begin);
        let span = begin..begin + raw.trim_end_matches(['\r', '\n']).len();
        Some(RawRow { line, span, cells: cells.iter().map(tidy).collect() })
    };
    std::iter::from_fn(next).filter(|record| record.cells.iter().any(|cell| !cell.is_empty()))
}

/// Drops padding, and the `="007"` or `'007` with which spreadsheets keep digits as text.
fn tidy(cell: &str) -> String {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    let quoted = cell.strip_prefix('=').unwrap_or(cell).strip_prefix('"');
    let quoted = quoted.and_then(|rest| rest.strip_suffix('"')).filter(|rest| !rest.contains('"'));
    let digits = cell.strip_prefix('\'').filter(|rest| rest.bytes().all(|b| b.is_ascii_digit()));
    quoted.or(digits).unwrap_or(cell).replace("\r\n", "\n").nfc().collect()
}

/// A row's cells with their quotes still on, which the `csv` crate does not offer.
pub(super) fn raw_cells(row: &str, delimiter: char) -> Vec<&str> {
    let (mut cells, mut start, mut quoted) = (Vec::new(), 0, false);
    for (at, c) in row.char_indices() {
        if c == '"' && row[start..].starts_with('"') {
            quoted = !quoted;
        } else if c == delimiter && !quoted {
            cells.push(&row[start..at]);
            start = at + 1;
        }
    }
    cells.push(&row[start..]);
    cells
}
