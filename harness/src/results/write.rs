//! Replacing `results.json` and `marks.csv` together.

use std::fs::File;
use std::io;
use std::path::Path;

use super::{FILE, MARKS, PREVIOUS, Results, marks_csv};
use crate::base::atomic::Staged;

/// Replaces the reports in `out`. None is touched until all have been written in full.
pub fn write(out: &Path, results: &Results) -> anyhow::Result<()> {
    let path = out.join(FILE);
    let json = Staged::new(&path, |file| {
        serde_json::to_writer_pretty(&mut *file, results)?;
        writeln!(file)
    })?;
    let marks = Staged::new(&out.join(MARKS), |file| marks_csv::write(file, results))?;
    if json.alters_a_file() {
        let copy = |file: &mut dyn io::Write| io::copy(&mut File::open(&path)?, file).map(drop);
        Staged::new(&out.join(PREVIOUS), copy)?.commit()?;
    }
    [json.synced()?, marks.synced()?].into_iter().try_for_each(Staged::commit)
}
