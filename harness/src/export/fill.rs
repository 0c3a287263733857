//! Writing marks into an LMS's own gradebook file.

use std::collections::{BTreeMap, BTreeSet};

use super::column::Column;
use crate::base::input::{InputError, Row, parse_number};
use crate::intake::lms::{Gradebook, Member};
use crate::intake::nearly_equal;
use crate::results::{Account, Lms};

/// One student's outcome.
pub struct Mark<'a> {
    pub id: &'a str,
    pub email: Option<&'a str>,
    pub account: Option<&'a Account>,
    /// Out of 100, or the reason that there is none.
    pub total: Result<f64, &'a str>,
    /// To be written in place of the total.
    pub grade: Option<&'a str>,
}

/// The new file, and everything about it that the instructor should check.
#[derive(Default)]
pub struct Filled {
    pub bytes: Vec<u8>,
    pub written: usize,
    /// Marks that were there already and differ.
    pub replaced: Vec<String>,
    /// Students whose cell was left as it was, each with the reason.
    pub untouched: Vec<String>,
    pub only_in_gradebook: Vec<String>,
    pub only_in_results: Vec<String>,
}

impl Gradebook {
    /// What the column is out of. `given` stands in for its own maximum.
    pub fn maximum(&self, column: &Column, given: Option<f64>) -> Result<f64, InputError> {
        let maximum = given.or_else(|| parse_number(column.maximum.as_deref()?));
        maximum.filter(|maximum| *maximum > 0.0).ok_or_else(|| {
            let cause = format!("does not say how many points `{}` is out of", column.title);
            self.sheet.error(cause, format!("give it points in {}, or pass --out-of", self.lms))
        })
    }

    pub fn fill(&self, column: &Column, maximum: f64, marks: &[Mark<'_>]) -> Filled {
        let mut filled = Filled::default();
        let rows: BTreeMap<usize, Row<'_>> =
            self.sheet.rows().map(|row| (row.line(), row)).collect();
        let (index, decimal_mark) = (Index::new(marks), self.decimal_mark(column));
        let (mut cells, mut matched, mut strangers) =
            (BTreeMap::new(), BTreeSet::new(), Vec::new());
        for member in self.members() {
            let mark = match index.marks_of(&member)[..] {
                [] => {
                    strangers.push(member);
                    continue;
                }
                [mark] => mark,
                [first, second, ..] => {
                    let Member { line, name, .. } = member;
                    filled.untouched.push(format!(
                        "{name} on line {line} could be {} or {}",
                        first.id, second.id
                    ));
                    continue;
                }
            };
            matched.insert(mark.id);
            let row = rows[&member.line];
            let old = row.cell(column.index);
            let obstacle = self.obstacle(row, old).or_else(|| off_scale(row, mark.grade?));
            match mark.total.and_then(|total| obstacle.map_or(Ok(total), Err)) {
                Ok(total) => {
                    let in_points = || points(total, maximum).replace('.', decimal_mark);
                    let new = mark.grade.map_or_else(in_points, str::to_owned);
                    let differs = match mark.grade {
                        Some(grade) => !["", "-", "Needs Grading", grade].contains(&old),
                        None => {
                            parse_number(old).is_some_and(|old| Some(old) != parse_number(&new))
                        }
                    };
                    if differs {
                        filled.replaced.push(format!("{}: {old} becomes {new}", mark.id));
                    }
                    cells.insert(member.line, new);
                }
                Err(why) if parse_number(old).is_some() => {
                    filled.untouched.push(format!("{}: {why}; the gradebook keeps {old}", mark.id));
                }
                Err(why) => filled.untouched.push(format!("{}: {why}", mark.id)),
            }
        }
        let unmatched: Vec<_> = marks.iter().filter(|mark| !matched.contains(mark.id)).collect();
        filled.only_in_gradebook =
            strangers.iter().map(|member| stranger(member, &unmatched)).collect();
        let total = |mark: &Mark<'_>| {
            mark.grade
                .map_or(mark.total, Err)
                .map_or_else(str::to_owned, |total| points(total, maximum))
        };
        filled.only_in_results =
            unmatched.iter().map(|mark| format!("{}: {}", mark.id, total(mark))).collect();
        filled.written = cells.len();
        filled.bytes = self.sheet.rewritten(column.index, |line| cells.get(&line).cloned());
        filled
    }

    /// A decision made in the LMS, which a mark must not undo.
    fn obstacle(&self, row: Row<'_>, cell: &str) -> Option<&'static str> {
        if ["ex", "excused", "exempt"].contains(&cell.to_lowercase().as_str()) {
            Some("excused in the gradebook")
        } else if self.lms == Lms::Canvas && cell == "N/A" {
            Some("not assigned in Canvas, or anonymous work whose grades must be posted first")
        } else {
            self.worksheet.as_ref()?.is_locked(row).then_some("locked in Moodle")
        }
    }

    /// The LMS reads numbers back in the locale that it wrote them in.
    fn decimal_mark(&self, column: &Column) -> &'static str {
        let width = self.sheet.header().len();
        // A worksheet's other cells hold what students typed.
        let columns =
            if self.lms == Lms::Moodle { column.index..column.index + 1 } else { 0..width };
        let cells =
            self.sheet.rows().flat_map(|row| columns.clone().map(move |index| row.cell(index)));
        let mut numbers = column.maximum.as_deref().into_iter().chain(cells);
        let example =
            numbers.find(|text| text.contains(['.', ',']) && parse_number(text).is_some());
        let has_comma = example.map(|text| text.rfind(',') > text.rfind('.'));
        let is_german = self.lms == Lms::Moodle && column.title == "Bewertung";
        if has_comma.unwrap_or(is_german || self.sheet.delimiter() == ';') { "," } else { "." }
    }
}

/// Moodle skips a grade that is not in the assignment's scale, which its worksheet lists.
fn off_scale(row: Row<'_>, grade: &str) -> Option<&'static str> {
    let scale = row.get("Scale");
    let is_off = !scale.is_empty() && scale.split(['\n', ',']).all(|listed| listed.trim() != grade);
    is_off.then_some("the grade is not in Moodle's scale")
}

/// Moodle drops a mark above the maximum, which rounding alone could bring about.
fn points(total: f64, maximum: f64) -> String {
    let ceiling = (maximum * 100.0 + 1e-6).floor() / 100.0;
    crate::base::arithmetic::format_mark((total * (maximum / 100.0)).min(ceiling))
}

fn stranger(member: &Member, unmatched: &[&Mark<'_>]) -> String {
    let Member { line, name, ids, .. } = member;
    let near = unmatched.iter().find(|mark| ids.iter().any(|id| nearly_equal(id, mark.id)));
    let near = near.map(|mark| format!(", a near match for {}", mark.id)).unwrap_or_default();
    format!("line {line}: {name} ({}){near}", ids.first().unwrap_or(&member.account.id))
}

/// Marks by everything that a gradebook's row may know a student by. Names are never enough.
struct Index<'a> {
    by_id: BTreeMap<String, &'a Mark<'a>>,
    all: &'a [Mark<'a>],
}

impl<'a> Index<'a> {
    fn new(all: &'a [Mark<'a>]) -> Self {
        Self { by_id: all.iter().map(|mark| (mark.id.to_lowercase(), mark)).collect(), all }
    }

    fn marks_of(&self, member: &Member) -> Vec<&'a Mark<'a>> {
        let by_id = member.ids.iter().filter_map(|id| self.by_id.get(&id.to_lowercase()).copied());
        let mut found: Vec<_> = by_id.collect();
        if found.is_empty() {
            let is_theirs = |mark: &&Mark<'_>| {
                mark.account == Some(&member.account) || mark.email == Some(&member.email)
            };
            found.extend(self.all.iter().filter(is_theirs));
        }
        found.sort_by_key(|mark| mark.id);
        found.dedup_by_key(|mark| mark.id);
        found
    }
}
