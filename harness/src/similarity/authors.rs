//! Whose programs are compared: the class's, the reference solutions, and earlier years'.

use std::path::{Path, PathBuf};

use anyhow::Context;

use crate::base::{Sources, templates};
use crate::course::{self, Course, Exercise};
use crate::intake::{self, Intake, Policy, Submission, Work};
use crate::kinds::KINDS;
use crate::results::Student;

/// The id of the course's own reference.
const SOLUTION: &str = "solution";

pub struct Author {
    /// A group's is its first member's.
    pub id: String,
    pub role: Role,
    /// Several for a group, and none for a solution.
    pub people: Vec<Student>,
    sources: Stored,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Class,
    Earlier,
    Solution,
    Template,
}

enum Stored {
    OnDisk(Work),
    Text(Sources),
}

impl Author {
    pub fn is_called(&self, id: &str) -> bool {
        let members = self.people.iter().filter(|_| self.role == Role::Class).map(|it| &it.id);
        members.chain([&self.id]).any(|own| own.eq_ignore_ascii_case(id))
    }

    pub fn sources(&self) -> std::io::Result<Sources> {
        match &self.sources {
            Stored::OnDisk(work) => work.sources(),
            Stored::Text(sources) => Ok(sources.clone()),
        }
    }

    /// The root of its work on `exercise`. A template knows nothing of the course's own file names.
    pub fn root<'a>(&self, exercise: &'a Exercise, sources: &Sources) -> Option<&'a str> {
        let usual = KINDS.iter().find(|kind| kind.name == exercise.kind_name);
        let usual = usual.filter(|_| self.role == Role::Template).map(|kind| kind.file);
        let own = exercise.root(sources).unwrap_or_default();
        own.into_iter()
            .chain(exercise.roots.iter().map(String::as_str))
            .chain(usual)
            .find(|file| sources.contains_key(*file))
    }
}

/// The class comes first. Work that is rejected or held is compared like any other.
pub fn all(course: &Course, class: &Intake, earlier: &[PathBuf]) -> anyhow::Result<Vec<Author>> {
    let mut authors = of_class(&class.submissions, Role::Class, "");
    let reference =
        |id, role, sources| Author { id, role, people: Vec::new(), sources: Stored::Text(sources) };
    authors.push(reference(SOLUTION.to_owned(), Role::Solution, course.solution()?));
    for (name, sources) in templates::solutions() {
        authors.push(reference(format!("template:{name}"), Role::Template, sources));
    }
    for folder in earlier {
        let year = year(course, folder)
            .with_context(|| format!("cannot read the earlier year {}", folder.display()))?;
        authors.extend(year);
    }
    Ok(authors)
}

/// A course's folder, or what was handed in for one. No deadline applies.
fn year(course: &Course, folder: &Path) -> anyhow::Result<Vec<Author>> {
    let handed_in = match folder.join(course::FILE).is_file() {
        true => folder.join("submissions"),
        false => folder.to_owned(),
    };
    let policy = Policy::default();
    // Its names are wanted only to be blanked out, so a roster that cannot be read stops nothing.
    let roster = Course::load(folder, None).map(|year| year.roster).unwrap_or_default();
    let class = intake::collect(&handed_in, &policy, &roster, &course.layout())?;
    let has_work = |it: &Submission| it.work.sources().is_ok_and(|sources| !sources.is_empty());
    anyhow::ensure!(
        class.submissions.iter().any(has_work),
        "it holds no work\n  fix: name a folder of submissions, or a course"
    );
    let real = folder.canonicalize()?;
    let name = real.iter().rfind(|part| *part != "submissions").unwrap_or_default();
    Ok(of_class(&class.submissions, Role::Earlier, &format!("{}/", name.to_string_lossy())))
}

fn of_class(submissions: &[Submission], role: Role, prefix: &str) -> Vec<Author> {
    let mut authors: Vec<Author> = Vec::new();
    for Submission { id, name, standing, record, work } in submissions {
        let person = Student::new(id, name.clone(), *standing, record.clone());
        let is_theirs = |author: &&mut Author| author.people[0].author() == person.author();
        match record.group.as_ref().and_then(|_| authors.iter_mut().find(is_theirs)) {
            Some(group) => group.people.push(person),
            None => {
                let (id, sources) = (format!("{prefix}{id}"), Stored::OnDisk(work.clone()));
                authors.push(Author { id, role, people: vec![person], sources });
            }
        }
    }
    authors
}
