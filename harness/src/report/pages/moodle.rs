//! The feedback files as one zip, for Moodle's "Upload multiple feedback files in a zip".

use std::collections::BTreeMap;

use super::feedback_zip;
use super::staging::Staging;
use crate::results::{Lms, Results, Student};

pub const FILE: &str = "feedback-moodle.zip";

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
    let file = |(number, readers): (&&str, &Vec<&Student>)| {
        (entry(readers[0], number), feedback_zip::page(staging, readers))
    };
    feedback_zip::stage(staging, FILE, entries.iter().map(file))?;
    Ok(!entries.is_empty())
}

/// Moodle splits a folder's name at `_`, ignores the first part, and finds the student or group by
/// the second. Both its old and its new versions take the name with a last `_`.
fn entry(student: &Student, number: &str) -> String {
    let label = student.id.replace('_', "-");
    format!("{label}_{number}_assignsubmission_file_/feedback.html")
}
