//! The feedback files as one zip, for Moodle's "Upload multiple feedback files in a zip".

use std::fs::{self, File};
use std::io::{self, Write};

use anyhow::Context;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, DateTime, ZipArchive, ZipWriter};

use super::FEEDBACK;
use super::staging::Staging;
use crate::results::{Lms, Results, Student};

const FILE: &str = "feedback-moodle.zip";
/// Tells our zip from another of the same name.
const COMMENT: &str = "botmark feedback";

/// Whether any student came from Moodle, and so whether there is a zip.
pub fn pack(staging: &Staging, results: &Results) -> anyhow::Result<bool> {
    let entries = results.students.iter().filter_map(|student| Some((student, entry(student)?)));
    let entries: std::collections::BTreeMap<String, &Student> =
        entries.map(|(student, entry)| (entry, student)).collect();
    if entries.is_empty() {
        return Ok(false);
    }
    let options = SimpleFileOptions::default()
        .compression_method(CompressionMethod::Deflated)
        .compression_level(Some(1))
        .last_modified_time(DateTime::default());
    let fill = || {
        let mut zip = ZipWriter::new(io::BufWriter::new(File::create(staging.staged(FILE))?));
        zip.set_comment(COMMENT)?;
        for (entry, student) in &entries {
            zip.start_file(entry, options)?;
            zip.write_all(&staging.read(&format!("{FEEDBACK}/{}.html", student.id))?)?;
        }
        anyhow::Ok(zip.finish()?.flush()?)
    };
    fill().with_context(|| format!("cannot write {}", staging.placed(FILE).display()))?;
    Ok(true)
}

/// Removes the zip of an earlier class.
pub fn withdraw(staging: &Staging) -> io::Result<()> {
    let path = staging.placed(FILE);
    let zip = File::open(&path).ok().and_then(|file| ZipArchive::new(file).ok());
    match zip.is_some_and(|zip| zip.comment() == COMMENT.as_bytes()) {
        true => fs::remove_file(path),
        false => Ok(()),
    }
}

/// Moodle splits a folder's name at `_`, ignores the first part, and finds the student by the
/// second. Both its old and its new versions take the name with a last `_`.
fn entry(student: &Student) -> Option<String> {
    let account = student.record.account.as_ref().filter(|account| account.lms == Lms::Moodle)?;
    let label = student.id.replace('_', "-");
    Some(format!("{label}_{}_assignsubmission_file_/feedback.html", account.id))
}
