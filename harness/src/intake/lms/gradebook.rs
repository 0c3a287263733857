//! An LMS's own list of students and marks.

use std::path::Path;

use crate::base::input::{InputError, Row, Sheet, WrittenTime, key};
use crate::results::{Account, Lms};

/// Moodle's word for the first column of its worksheet, in several languages.
const MOODLE_FIRST: [&str; 7] = [
    "identifier",
    "id",
    "kennung",
    "identifiant",
    "identificador",
    "identificativo",
    "identificatie",
];

/// A Canvas gradebook export, a Moodle grading worksheet or a Blackboard Grade Centre download.
pub struct Gradebook {
    pub lms: Lms,
    pub sheet: Sheet,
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
    /// When Moodle last received work, or why its date cannot be read.
    pub submitted: Option<Result<WrittenTime, String>>,
    /// The student's own due date in Moodle.
    pub due: Option<WrittenTime>,
}

impl Gradebook {
    /// `None` if the file is no LMS's gradebook.
    pub fn read(path: &Path) -> Result<Option<Self>, InputError> {
        let sheet = Sheet::recognise(path, |header| author_of(header).is_some())?;
        Ok(sheet.and_then(|sheet| Some(Self { lms: author_of(sheet.header())?, sheet })))
    }

    pub fn members(&self) -> Vec<Member> {
        self.sheet.rows().filter_map(|row| self.member(row)).collect()
    }

    fn member(&self, row: Row<'_>) -> Option<Member> {
        // Translated headings are not known by name, but identity columns keep their places.
        let cell = |name: &str, place: usize| row.cell(self.sheet.column(name).unwrap_or(place));
        let columns = 0..self.sheet.header().len();
        let is_address = |text: &&str| text.contains('@') && !text.contains(' ');
        let email = columns.map(|index| row.cell(index)).find(is_address).unwrap_or("");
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
                let label = cell("Identifier", 0);
                let number = &label[label.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
                let ids = ["Username", "ID number", "ID-Nummer", "Matrikelnummer"];
                let is_blind = self.sheet.column("Status") == Some(1);
                let name = if is_blind { label } else { cell("Full name", 1) };
                (number, name.to_owned(), ids.map(|id| row.get(id)).to_vec())
            }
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
            submitted: self.submitted(row),
            due: WrittenTime::parse(row.get("Due date")).ok(),
        })
    }

    fn submitted(&self, row: Row<'_>) -> Option<Result<WrittenTime, String>> {
        let column = last_modified(self.sheet.header()).filter(|_| self.lms == Lms::Moodle)?;
        let column = self.sheet.column("Last modified (submission)").unwrap_or(column);
        Some(row.cell(column)).filter(|text| !["", "-"].contains(text)).map(WrittenTime::parse)
    }
}

fn author_of(header: &[String]) -> Option<Lms> {
    let keys: Vec<String> = header.iter().map(|heading| key(heading)).collect();
    let has = |name: &str| keys.iter().any(|key| key == name);
    let has_canvas_part = has("section") && header.iter().any(|heading| heading.ends_with(')'));
    if has("id") && (has("sisloginid") || has("sisuserid") || has_canvas_part) {
        Some(Lms::Canvas)
    } else if header.iter().any(|heading| is_blackboard_column(heading))
        || (has("username") && has("lastaccess"))
    {
        Some(Lms::Blackboard)
    } else if (has("identifier") && has("grade"))
        || (MOODLE_FIRST.into_iter().any(has) && last_modified(header).is_some())
    {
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

/// The first of Moodle's two `Last modified (…)` columns, which start alike in any language.
fn last_modified(header: &[String]) -> Option<usize> {
    let stem = |index: usize| Some(header[index].split_once(['(', '（'])?.0);
    (0..header.len())
        .find(|&a| stem(a).is_some() && (a + 1..header.len()).any(|b| stem(b) == stem(a)))
}
