//! What single students are allowed besides extensions: `slip_days.csv` and `waivers.csv`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::policy::SlipAllowance;
use super::roster::id_in;
use super::{Policy, Roster, Submission, ids};
use crate::base::input::{CourseFiles, CourseTable, InputError, Row, Sheet};
use crate::base::terminal::warn_once;
use crate::results::{HandIn, SLIP_DAYS, Waiver};

pub(super) const WAIVERS: &str = "waivers.csv";
const WAIVED: CourseTable = CourseTable { name: "waivers", columns: &["student_id", "reason"] };
const CARRIED: CourseTable = CourseTable { name: "slip_days", columns: &["student_id"] };
/// What `grade` writes, and then what a roster may have.
const SLIP_COLUMNS: [&str; 2] = ["slip_days_left", "slip_days"];
pub(super) const MOST_SLIP_DAYS: u32 = 366;

/// By id in lower case.
#[derive(Debug, Clone, Default)]
pub(super) struct Allowances {
    course: SlipAllowance,
    on_roster: BTreeMap<String, u32>,
    /// Each with its line.
    carried: BTreeMap<String, (usize, u32)>,
    waivers: BTreeMap<String, (usize, Waiver)>,
}

impl Allowances {
    pub fn load(files: &CourseFiles, policy: &Policy) -> Result<Self, InputError> {
        let mut all = Self { course: policy.slip_days, ..Self::default() };
        if let Some(path) = files.find_table(&CARRIED)? {
            all.read_slip_days(&path)?;
        }
        if let Some(path) = files.find_table(&WAIVED)? {
            all.read_waivers(&path)?;
        }
        Ok(all)
    }

    pub fn read_roster_row(&mut self, id: &str, row: Row<'_>) -> Result<(), InputError> {
        let Some(days) = slip_days_in(row)? else { return Ok(()) };
        match self.on_roster.insert(id.to_lowercase(), days) {
            Some(first) if first != days => Err(listed_twice(id, row)),
            _ => Ok(()),
        }
    }

    fn read_slip_days(&mut self, path: &Path) -> Result<(), InputError> {
        let sheet = Sheet::read(path, CARRIED.columns)?;
        let has_column = SLIP_COLUMNS.iter().any(|name| sheet.column(name).is_some());
        for row in sheet.rows() {
            if !has_column {
                let fix =
                    format!("copy reports/next/{SLIP_DAYS} from the assignment before this one");
                return Err(sheet.error("has no `slip_days_left` column", fix));
            }
            let (id, Some(days)) = (id_in(row)?, slip_days_in(row)?) else { continue };
            let first = self.carried.insert(id.to_lowercase(), (row.line(), days));
            if first.is_some_and(|(_, first)| first != days) {
                return Err(listed_twice(id, row));
            }
        }
        if self.carried.is_empty() {
            warn_once(&format!(
                "{} gives nobody's slip days, so it changes nothing",
                path.display()
            ));
        }
        Ok(())
    }

    fn read_waivers(&mut self, path: &Path) -> Result<(), InputError> {
        for row in Sheet::read(path, WAIVED.columns)?.rows() {
            let id = id_in(row)?;
            let waiver = Waiver { reason: row.require("reason")?.into(), by: row.get("by").into() };
            let first = self.waivers.insert(id.to_lowercase(), (row.line(), waiver.clone()));
            if let Some((line, _)) = first.filter(|(_, first)| *first != waiver) {
                let cause = format!("`{id}` has another waiver on line {line}");
                return Err(row.error(cause, "keep one row, with both reasons"));
            }
        }
        Ok(())
    }

    /// Gives a student their group's waiver.
    pub fn share_waiver(&mut self, id: &str, waiver: Option<&Waiver>) {
        self.waivers.extend(waiver.map(|waiver| (id.to_lowercase(), (0, waiver.clone()))));
    }

    /// Of the students who have any, in lower case.
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        self.on_roster.keys().chain(self.carried.keys()).chain(self.waivers.keys())
    }

    /// Rows that help nobody, which would otherwise fail in silence.
    pub fn loose_ends(&self, class: &[Submission]) -> Vec<String> {
        let by_id: BTreeMap<String, &Submission> =
            class.iter().map(|known| (known.id.to_lowercase(), known)).collect();
        let helped = class.iter().filter(|known| known.record.waiver.is_some());
        let groups = BTreeSet::from_iter(helped.filter_map(|known| known.record.group.as_ref()));
        let has_helped = |HandIn { waiver, group, .. }: &HandIn| {
            waiver.is_some() || group.as_ref().is_some_and(|group| groups.contains(group))
        };
        let mut warnings = Vec::new();
        for (id, (line, _)) in &self.waivers {
            let fault = match by_id.get(id) {
                None => "is not in the class",
                Some(known) if !has_helped(&known.record) => "has nothing that can be waived",
                Some(_) => continue,
            };
            warnings.push(format!("{WAIVERS}:{line}: {id} {fault}"));
        }
        // Students leave between assignments, so only a likely slip of the finger is pointed out.
        let unlisted = Vec::from_iter(by_id.keys().filter(|id| !self.carried.contains_key(*id)));
        for (id, (line, _)) in self.carried.iter().filter(|(id, _)| !by_id.contains_key(*id)) {
            warnings.extend(unlisted.iter().find(|known| ids::nearly_equal(id, known)).map(
                |near| format!("{SLIP_DAYS}:{line}: {id} is not in the class (near match: {near})"),
            ));
        }
        warnings
    }
}

impl Roster {
    /// How many the student has before this assignment. `None` if the course has no slip days.
    pub fn slip_days(&self, id: &str) -> Option<u32> {
        let for_all = match self.slip_allowance() {
            SlipAllowance::Each(0) => return None,
            SlipAllowance::Each(days) => days,
            SlipAllowance::Listed => self.allowances.course.days(),
        };
        Some(self.listed_slip_days(id).unwrap_or(for_all))
    }

    pub fn listed_slip_days(&self, id: &str) -> Option<u32> {
        let (all, id) = (&self.allowances, id.to_lowercase());
        all.carried.get(&id).map(|(_, days)| days).or(all.on_roster.get(&id)).copied()
    }

    /// As a student can be told it, who does not have the roster.
    pub fn slip_allowance(&self) -> SlipAllowance {
        let Allowances { course, on_roster, carried, .. } = &self.allowances;
        if on_roster.is_empty() && carried.is_empty() { *course } else { SlipAllowance::Listed }
    }

    pub(super) fn waiver(&self, id: &str) -> Option<&Waiver> {
        self.allowances.waivers.get(&id.to_lowercase()).map(|(_, waiver)| waiver)
    }
}

fn slip_days_in(row: Row<'_>) -> Result<Option<u32>, InputError> {
    let Some(column) = SLIP_COLUMNS.iter().find(|name| !row.get(name).is_empty()) else {
        return Ok(None);
    };
    let days = row.number(column).ok().flatten();
    let days =
        days.filter(|days| days.fract() == 0.0 && (0.0..=MOST_SLIP_DAYS.into()).contains(days));
    days.map(|days| Some(days as u32)).ok_or_else(|| {
        let cause = format!("`{}` in `{column}` is not a number of days", row.get(column));
        row.error(cause, format!("write a whole number from 0 to {MOST_SLIP_DAYS}"))
    })
}

fn listed_twice(id: &str, row: Row<'_>) -> InputError {
    let cause = format!("`{id}` is listed twice, with different slip days");
    row.error(cause, "keep only the row that applies")
}
