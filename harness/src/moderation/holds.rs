//! `holds.csv`: work that is set aside, as while it is looked into.

use std::collections::BTreeMap;
use std::path::Path;

use super::class_list::ClassList;
use crate::base::input::{CourseTable, InputError, Sheet};
use crate::results::Hold;

pub const TABLE: CourseTable = CourseTable { name: "holds", columns: &["student_id"] };

/// By student. A group has one hand-in, so a hold on any member is on them all.
pub fn read(
    path: &Path,
    class_list: &ClassList,
) -> Result<BTreeMap<String, Vec<Hold>>, InputError> {
    let mut holds: BTreeMap<String, Vec<Hold>> = BTreeMap::new();
    for row in Sheet::read(path, TABLE.columns)?.rows() {
        let named = class_list.student_or_group(row)?;
        let is_whole = ["", "total"].contains(&row.get("exercise").to_lowercase().as_str());
        let exercise = (!is_whole).then(|| class_list.exercise(row, &[])).transpose()?;
        let hold = Hold { exercise, reason: row.get("reason").to_owned() };
        for (id, _) in class_list.sharing_work_with(&named.members[0]) {
            let own = holds.entry(id.clone()).or_default();
            if !own.contains(&hold) {
                own.push(hold.clone());
            }
        }
    }
    // The order of a file's rows must not reach the results.
    holds.values_mut().for_each(|own| own.sort());
    Ok(holds)
}
