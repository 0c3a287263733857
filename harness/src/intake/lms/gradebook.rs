//! An LMS's own list of students and marks.

use std::path::Path;

use super::{Status, Worksheet};
use crate::base::input::{InputError, Row, Sheet, key};
use crate::results::{Account, Lms};

/// A gradebook export of Canvas or Brightspace, a Moodle grading worksheet or a Blackboard Grade
/// Centre download.
pub struct Gradebook {
    pub lms: Lms,
    pub sheet: Sheet,
    /// Moodle's columns.
    pub worksheet: Option<Worksheet>,
}

/// One student's row.
#[derive(Debug, Clone)]
pub struct Member {
    pub line: usize,
    pub account: Account,
    pub name: String,
    pub email: String,
    /// Whatever in the row might be the course's id for the student, likeliest first.
    pub ids: Vec<String>,
    /// The `Group` cell, which a Moodle worksheet has if work is handed in by groups.
    pub group: Option<String>,
    pub status: Status,
}

impl Gradebook {
    /// `None` if the file is no LMS's gradebook.
    pub fn read(path: &Path) -> Result<Option<Self>, InputError> {
        let sheet = Sheet::recognise(path, |header| author_of(header).is_some())?;
        Ok(sheet.and_then(|sheet| {
            let lms = author_of(sheet.header())?;
            let worksheet = (lms == Lms::Moodle).then(|| Worksheet::of(&sheet));
            Some(Self { lms, sheet, worksheet })
        }))
    }

    pub fn members(&self) -> Vec<Member> {
        self.sheet.rows().filter_map(|row| self.member(row)).collect()
    }

    fn member(&self, row: Row<'_>) -> Option<Member> {
        // Translated headings are not known by name, but identity columns keep their places.
        let cell = |name: &str, place: usize| row.cell(self.sheet.column(name).unwrap_or(place));
        let columns = 0..self.sheet.header().len();
        let is_address = |text: &&str| text.contains('@') && !text.contains(' ');
        let email = match &self.worksheet {
            Some(worksheet) => worksheet.email.map(|index| row.cell(index)),
            None => columns.map(|index| row.cell(index)).find(is_address),
        };
        let email = email.unwrap_or("");
        let (account, name, ids) = match self.lms {
            Lms::Canvas => {
                let name = match row.get("Student") {
                    "" => format!("{} {}", row.get("FirstName"), row.get("LastName")),
                    name => name.to_owned(),
                };
                let ids = ["SIS Login ID", "SIS User ID", "Integration ID"].map(|id| row.get(id));
                let is_test_student = ["studenttest", "teststudent"].contains(&&*key(&name));
                if (is_test_student && ids[1].is_empty()) || key(&name) == "pointspossible" {
                    return None;
                }
                (row.get("ID"), name, ids.to_vec())
            }
            Lms::Moodle => {
                let worksheet = self.worksheet.as_ref()?;
                let label = row.cell(worksheet.identifier);
                let number = &label[label.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
                let name = worksheet.name.map_or(label, |index| row.cell(index));
                (number, name.to_owned(), worksheet.ids.iter().map(|&i| row.cell(i)).collect())
            }
            Lms::Brightspace => {
                let ids = ["Username", "OrgDefinedId"].map(|id| row.get(id));
                let name = format!("{} {}", row.get("First Name"), row.get("Last Name"));
                // With its `#`, the account is never taken for a number in a download.
                let account = ids.into_iter().find(|id| !["", "#"].contains(id))?;
                (account, name, ids.map(|id| id.trim_start_matches('#')).to_vec())
            }
            Lms::Gradescope => return None,
            Lms::Blackboard => {
                let name = match self.sheet.column("Username") {
                    Some(0) => format!("{} {}", row.get("First Name"), row.get("Last Name")),
                    _ => format!("{} {}", cell("First Name", 1), cell("Last Name", 0)),
                };
                (cell("Username", 2), name, vec![cell("Username", 2), cell("Student ID", 3)])
            }
        };
        let ids = ids.into_iter().chain([email]).map(|id| id.split('@').next().unwrap_or(id));
        (!account.is_empty()).then(|| Member {
            line: row.line(),
            account: Account::new(self.lms, account),
            name: name.trim().to_owned(),
            email: email.to_lowercase(),
            ids: ids.filter(|id| !id.is_empty()).map(str::to_owned).collect(),
            group: self.worksheet.as_ref().and_then(|w| w.group).map(|i| row.cell(i).to_owned()),
            status: self.worksheet.as_ref().map(|w| w.status(row)).unwrap_or_default(),
        })
    }
}

fn author_of(header: &[String]) -> Option<Lms> {
    let keys: Vec<String> = header.iter().map(|heading| key(heading)).collect();
    let has = |name: &str| keys.iter().any(|key| key == name);
    let has_canvas_part = has("section") && header.iter().any(|heading| heading.ends_with(')'));
    if has("id") && (has("sisloginid") || has("sisuserid") || has_canvas_part) {
        Some(Lms::Canvas)
    } else if (has("username") || has("orgdefinedid"))
        && (has("endoflineindicator") || keys.iter().any(|key| key.contains("pointsgrade")))
    {
        Some(Lms::Brightspace)
    } else if header.iter().any(|heading| is_blackboard_column(heading))
        || (has("username") && has("lastaccess"))
    {
        Some(Lms::Blackboard)
    } else if Worksheet::is_header(header) {
        Some(Lms::Moodle)
    } else {
        None
    }
}

/// Like `Bots [Total Pts: 100 Score] |123`, in any language.
pub fn is_blackboard_column(heading: &str) -> bool {
    heading.rsplit_once('|').is_some_and(|(title, id)| {
        title.trim_end().ends_with(']') && id.trim().parse::<u64>().is_ok()
    })
}
