//! The names that an LMS gives to files in a bulk download.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::input::WrittenTime;
use crate::results::{Account, Lms};

static SHAPES: LazyLock<[(Lms, Regex); 4]> = LazyLock::new(|| {
    [
        (Lms::Moodle, r"^(?<who>.*)_(?<id>[0-9]+)_assignsubmission_[a-z]+(?:_(?<file>.*))?$"),
        (
            Lms::Blackboard,
            r"(?x) ^ (?<who>.*) _ (?<id>[^_]+) _attempt_ (?<date>[0-9]{4}-[0-9]{2}-[0-9]{2})
              - (?<time>[0-9]{2}-[0-9]{2}-[0-9]{2}) (?: _ (?<file>.+) | \.txt ) $",
        ),
        (Lms::Canvas, r"^(?<late>LATE_)?(?<who>anon)_(?<id>[A-Za-z0-9]{5})_[0-9]+_(?<file>.+)$"),
        (
            Lms::Canvas,
            r"(?x) ^ (?<who>[^\ .]*?) _ (?<late>LATE_|late_)? (?<id>[0-9]+) _
              (?: [0-9]+ _ (?<file>.+) | (?:text|link) \.html ) $",
        ),
    ]
    .map(|(lms, shape)| (lms, Regex::new(shape).expect("a valid pattern")))
});

/// What one name in a bulk download says.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Download {
    pub account: Account,
    /// What stands before the account: the student's name, or on Blackboard the assignment's.
    pub label: String,
    /// The student's own name for the file. Empty for a folder, a receipt or a typed answer.
    pub file: String,
    pub time: Option<WrittenTime>,
    pub flagged_late: bool,
}

impl Download {
    pub fn parse(name: &str) -> Option<Self> {
        let (lms, parts) =
            SHAPES.iter().find_map(|(lms, shape)| Some((*lms, shape.captures(name)?)))?;
        let part = |name: &str| parts.name(name).map_or("", |part| part.as_str());
        let time = format!("{} {}", part("date"), part("time").replace('-', ":"));
        Some(Self {
            account: Account::new(lms, part("id")),
            label: part("who").to_owned(),
            file: part("file").to_owned(),
            time: WrittenTime::parse(&time).ok(),
            flagged_late: !part("late").is_empty(),
        })
    }

    /// The accounts that could be meant, longest first: a Blackboard username may hold `_`.
    pub fn accounts(&self) -> Vec<Account> {
        let mut accounts = Vec::new();
        if self.account.lms == Lms::Blackboard {
            for (at, _) in self.label.match_indices('_') {
                let username = format!("{}_{}", &self.label[at + 1..], self.account.id);
                accounts.push(Account::new(Lms::Blackboard, &username));
            }
        }
        accounts.push(self.account.clone());
        accounts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_systems_names_give_the_account_and_the_file() {
        for (name, lms, id, file, late) in [
            ("éastudent_LATE_11_500_my_bot-1.zip", Lms::Canvas, "11", "my_bot-1.zip", true),
            ("b_student_12_text.html", Lms::Canvas, "12", "", false),
            ("LATE_anon_Qq1Ww_501_a.zip", Lms::Canvas, "qq1ww", "a.zip", true),
            ("Student A_31_assignsubmission_file", Lms::Moodle, "31", "", false),
            ("Student A_31_assignsubmission_file_", Lms::Moodle, "31", "", false),
            ("Student A_31_assignsubmission_file_a_b.zip", Lms::Moodle, "31", "a_b.zip", false),
            ("Lab_2_ab1_attempt_2026-01-02-03-04-05_a.zip", Lms::Blackboard, "ab1", "a.zip", false),
        ] {
            let found = Download::parse(name).unwrap();
            let expected = (Account::new(lms, id), file.to_owned(), late);
            assert_eq!((found.account, found.file, found.flagged_late), expected);
        }
        assert_eq!(Download::parse("u1234567-1.zip"), None);
    }
}
