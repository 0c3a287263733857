//! Rows as aligned columns, for the terminal.

use comfy_table::{CellAlignment, Row, Table, presets};

use crate::base::terminal::plain_line;

/// One line for each row. Columns of numbers are aligned right, and all cells are escaped.
pub fn render(rows: &[Vec<String>], indent: &str) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    for cells in rows {
        let mut row = Row::from(cells.iter().map(|cell| plain_line(cell)));
        row.max_height(1);
        table.add_row(row);
    }
    let is_number = |cell: &String| cell.chars().all(|c| c.is_ascii_digit() || "±.% -".contains(c));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if rows.iter().filter_map(|row| row.get(index)).skip(1).all(is_number) {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.lines().map(|line| format!("{indent}{}\n", line.trim_end())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up_and_a_row_stays_on_its_line() {
        let rows = [&["id", "mark", "note"][..], &["学生", "7.5", "a\nb\x1b"], &["u1"]];
        let rows = rows.map(|row| row.iter().map(|&cell| cell.to_owned()).collect());
        assert_eq!(render(&rows, " "), " id    mark  note\n 学生   7.5  a b\\u{1b}\n u1\n");
        assert_eq!(render(&[vec!["a ".repeat(40_000), "b".into()]], "").lines().count(), 1);
        assert_eq!(render(&[], " "), "");
    }
}
