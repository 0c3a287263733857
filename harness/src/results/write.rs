//! Replacing `results.json` and the tables made of it together.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{FILE, MARKS, PREVIOUS, Results, SLIP_DAYS, marks_csv};
use crate::base::atomic::Staged;

/// Holds what the next assignment takes up, where it cannot be taken for a stray table of this one.
const NEXT: &str = "next";

/// Replaces the reports in `out`. None is touched until all have been written in full.
pub fn write(out: &Path, results: &Results) -> anyhow::Result<()> {
    let path = out.join(FILE);
    let json = Staged::new(&path, |file| {
        serde_json::to_writer_pretty(&mut *file, results)?;
        writeln!(file)
    })?;
    let marks = Staged::new(&out.join(MARKS), |file| marks_csv::write(file, results))?;
    let slip_days = marks_csv::has_slip_days(results).then(|| {
        Staged::new(&out.join(NEXT).join(SLIP_DAYS), |file| {
            marks_csv::write_slip_days(file, results)
        })?
        .synced()
    });
    let slip_days = slip_days.transpose()?;
    if json.alters_a_file() {
        let copy = |file: &mut dyn io::Write| io::copy(&mut File::open(&path)?, file).map(drop);
        Staged::new(&out.join(PREVIOUS), copy)?.commit()?;
    }
    [json.synced()?, marks.synced()?].into_iter().chain(slip_days).try_for_each(Staged::commit)
}
