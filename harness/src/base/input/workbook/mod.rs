//! `.xlsx` and `.ods` workbooks, as the text that their cells stand for.

mod ods;
mod xlsx;

use std::collections::BTreeMap;
use std::io::{self, Cursor, Read};

use anyhow::{bail, ensure};
use calamine::Data;
use jiff::civil::{Date, DateTime, Time};
use jiff::{Unit, civil};
use zip::ZipArchive;

const UNPACKED_LIMIT: u64 = 64 << 20;
/// In the rectangles from `A1` to each sheet's last filled cell, added up.
const CELL_LIMIT: u64 = 2_000_000;

/// One visible sheet.
pub(super) struct Tab {
    pub name: String,
    /// The rows that hold anything, by their numbers from 1.
    pub rows: BTreeMap<usize, Vec<String>>,
}

/// What a cell's format adds to its value.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
struct Look {
    /// 0.725 is shown as 72.5%.
    is_percent: bool,
    /// Without it, midnight stands for a date alone.
    shows_time: bool,
    /// A whole number is padded with zeros to this many digits.
    digits: usize,
}

/// Counts what a workbook spreads out to, so that a small file cannot fill the memory.
#[derive(Default)]
struct Extent {
    earlier_cells: u64,
    rows: u64,
    columns: u64,
    bytes: u64,
}

pub(super) fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub(super) fn read(bytes: &[u8]) -> anyhow::Result<Vec<Tab>> {
    let mut zip = ZipArchive::new(Cursor::new(bytes))?;
    // The sizes that a zip declares may be false.
    let mut left = UNPACKED_LIMIT;
    for index in 0..zip.len() {
        let size = io::copy(&mut zip.by_index(index)?.take(left + 1), &mut io::sink())?;
        ensure!(size <= left, "it unpacks to more than {} MiB", UNPACKED_LIMIT >> 20);
        left -= size;
    }
    if let Ok(content) = zip.by_name("content.xml") {
        return ods::read(bytes, &io::read_to_string(content)?);
    }
    if zip.by_name("[Content_Types].xml").is_err() {
        bail!("it is neither .xlsx nor .ods");
    }
    xlsx::read(bytes)
}

impl Tab {
    /// `row` and `column` count from 0.
    fn put(&mut self, row: usize, column: usize, text: String) {
        if !text.is_empty() {
            let cells = self.rows.entry(row + 1).or_default();
            cells.resize(cells.len().max(column + 1), String::new());
            cells[column] = text;
        }
    }
}

impl Extent {
    fn next_sheet(&mut self) {
        self.earlier_cells += self.rows * self.columns;
        (self.rows, self.columns) = (0, 0);
    }

    /// Takes in a filled cell, whose `row` and `column` count from 1.
    fn reach(&mut self, row: u64, column: u64, bytes: u64) -> anyhow::Result<()> {
        (self.rows, self.columns) = (self.rows.max(row), self.columns.max(column));
        self.bytes = self.bytes.saturating_add(bytes);
        ensure!(
            self.rows.saturating_mul(self.columns) <= CELL_LIMIT - self.earlier_cells,
            "it is filled as far as row {} and column {}, which passes the limit of {CELL_LIMIT} cells",
            self.rows,
            self.columns
        );
        ensure!(self.bytes <= UNPACKED_LIMIT, "its cells hold over {} MiB", UNPACKED_LIMIT >> 20);
        Ok(())
    }
}

/// The whole value, even where the sheet shows it rounded, and dates year first.
fn text(value: &Data, look: Look) -> String {
    match value {
        Data::Float(number) if look.is_percent => format!("{}%", digits(number * 100.0)),
        Data::Float(number) => format!("{:0>1$}", digits(*number), look.digits.min(20)),
        Data::DateTime(serial) if serial.is_datetime() && serial.as_f64() >= 1.0 => {
            let (year, month, day, hour, minute, second, milli) = serial.to_ymd_hms_milli();
            let date = Date::new(year as i16, month as i8, day as i8);
            let nanos = i32::from(milli) * 1_000_000;
            let time = Time::new(hour as i8, minute as i8, second as i8, nanos);
            let both = date.ok().zip(time.ok()).map(|(date, time)| date.to_datetime(time));
            both.map_or_else(|| value.to_string(), |both| moment(both, look))
        }
        Data::DateTimeIso(iso) => iso.parse().map_or_else(|_| iso.clone(), |it| moment(it, look)),
        other => other.to_string(),
    }
}

/// A spreadsheet keeps 15 digits, so a longer id has lost its end and must not pass as one.
fn digits(number: f64) -> String {
    let kept = format!("{number:.14e}");
    match number.abs() < 1e15 {
        true => kept.parse().unwrap_or(number).to_string(),
        false => kept.replace('e', "E+"),
    }
}

/// Times are stored as fractions of a day, so 17:00 may come back as 16:59:59.999.
fn moment(stored: DateTime, look: Look) -> String {
    let moment = stored.round(Unit::Second).unwrap_or(stored);
    match look.shows_time || moment.time() != civil::time(0, 0, 0, 0) {
        true => moment.strftime("%Y-%m-%d %H:%M:%S").to_string(),
        false => moment.date().to_string(),
    }
}
