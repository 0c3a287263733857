//! Results for people and programs to read. Nothing here works out a mark.

pub mod closing;
pub mod command;
mod lock;
mod marks_csv;
mod pages;
pub mod self_test;
mod sources;
pub mod text_table;

use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::path::Path;

pub use lock::Lock;
pub use pages::{Disclosure, INDEX, Pages, player};
pub use sources::SourceStore;

use crate::atomic::Staged;
use crate::results::{self, Results, Status, Student};

pub const MARKS: &str = "marks.csv";

/// Replaces the reports in `out`. None is touched until all have been written in full.
pub fn write(out: &Path, results: &Results) -> anyhow::Result<()> {
    let path = out.join(results::FILE);
    let json = Staged::new(&path, |file| {
        serde_json::to_writer_pretty(&mut *file, results)?;
        writeln!(file)
    })?;
    let marks = Staged::new(&out.join(MARKS), |file| marks_csv::write(file, results))?;
    if json.alters_a_file() {
        let copy = |file: &mut dyn io::Write| io::copy(&mut File::open(&path)?, file).map(drop);
        Staged::new(&out.join(results::PREVIOUS), copy)?.commit()?;
    }
    [json.synced()?, marks.synced()?].into_iter().try_for_each(Staged::commit)
}

fn count_by_status(students: &[Student]) -> BTreeMap<Status, usize> {
    let mut counts = BTreeMap::new();
    students.iter().for_each(|student| *counts.entry(student.status).or_default() += 1);
    counts
}

/// What the class's mean is taken over: a rejected hand-in's 0 is left out.
fn marked_totals(students: &[Student]) -> impl Iterator<Item = f64> {
    let marked = students.iter().filter(|student| student.status == Status::Marked);
    marked.filter_map(|student| Some(student.total.as_ref()?.mark))
}
