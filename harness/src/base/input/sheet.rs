//! Tables as spreadsheets save them: workbooks, or CSV in any encoding and delimiter, with title
//! rows and empty rows.

use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::number::parse_number;
use super::records::{RawRow, raw_cells, records};
use super::saved::SavedText;
use super::text::read_bytes;
use super::workbook::{self, Tab};
use super::{InputError, WrittenTime, inert, nearest};

const SIZE_LIMIT: u64 = 32 << 20;
const DELIMITERS: [u8; 4] = *b",;\t|";
/// How many rows of titles and notes may stand above the header.
const TITLE_ROWS: usize = 30;
/// Other names that people give our columns, best first.
const SYNONYMS: [(&str, &[&str]); 4] = [
    ("studentid", &["studentnumber", "studentno", "idnumber", "id", "username", "login"]),
    ("name", &["fullname", "studentname"]),
    ("email", &["emailaddress", "mail"]),
    ("deadline", &["newdeadline", "duedate", "due"]),
];

/// A table whose columns are found by name, in any letter case, spacing or order.
#[derive(Debug, Clone)]
pub struct Sheet {
    path: PathBuf,
    /// For a workbook, its sheet as CSV.
    saved: SavedText,
    is_workbook: bool,
    delimiter: u8,
    header: RawRow,
    keys: Vec<String>,
    records: Vec<RawRow>,
}

/// One row below the header that is not empty.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    table: &'a Sheet,
    record: &'a RawRow,
}

impl Sheet {
    /// Reads a file whose header has every `required` column. An empty file has no rows.
    pub fn read(path: &Path, required: &[&str]) -> Result<Self, InputError> {
        Self::parse(path, &read_bytes(path, SIZE_LIMIT)?, required)
    }

    pub fn parse(path: &Path, bytes: &[u8], required: &[&str]) -> Result<Self, InputError> {
        let table = Self::with_best_header(path, bytes, |header| count(header, required))?;
        let absent = required.iter().find(|name| table.column(name).is_none());
        if let Some(absent) = absent.filter(|_| !table.keys.is_empty()) {
            let fix = match nearest(absent, table.header().iter().map(String::as_str)) {
                Some(typed) => format!("rename `{typed}` to `{absent}`, or add the column"),
                None => format!("start the file with the header `{}`", required.join(",")),
            };
            return Err(table.error(format!("has no `{absent}` column"), fix));
        }
        let twice = |name: &&&str| table.keys.iter().filter(|k| **k == key(name)).count() > 1;
        if let Some(name) = required.iter().find(twice) {
            return Err(table.error(format!("has two `{name}` columns"), "remove or rename one"));
        }
        table.checked()
    }

    /// Reads a file of someone else's design, or gives `None` if no row passes as its header.
    pub fn recognise(
        path: &Path,
        is_header: impl Fn(&[String]) -> bool,
    ) -> Result<Option<Self>, InputError> {
        let bytes = read_bytes(path, SIZE_LIMIT)?;
        let table = Self::with_best_header(path, &bytes, |cells| is_header(cells).into())?;
        is_header(table.header()).then(|| table.checked()).transpose()
    }

    /// Whether the file is a table with these columns, whatever else is wrong with it.
    pub(super) fn has_columns(path: &Path, columns: &[&str]) -> bool {
        let score = |header: &[String]| count(header, columns);
        let bytes = path.is_file().then(|| read_bytes(path, SIZE_LIMIT).ok()).flatten();
        let tables = bytes.and_then(|bytes| Self::all_in(path, &bytes, &score).ok());
        tables.iter().flatten().any(|(_, table)| score(table.header()) == columns.len())
    }

    /// Whether both have the same headings and values, however they spell numbers and dates.
    pub(super) fn agrees_with(&self, other: &Self) -> bool {
        let same = |a: &str, b: &str| {
            a == b
                || parse_number(a).is_some_and(|a| parse_number(b) == Some(a))
                || WrittenTime::parse(a).is_ok_and(|a| WrittenTime::parse(b) == Ok(a))
        };
        let columns = 0..self.keys.len().max(other.keys.len());
        let heading = |table: &Self, at: usize| table.keys.get(at).cloned().unwrap_or_default();
        self.records.len() == other.records.len()
            && columns.into_iter().all(|at| {
                heading(self, at) == heading(other, at)
                    && self.rows().zip(other.rows()).all(|(a, b)| same(a.cell(at), b.cell(at)))
            })
    }

    /// Takes the sheet whose header `score` rates highest. Of several, it takes the one that is
    /// named as the file is, unless another has the same header and so may hold more of its rows.
    fn with_best_header(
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
    fn all_in(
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

    /// Refuses rows whose cells have slid into the wrong columns or swallowed the rows below.
    fn checked(self) -> Result<Self, InputError> {
        for row in self.rows() {
            if row.record.cells.iter().skip(self.keys.len()).any(|cell| !cell.is_empty()) {
                let fix = format!("put a cell that holds {:?} in \"quotes\"", self.delimiter());
                return Err(row.error("has more cells than the header", fix));
            }
            let raw = &self.saved.text[row.record.span.clone()];
            if raw.matches('"').count() % 2 == 1 && raw.contains(['\n', '\r']) {
                return Err(row.error("opens a quote that is never closed", "close the quote"));
            }
        }
        Ok(self)
    }

    pub fn header(&self) -> &[String] {
        &self.header.cells
    }

    /// If so, what [`Self::rewritten`] and [`Self::extended`] give is CSV, and must not replace it.
    pub fn is_workbook(&self) -> bool {
        self.is_workbook
    }

    pub fn delimiter(&self) -> char {
        self.delimiter.into()
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        position(&self.keys, name)
    }

    pub fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        self.records.iter().map(|record| Row { table: self, record })
    }

    /// An error on the header's line.
    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> InputError {
        InputError::new(&self.path, Some(self.header.line.max(1)), cause, fix)
            .quoting(&self.saved.text, self.header.span.clone())
    }

    /// The file with new text in one column of the rows that start on the given lines. Every other
    /// byte stays as it was.
    pub fn rewritten(&self, column: usize, cell_on: impl Fn(usize) -> Option<String>) -> Vec<u8> {
        let edit = |record: &RawRow| {
            let cell = cell_on(record.line)?;
            let cells = raw_cells(&self.saved.text[record.span.clone()], self.delimiter());
            let old = cells.get(column).copied().unwrap_or("");
            let quoted = old.starts_with('"') || cell.contains([self.delimiter(), '"', '\n', '\r']);
            let cell = if quoted { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell };
            let before: usize = cells.iter().take(column).map(|cell| cell.len() + 1).sum();
            let start = record.span.end.min(record.span.start + before);
            let lacking = (column + 1).saturating_sub(cells.len());
            Some((start..start + old.len(), self.delimiter().to_string().repeat(lacking) + &cell))
        };
        self.saved.edited(self.records.iter().filter_map(edit))
    }

    /// `file`, or a new one, with `rows` at its end and any of their `columns` that it lacked. Its
    /// own text stays, but in UTF-8, which can hold whatever is added.
    pub fn extended(
        file: Option<&Self>,
        columns: &[&str],
        rows: impl IntoIterator<Item = Vec<String>>,
    ) -> std::io::Result<Vec<u8>> {
        let file = file.filter(|file| !file.keys.is_empty());
        let delimiter = file.map_or(b',', |file| file.delimiter);
        let mut keys = file.map(|file| file.keys.clone()).unwrap_or_default();
        let (head, body) =
            file.map_or(("", ""), |file| file.saved.text.split_at(file.header.span.end));
        let mut text = head.trim_start_matches('\u{feff}').to_owned();
        let mut places = Vec::new();
        for column in columns {
            places.push(position(&keys, column).unwrap_or_else(|| {
                text.extend((!keys.is_empty()).then_some(char::from(delimiter)));
                text += column;
                keys.push(key(column));
                keys.len() - 1
            }));
        }
        text = text + body.trim_end_matches(['\r', '\n']) + "\r\n";
        let mut csv = csv::WriterBuilder::new()
            .delimiter(delimiter)
            .terminator(csv::Terminator::CRLF)
            .from_writer(text.into_bytes());
        for row in rows {
            let mut cells = vec![String::new(); keys.len()];
            places.iter().zip(row).for_each(|(&place, cell)| cells[place] = inert(&cell));
            csv.write_record(cells)?;
        }
        let bytes = csv.into_inner().map_err(|error| error.into_error())?;
        let bom = if bytes.is_ascii() { "" } else { "\u{feff}" };
        Ok([bom.as_bytes(), &bytes].concat())
    }
}

impl<'a> Row<'a> {
    pub fn line(&self) -> usize {
        self.record.line
    }

    /// The trimmed text in that column: empty if the file has no such column.
    pub fn get(&self, column: &str) -> &'a str {
        self.table.column(column).map_or("", |index| self.cell(index))
    }

    pub fn cell(&self, index: usize) -> &'a str {
        self.record.cells.get(index).map_or("", String::as_str)
    }

    /// Like [`Self::get`], but an empty cell is an error.
    pub fn require(&self, column: &str) -> Result<&'a str, InputError> {
        match self.get(column) {
            "" => Err(self.error(format!("`{column}` is empty"), "fill it in, or remove the row")),
            text => Ok(text),
        }
    }

    /// A finite number with a decimal point or comma, or `None` for an empty cell.
    pub fn number(&self, column: &str) -> Result<Option<f64>, InputError> {
        let text = self.get(column);
        let cause = || format!("`{text}` in `{column}` is not a number");
        let number = || parse_number(text).ok_or_else(|| self.error(cause(), "write it like 72.5"));
        (!text.is_empty()).then(number).transpose()
    }

    pub fn error(&self, cause: impl Into<String>, fix: impl Into<String>) -> InputError {
        InputError::new(&self.table.path, Some(self.record.line), cause, fix)
            .quoting(&self.table.saved.text, self.record.span.clone())
    }
}

/// A heading without its case, accents, spacing or punctuation.
pub fn key(heading: &str) -> String {
    heading.nfkd().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

fn keys_of(header: &[String]) -> Vec<String> {
    header.iter().map(|heading| key(heading)).collect()
}

/// How many of `columns` the header has.
fn count(header: &[String], columns: &[&str]) -> usize {
    let keys = keys_of(header);
    columns.iter().filter(|name| position(&keys, name).is_some()).count()
}

fn position(keys: &[String], name: &str) -> Option<usize> {
    let name = key(name);
    let synonyms = SYNONYMS.iter().filter(|(ours, _)| *ours == name).flat_map(|(_, all)| *all);
    let mut names = [name.as_str()].into_iter().chain(synonyms.copied());
    names.find_map(|name| keys.iter().position(|key| key == name))
}
