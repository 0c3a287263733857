//! The column of a gradebook that marks go in, and what it is out of.

use std::collections::BTreeSet;

use crate::base::input::{InputError, Row, key, parse_number};
use crate::intake::lms::{Gradebook, is_blackboard_column};
use crate::results::Lms;

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub index: usize,
    /// The heading without the LMS's own number for it.
    pub title: String,
    /// As written, so that its decimal mark can be copied.
    pub maximum: Option<String>,
}

impl Gradebook {
    /// The column that the user named, or else the only one that can be meant: the only one there
    /// is, the one titled like the course, or the only one that has no marks yet.
    pub fn mark_column(&self, named: Option<&str>, course: &str) -> Result<Column, InputError> {
        let columns = self.columns();
        let heading = |column: &Column| self.sheet.header()[column.index].as_str();
        let only = |test: &dyn Fn(&Column) -> bool| {
            let mut passing = columns.iter().filter(|column| test(column));
            passing.next().filter(|_| passing.next().is_none())
        };
        let is_called = |column: &Column, name: &str| {
            let mut words = heading(column).rsplit(['(', ')', '|']).filter(|word| !word.is_empty());
            [&column.title, heading(column)].map(key).contains(&key(name))
                || words.next() == Some(name)
        };
        let chosen = match named {
            Some(name) => only(&|column| is_called(column, name)),
            None => only(&|_| true)
                .or_else(|| only(&|column| is_called(column, course)))
                .or_else(|| only(&|column| overlap(&column.title, course)))
                .or_else(|| only(&|column| self.is_unmarked(column))),
        };
        let Some(chosen) = chosen else {
            let all: Vec<String> = columns.iter().map(|c| format!("`{}`", heading(c))).collect();
            let choose = format!("pass --column with one of {}", all.join(", "));
            return Err(match named {
                _ if all.is_empty() => self.sheet.error(
                    "has no column for marks",
                    format!(
                        "create the assignment in {}, marked in points, and download again",
                        self.lms
                    ),
                ),
                Some(name) => {
                    self.sheet.error(format!("has no one column called `{name}`"), choose)
                }
                None => self.sheet.error("has several columns that could be meant", choose),
            });
        };
        Ok(chosen.clone())
    }

    /// Refuses a column that does not take what is to be written: grades, or else points.
    pub fn check_column(&self, column: &Column, for_grades: bool) -> Result<(), InputError> {
        let heading = &self.sheet.header()[column.index];
        let is_shown_as = |kinds: &[&str]| kinds.iter().any(|kind| heading.contains(kind));
        let takes_text = is_shown_as(&["Letter]", "Text]"]);
        let fix = match self.lms {
            _ if !for_grades
                && (takes_text || is_shown_as(&["Percentage]", "Complete/Incomplete]"])) =>
            {
                "set its primary display to Score in Blackboard, and download again"
            }
            _ if !for_grades => return Ok(()),
            Lms::Blackboard if !takes_text => {
                "set its primary display to Letter or Text in Blackboard, and download again"
            }
            // It would read any letter as 0 points.
            Lms::Moodle if column.maximum.as_deref().and_then(parse_number).is_some() => {
                "give the assignment a scale with the same grades in Moodle, and download again"
            }
            Lms::Brightspace => "drop `--grades`, and give the item a grade scheme in Brightspace",
            _ => return Ok(()),
        };
        let what = if for_grades { "grades" } else { "points" };
        Err(self.sheet.error(format!("`{heading}` does not take {what}"), fix))
    }

    fn columns(&self) -> Vec<Column> {
        let headings = self.sheet.header().iter().enumerate();
        match self.lms {
            Lms::Canvas => {
                headings.filter_map(|(i, heading)| self.canvas_column(i, heading)).collect()
            }
            Lms::Blackboard => {
                headings.filter_map(|(i, heading)| blackboard_column(i, heading)).collect()
            }
            Lms::Brightspace => {
                headings.filter_map(|(i, heading)| brightspace_column(i, heading)).collect()
            }
            Lms::Moodle | Lms::Gradescope => self.moodle_column().into_iter().collect(),
        }
    }

    /// `Title (123)`, with its maximum in a row of its own above the students.
    fn canvas_column(&self, index: usize, heading: &str) -> Option<Column> {
        let (title, id) = heading.strip_suffix(')')?.rsplit_once('(')?;
        id.parse::<u64>().ok()?;
        let above = self.sheet.rows().take_while(|row| row.get("ID").is_empty());
        let maximum = above.map(|row| row.cell(index)).find(|cell| parse_number(cell).is_some());
        Some(Column { index, title: title.trim().to_owned(), maximum: maximum.map(str::to_owned) })
    }

    fn moodle_column(&self) -> Option<Column> {
        let worksheet = self.worksheet.as_ref()?;
        let index = worksheet.grade?;
        let mut cells = self.sheet.rows().filter_map(|row| Some(row.cell(worksheet.maximum?)));
        let maximum = cells.find(|cell| !cell.is_empty()).map(str::to_owned);
        Some(Column { index, title: self.sheet.header()[index].clone(), maximum })
    }

    fn is_unmarked(&self, column: &Column) -> bool {
        let is_student = |row: &Row<'_>| self.lms != Lms::Canvas || !row.get("ID").is_empty();
        self.sheet
            .rows()
            .filter(is_student)
            .all(|row| parse_number(row.cell(column.index)).is_none())
    }
}

/// Whether all the words of one title are in the other, as with `Bots` and `Assignment 2: Bots`.
fn overlap(a: &str, b: &str) -> bool {
    let words = |title: &str| -> BTreeSet<String> {
        title.split(|c: char| !c.is_alphanumeric()).map(key).filter(|w| !w.is_empty()).collect()
    };
    let (a, b) = (words(a), words(b));
    !a.is_disjoint(&b) && (a.is_subset(&b) || b.is_subset(&a))
}

/// `Title [Total Pts: 100 Score] |123`. A calculated column says `up to 100`.
fn blackboard_column(index: usize, heading: &str) -> Option<Column> {
    let (title, details) = heading.rsplit_once('[').filter(|_| is_blackboard_column(heading))?;
    let maximum = details.split_once(':')?.1.trim_start().split([' ', ']']).next()?;
    parse_number(maximum)?;
    // Blackboard writes a thousand points as `1,000`, and no maximum has three decimals.
    let is_grouped = maximum.rsplit_once([',', '.']).is_some_and(|(_, digits)| digits.len() == 3);
    let maximum = if is_grouped { maximum.replace([',', '.'], "") } else { maximum.to_owned() };
    Some(Column { index, title: title.trim().to_owned(), maximum: Some(maximum) })
}

/// `Title Points Grade <Numeric MaxPoints:20 Weight:10>`, where all in brackets may be left out.
fn brightspace_column(index: usize, heading: &str) -> Option<Column> {
    let (title, details) = heading.rsplit_once(" Points Grade")?;
    let maximum =
        details.split_once("MaxPoints:").and_then(|(_, rest)| rest.split([' ', '>']).next());
    Some(Column { index, title: title.trim().to_owned(), maximum: maximum.map(str::to_owned) })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_separator_before_three_digits_groups_thousands() {
        for (written, meant) in
            [("1,000", "1000"), ("1.200", "1200"), ("12,5", "12,5"), ("7.25", "7.25")]
        {
            let column = blackboard_column(0, &format!("Bots [Total Pts: {written} Score] |9"));
            assert_eq!(column.unwrap().maximum.unwrap(), meant);
        }
    }
}
