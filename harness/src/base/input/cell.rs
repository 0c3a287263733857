//! Text on its way into a spreadsheet.

/// Keeps a spreadsheet from running the cell as a formula, even one that splits cells at `;`.
pub fn inert(cell: &str) -> String {
    let guard = |part: &str| {
        let start = part.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        if start.starts_with(['=', '+', '-', '@']) { format!("'{part}") } else { part.to_owned() }
    };
    crate::base::terminal::plain_line(cell).split(';').map(guard).collect::<Vec<_>>().join(";")
}
