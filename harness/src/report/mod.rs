//! Results for people and programs to read. Nothing here works out a mark.

pub mod closing;
pub mod command;
mod lock;
mod marks_csv;
mod pages;
pub mod self_test;
mod sources;
pub mod text_table;

use std::path::Path;

pub use lock::Lock;
pub use pages::{Disclosure, INDEX, Pages, player};
pub use sources::SourceStore;

use crate::atomic::Staged;
use crate::results::{self, Results};

pub const MARKS: &str = "marks.csv";

/// Replaces the reports in `out`. None is touched until all have been written in full.
pub fn write(out: &Path, results: &Results) -> anyhow::Result<()> {
    let json = Staged::new(&out.join(results::FILE), |file| {
        serde_json::to_writer_pretty(&mut *file, results)?;
        writeln!(file)
    })?;
    let marks = Staged::new(&out.join(MARKS), |file| marks_csv::write(file, results))?;
    let (old, new) = (std::fs::read(out.join(results::FILE)), std::fs::read(json.path()));
    if let Some(old) = old.ok().filter(|old| new.is_ok_and(|new| new != *old)) {
        crate::atomic::write(&out.join(results::PREVIOUS), old)?;
    }
    [json.synced()?, marks.synced()?].into_iter().try_for_each(Staged::commit)
}
