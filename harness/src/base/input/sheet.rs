//! CSV files as spreadsheets save them: any encoding and delimiter, title rows, empty rows.

use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::UnicodeNormalization;

use super::number::parse_number;
use super::saved::SavedText;
use super::text::read_bytes;
use super::{InputError, inert, nearest};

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

/// A CSV file whose columns are found by name, in any letter case, spacing or order.
#[derive(Debug, Clone)]
pub struct Sheet {
    path: PathBuf,
    saved: SavedText,
    delimiter: u8,
    header: RawRow,
    keys: Vec<String>,
    records: Vec<RawRow>,
}

#[derive(Debug, Clone, Default)]
struct RawRow {
    line: usize,
    span: Range<usize>,
    cells: Vec<String>,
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
        let found = |header: &[String]| {
            let keys = keys_of(header);
            required.iter().filter(|name| position(&keys, name).is_some()).count()
        };
        let table = Self::with_best_header(path, bytes, found)?;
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

    /// Takes the delimiter and the header row that `score` rates highest.
    fn with_best_header(
        path: &Path,
        bytes: &[u8],
        score: impl Fn(&[String]) -> usize,
    ) -> Result<Self, InputError> {
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err(InputError::new(path, None, "is a workbook, not text", "save it as CSV"));
        }
        let saved = SavedText::new(bytes);
        let mut best = ((0, 0), b',', 0);
        for delimiter in DELIMITERS {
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
        Ok(Self { path: path.to_owned(), saved, delimiter, header, keys, records })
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

fn position(keys: &[String], name: &str) -> Option<usize> {
    let name = key(name);
    let synonyms = SYNONYMS.iter().filter(|(ours, _)| *ours == name).flat_map(|(_, all)| *all);
    let mut names = [name.as_str()].into_iter().chain(synonyms.copied());
    names.find_map(|name| keys.iter().position(|key| key == name))
}

/// The rows that hold anything, each with its place in `text`.
fn records(text: &str, delimiter: u8) -> impl Iterator<Item = RawRow> {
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
fn raw_cells(row: &str, delimiter: char) -> Vec<&str> {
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
