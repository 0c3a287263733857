//! People's say in the marks: `overrides.csv`, `inspection.csv` and `holds.csv`, and the means to
//! fill and check them. The first two are applied after every bot has run, so changing them runs none again.

pub mod anonymity;
mod changes;
mod class_list;
mod holds;
mod inspections;
mod overrides;
mod policy_changes;
mod worksheet;

use std::collections::BTreeMap;

pub use changes::{Change, changes};
pub use class_list::{ClassList, did_you_mean};
pub use inspections::{FILE as INSPECTION_FILE, collect, findings};
pub use worksheet::Worksheet;

use crate::base::input::{CourseFiles, InputError};
use crate::results::{Hold, Results};

/// The files' rows, checked against the class.
#[derive(Default)]
pub struct Decisions {
    overrides: Vec<overrides::Entry>,
    inspections: Vec<inspections::Entry>,
    holds: BTreeMap<String, Vec<Hold>>,
}

impl Decisions {
    /// Each file is optional.
    pub fn load(files: &CourseFiles, class_list: &ClassList) -> Result<Self, InputError> {
        let mut decisions = Self::default();
        if let Some(path) = files.find_table(&overrides::TABLE)? {
            decisions.overrides = overrides::read(&path, class_list)?;
        }
        if let Some(path) = files.find_table(&inspections::TABLE)? {
            decisions.inspections = inspections::read(&path, class_list)?;
        }
        if let Some(path) = files.find_table(&holds::TABLE)? {
            decisions.holds = holds::read(&path, class_list)?;
        }
        Ok(decisions)
    }

    pub fn holds_on(&self, student: &str) -> &[Hold] {
        self.holds.get(student).map_or(&[], Vec::as_slice)
    }

    /// Attaches each decision to the work that it is about, for marking to use.
    pub fn apply(&self, results: &mut Results) {
        overrides::attach(&self.overrides, results);
        let unused = inspections::attach(&self.inspections, results);
        results.warnings.extend(unused);
        results.warnings.extend(findings(results));
    }
}
