//! Rows as aligned columns, for the terminal.

use unicode_width::UnicodeWidthStr;

use crate::base::terminal::plain_line;

/// Columns of numbers are aligned right, and all cells are escaped.
pub fn render(rows: &[Vec<String>], indent: &str) -> String {
    let rows: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|cell| plain_line(cell)).collect()).collect();
    let column = |index: usize| rows.iter().filter_map(move |row| row.get(index));
    let is_number = |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || "±.% -".contains(c));
    let shapes: Vec<(usize, bool)> = (0..rows.iter().map(Vec::len).max().unwrap_or(0))
        .map(|index| {
            (
                column(index).map(|cell| cell.width()).max().unwrap_or(0),
                column(index).skip(1).all(is_number),
            )
        })
        .collect();
    let mut text = String::new();
    for row in &rows {
        let padded = row.iter().zip(&shapes).map(|(cell, (width, numeric))| {
            let padding = " ".repeat(width - cell.width());
            if *numeric { format!("{padding}{cell}") } else { format!("{cell}{padding}") }
        });
        text += &format!("{indent}{}\n", padded.collect::<Vec<_>>().join("  ").trim_end());
    }
    text
}
