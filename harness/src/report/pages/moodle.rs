//! The feedback files as one zip, for Moodle's "Upload multiple feedback files in a zip".

use std::collections::BTreeMap;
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
const DIFFERS: &str = "<!doctype html><meta charset=utf-8><title>Feedback</title>\
    <p>The members of your group have different results. Ask your instructor for your own feedback.";

/// Whether any student came from Moodle, and so whether there is a zip.
pub fn pack(staging: &Staging, results: &Results) -> anyhow::Result<bool> {
    // Moodle reads every number as a group's, or every number as a participant's.
    let accounts = || results.students.iter().filter_map(|s| Some((s, s.record.account.as_ref()?)));
    let by_groups = accounts().any(|(_, account)| account.moodle_group().is_some());
    let mut entries: BTreeMap<&str, Vec<&Student>> = BTreeMap::new();
    for (student, account) in accounts().filter(|(_, account)| account.lms == Lms::Moodle) {
        let number = if by_groups { account.moodle_group() } else { Some(account.id.as_str()) };
        if let Some(number) = number.filter(|number| !number.is_empty()) {
            entries.entry(number).or_default().push(student);
        }
    }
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
        for (number, readers) in &entries {
            let first = readers[0];
            zip.start_file(entry(first, number), options)?;
            // A group gets one file, which must not show what was decided about one member.
            match readers[1..].iter().all(|other| outcome(other) == outcome(first)) {
                true => zip.write_all(&staging.read(&format!("{FEEDBACK}/{}.html", first.id))?)?,
                false => zip.write_all(DIFFERS.as_bytes())?,
            }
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

fn outcome(Student { status, total, overridden, exercises, .. }: &Student) -> serde_json::Value {
    serde_json::json!([status, total, overridden, exercises])
}

/// Moodle splits a folder's name at `_`, ignores the first part, and finds the student or group by
/// the second. Both its old and its new versions take the name with a last `_`.
fn entry(student: &Student, number: &str) -> String {
    let label = student.id.replace('_', "-");
    format!("{label}_{number}_assignsubmission_file_/feedback.html")
}
