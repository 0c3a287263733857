//! The students, groups and exercises that a row of marks may name.

use std::collections::{BTreeMap, BTreeSet};

use super::anonymity;
use crate::base::input::{InputError, Row, nearest};
use crate::course::Course;
use crate::intake::{Intake, nearly_equal};
use crate::results::{Author, HandIn, HandInStatus, Results, Student};

#[derive(Default)]
pub struct ClassList {
    /// By id in lower case, and by anonymous code.
    students: BTreeMap<String, Member>,
    /// By name in lower case.
    groups: BTreeMap<String, Vec<Member>>,
    /// By id, the key of each member's group.
    group_of: BTreeMap<String, String>,
    exercises: Vec<String>,
}

/// An id, and what intake decided.
pub(super) type Member = (String, HandInStatus);

/// Whom a row names: one student, or a group.
pub(super) struct Named {
    pub name: String,
    pub is_group: bool,
    /// Never empty.
    pub members: Vec<Member>,
}

impl ClassList {
    pub fn before_grading(course: &Course, intake: &Intake) -> Self {
        Self::new(course, intake.submissions.iter().map(|it| (&it.id, it.standing, &it.record)))
    }

    pub fn as_graded(course: &Course, results: &Results) -> Self {
        Self::new(course, results.students.iter().map(|it| (&it.id, it.standing, &it.record)))
    }

    fn new<'a>(
        course: &Course,
        class: impl Iterator<Item = (&'a String, HandInStatus, &'a HandIn)>,
    ) -> Self {
        let exercises = course.exercises.iter().map(|exercise| exercise.name.clone()).collect();
        let mut list = Self { exercises, ..Self::default() };
        for (id, status, hand_in) in class {
            let names = [id.to_lowercase(), anonymity::code(course.seed, id)];
            list.students.extend(names.map(|name| (name, (id.clone(), status))));
            if let Some(group) = &hand_in.group {
                list.groups.entry(group.to_lowercase()).or_default().push((id.clone(), status));
                list.group_of.insert(id.clone(), group.to_lowercase());
            }
        }
        list
    }

    /// A group is named in the `student_id` column, or in a `group` column beside an empty one.
    pub(super) fn student_or_group(&self, row: Row) -> Result<Named, InputError> {
        let (id, group) = (row.get("student_id"), row.get("group"));
        let name = if id.is_empty() { group } else { id };
        let is_student = self.students.contains_key(&id.to_lowercase());
        match self.groups.get(&name.to_lowercase()) {
            Some(members) if !is_student => {
                Ok(Named { name: name.to_lowercase(), is_group: true, members: members.clone() })
            }
            _ if id.is_empty() && !group.is_empty() => {
                let near = nearest(group, self.groups.keys().map(String::as_str));
                let fix = near.map(|name| format!("did you mean `{name}`?"));
                let fix = fix.unwrap_or("name a group that `botmark intake` lists".to_owned());
                Err(row.error(format!("there is no group `{group}`"), fix))
            }
            _ => self.student(row).map(|one| Named {
                name: one.0.clone(),
                is_group: false,
                members: vec![one],
            }),
        }
    }

    pub(super) fn exercises(&self) -> &[String] {
        &self.exercises
    }

    /// The members of their group, or else themselves.
    pub(super) fn sharing_work_with<'a>(&'a self, member: &'a Member) -> &'a [Member] {
        let group = self.group_of.get(&member.0).and_then(|name| self.groups.get(name));
        group.map_or(std::slice::from_ref(member), Vec::as_slice)
    }

    /// The row's student, as the class spells the id.
    pub(super) fn student(&self, row: Row) -> Result<(String, HandInStatus), InputError> {
        self.find(row.require("student_id")?).map_err(|(cause, fix)| row.error(cause, fix))
    }

    /// By id or anonymous code. An error is its cause and its fix.
    pub(super) fn find(&self, typed: &str) -> Result<Member, (String, String)> {
        self.students.get(&typed.to_lowercase()).cloned().ok_or_else(|| {
            let fix = if anonymity::is_code(typed) {
                "copy the code from the worksheet; codes also change with the course's `seed`"
                    .into()
            } else {
                did_you_mean(typed, self.students.values().map(|(id, _)| id.as_str()))
                    .unwrap_or("correct the id, add it to roster.csv, or remove the row".into())
            };
            (format!("`{typed}` is neither on the roster nor among the submissions"), fix)
        })
    }

    /// The row's exercise, or one of the `other` words that may stand in that column.
    pub(super) fn exercise(&self, row: Row, other: &[&str]) -> Result<String, InputError> {
        let typed = row.require("exercise")?;
        let names: Vec<&str> =
            self.exercises.iter().map(String::as_str).chain(other.iter().copied()).collect();
        let found = names.iter().find(|name| name.eq_ignore_ascii_case(typed));
        found.map(|name| (*name).to_owned()).ok_or_else(|| {
            let fix = match nearest(typed, names.iter().copied()) {
                Some(name) => format!("did you mean `{name}`?"),
                None => format!("choose from {}", names.join(", ")),
            };
            row.error(format!("this course has no exercise `{typed}`"), fix)
        })
    }
}

/// The row's mark, or `None` for an empty cell.
pub(super) fn mark(row: Row) -> Result<Option<f64>, InputError> {
    match row.number("mark")? {
        Some(mark) if !(0.0..=100.0).contains(&mark) => Err(row.error(
            format!("the mark {} is out of range", row.get("mark")),
            "write a mark from 0 to 100, whatever the exercise's weight",
        )),
        // -0 would be shown with its sign.
        mark => Ok(mark.map(f64::abs)),
    }
}

/// For each student, the `rows` that name them. A group's work is read once, under any member's id.
pub(super) fn by_author<'r, T>(
    students: &[Student],
    rows: &'r [T],
    id_of: impl Fn(&T) -> &String,
) -> Vec<Vec<&'r T>> {
    let authors = BTreeMap::from_iter(students.iter().map(|it| (&it.id, it.author())));
    let mut found: BTreeMap<Author, Vec<&T>> = BTreeMap::new();
    for (author, row) in rows.iter().filter_map(|row| Some((authors.get(id_of(row))?, row))) {
        found.entry(*author).or_default().push(row);
    }
    students.iter().map(|it| found.get(&it.author()).cloned().unwrap_or_default()).collect()
}

/// Each hand-in once: a group's under its first member.
pub(super) fn authors(results: &Results) -> impl Iterator<Item = &Student> {
    let mut seen = BTreeSet::new();
    let with_work = results.students.iter().filter(|student| !student.exercises.is_empty());
    with_work.filter(move |student| seen.insert(student.author()))
}

/// Whether two markers' names are one.
pub(super) fn is_same_marker(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// Suggests the ids that `typed` could be a slip for.
pub fn did_you_mean<'a>(typed: &str, ids: impl Iterator<Item = &'a str>) -> Option<String> {
    let near: BTreeSet<&str> = ids.filter(|id| nearly_equal(id, typed)).collect();
    let near: Vec<&str> = near.into_iter().take(3).collect();
    (!near.is_empty()).then(|| format!("did you mean `{}`?", near.join("` or `")))
}
