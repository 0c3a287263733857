//! Finding the table in a file: its sheet, its delimiter and its header row.

use std::path::Path;

use super::records::records;
use super::{InputError, SavedText, Sheet, key, keys_of};
use crate::base::input::workbook::{self, Tab};

const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows of titles and notes may stand above the header.
const TITLE_ROWS: usize = 30;

impl Sheet {
    /// Takes the sheet whose header `score` rates highest. Of several, it takes the one that is
    /// named as the file is, unless another has the same header and so may hold more of its rows.
    pub(super) fn with_best_header(
        path: &Path,
        bytes: &[u8],
        score: impl Fn(&[String]) -> usize,
    ) -> Result<Self, InputError> {
        let mut tables = Self::all_in(path, bytes, &score)?;
        let rating = |table: &Self| {
            (score(table.header()), !table.records.is_empty(), !table.keys.is_empty())
        };
        let best = tables.iter().map(|(_, table)| rating(table)).max().unwrap_or_default();
        tables.retain(|(_, table)| rating(table) == best);
        let stem = key(&path.file_stem().unwrap_or_default().to_string_lossy());
        let is_unique = |keys: &[String]| tables.iter().filter(|it| it.1.keys == keys).count() == 1;
        let named = tables.iter().position(|(name, it)| key(name) == stem && is_unique(&it.keys));
        let is_moot = tables.len() == 1 || best.0 == 0 || !best.1;
        match named.or(is_moot.then_some(0)).filter(|at| *at < tables.len()) {
            Some(at) => Ok(tables.swap_remove(at).1),
            None => {
                let names = Vec::from_iter(tables.iter().map(|(name, _)| format!("`{name}`")));
                let cause = format!("has no single sheet that is the table: {}", names.join(", "));
                let fix = "put all the rows that count on one sheet, and hide or delete the others";
                Err(InputError::new(path, None, cause, fix))
            }
        }
    }

    /// A workbook's visible sheets with their names, or the one table of a text file.
    pub(super) fn all_in(
        path: &Path,
        bytes: &[u8],
        score: &dyn Fn(&[String]) -> usize,
    ) -> Result<Vec<(String, Self)>, InputError> {
        let unreadable = |cause: String| {
            let fix = "save the table alone as .xlsx, .ods or CSV, with no password";
            InputError::new(path, None, cause, fix)
        };
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(unreadable("is an .xls workbook, or one with a password".to_owned()));
        } else if !workbook::is_workbook(bytes) {
            return Ok(vec![(String::new(), Self::of_text(path, bytes, &DELIMITERS, score))]);
        }
        let table = |tab: Tab| anyhow::Ok((tab.name.clone(), Self::of_tab(path, tab, score)?));
        let tables = workbook::read(bytes).and_then(|tabs| tabs.into_iter().map(table).collect());
        tables.map_err(|error| unreadable(format!("cannot be read as a workbook: {error}")))
    }

    /// Reads the sheet as the CSV that a spreadsheet would save, but with its rows' numbers as lines.
    fn of_tab(path: &Path, tab: Tab, score: &dyn Fn(&[String]) -> usize) -> anyhow::Result<Self> {
        let width = tab.rows.values().map(Vec::len).max().unwrap_or(0);
        let mut csv =
            csv::WriterBuilder::new().terminator(csv::Terminator::CRLF).from_writer(Vec::new());
        let mut starts = Vec::new();
        for (number, mut cells) in tab.rows {
            starts.push((csv.get_ref().len(), number));
            cells.resize(width, String::new());
            csv.write_record(cells)?;
            csv.flush()?;
        }
        let mut table =
            Self { is_workbook: true, ..Self::of_text(path, csv.get_ref(), b",", score) };
        for row in [&mut table.header].into_iter().chain(&mut table.records) {
            let after = starts.partition_point(|(start, _)| *start <= row.span.start);
            row.line = starts[..after].last().map_or(1, |(_, number)| *number);
        }
        Ok(table)
    }

    /// Takes the delimiter and the header row that `score` rates highest.
    fn of_text(
        path: &Path,
        bytes: &[u8],
        delimiters: &[u8],
        score: &dyn Fn(&[String]) -> usize,
    ) -> Self {
        let saved = SavedText::new(bytes);
        let mut best = ((0, 0), b',', 0);
        for &delimiter in delimiters {
            for (index, record) in records(&saved.text, delimiter).take(TITLE_ROWS).enumerate() {
                let filled = record.cells.iter().filter(|cell| !cell.is_empty()).count();
                let rating = (score(&record.cells), filled);
                if rating.0 > best.0.0 || (rating > best.0 && (rating.0 > 0 || index == 0)) {
                    best = (rating, delimiter, index);
                }
            }
        }
        let (_, delimiter, index) = best;
        let mut rest = records(&saved.text, delimiter).skip(index);
        let header = rest.next().unwrap_or_default();
        // Files joined end to end repeat their header.
        let records = rest.filter(|record| record.cells != header.cells).collect();
        let keys = keys_of(&header.cells);
        Self { path: path.to_owned(), saved, is_workbook: false, delimiter, header, keys, records }
    }
}
