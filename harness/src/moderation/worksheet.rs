//! A folder for one marker: the rows to fill in, the criteria, and the sources to read.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Component, Path, PathBuf};

use anyhow::Context;

use super::anonymity::{self, Mask};
use super::inspections::{self, COLUMNS};
use crate::base::atomic::{self, cannot_write, folder_of};
use crate::base::input::{CourseFiles, InputError, Row, Sheet, read_text};
use crate::base::lock::Lock;
use crate::base::luck::Luck;
use crate::base::terminal::{quoted_path, warn_once};
use crate::course::Course;
use crate::results::{Answer, Results, SourceStore, Student};

const LOCK: &str = ".botmark-inspect";
const CRITERIA: &str = "criteria.md";
const CRITERIA_LIMIT: u64 = 1 << 20;

pub struct Worksheet<'a> {
    /// Empty if nobody is named.
    pub marker: &'a str,
    pub exercise: Option<&'a str>,
    pub anonymous: bool,
    /// How many students to draw, and the seed of the draw.
    pub sample: Option<(usize, u64)>,
}

pub struct Written {
    /// The answers that wait for this marker.
    pub to_read: usize,
    /// The rows of an earlier worksheet that already had a mark or a comment.
    pub kept: usize,
}

impl Worksheet<'_> {
    pub const FILE: &'static str = "worksheet.csv";

    /// The file to collect, given a worksheet or its folder. A marker may have saved the marks as a
    /// workbook, or under another name, beside the blank one.
    pub fn filled_in(given: &Path) -> Result<PathBuf, InputError> {
        let marks = |path: &Path| {
            let mark = |row: Row| {
                Some((row.get("student_id").to_owned(), row.get("exercise").to_owned()))
                    .filter(|_| !row.get("mark").is_empty())
            };
            let sheet = inspections::read_sheet(path);
            BTreeSet::from_iter(sheet.iter().flat_map(Sheet::rows).filter_map(mark))
        };
        let is_folder = given.is_dir();
        let is_ours = given.ends_with(Self::FILE);
        let folder = if is_folder { given } else { folder_of(given) };
        let mut filled = CourseFiles::new(folder, [].into()).tables_like("worksheet");
        filled.retain(|path| (is_folder || is_ours) && !marks(path).is_empty());
        match (is_folder, &filled[..]) {
            (true, []) => Ok(given.join(Self::FILE)),
            (true, [only]) => Ok(only.clone()),
            (true, [first, second, ..]) => {
                let cause = format!("has marks, as has {}", second.display());
                Err(InputError::new(first, None, cause, "collect each file by its name"))
            }
            (false, _) => {
                let own = marks(given);
                for other in filled.iter().filter(|other| !marks(other).is_subset(&own)) {
                    let command =
                        format!("botmark inspect --collect {}", quoted_path(other.display()));
                    warn_once(&format!(
                        "{} has other marks; to add them: {command}",
                        other.display()
                    ));
                }
                Ok(given.to_owned())
            }
        }
    }

    /// A worksheet in which anything has been entered is only ever added to.
    pub fn write(
        &self,
        folder: &Path,
        course: &Course,
        results: &Results,
        store: &SourceStore,
    ) -> anyhow::Result<Written> {
        let own = course.files.find_document(CRITERIA)?.map(|it| read_text(&it, CRITERIA_LIMIT));
        let criteria = own.transpose()?.unwrap_or_else(|| include_str!("criteria.md").to_owned());
        let lock = fs::create_dir_all(folder).and_then(|()| Lock::wait(&folder.join(LOCK)));
        let _lock = lock.with_context(|| cannot_write(folder))?;
        let path = folder.join(Self::FILE);
        let earlier = path.exists().then(|| inspections::read_sheet(&path)).transpose()?;
        if earlier.as_ref().is_some_and(Sheet::is_workbook) {
            let cause = "is a workbook, which botmark never rewrites";
            return Err(
                InputError::new(path, None, cause, "rename it to end in .xlsx or .ods").into()
            );
        }
        let rows = || earlier.iter().flat_map(Sheet::rows);
        let kept = rows()
            .filter(|row| !(row.get("mark").is_empty() && row.get("comment").is_empty()))
            .count();
        let listed: BTreeSet<&str> =
            rows().filter(|_| kept > 0).map(|row| row.get("read")).collect();

        let (mut new, mut to_read) = (Vec::new(), 0);
        for student in self.students(results) {
            let (label, mask) = match self.anonymous {
                true => (anonymity::code(course.seed, &student.id), Some(Mask::new(student)?)),
                false => (student.id.clone(), None),
            };
            let hide = |text: &str| mask.as_ref().map_or(text.to_owned(), |mask| mask.apply(text));
            for answer in self.answers(student).filter(|answer| self.is_unread(answer)) {
                let hash = answer.source_hash.clone().unwrap_or_default();
                let read = format!("sources/{label}/{}-{hash:.8}", answer.name);
                for (name, text) in store.load(answer)? {
                    let name = hide(&name);
                    let inside = Path::new(&name)
                        .components()
                        .filter(|part| matches!(part, Component::Normal(_)));
                    atomic::write(
                        &inside.fold(folder.join(&read), |path, part| path.join(part)),
                        hide(&text),
                    )?;
                }
                to_read += 1;
                if !listed.contains(read.as_str()) {
                    let cells = [&label, &answer.name, "", self.marker, "", &hash, &read];
                    new.push(cells.map(str::to_owned).to_vec());
                }
            }
        }
        // By code, since the order of ids would give them away.
        new.sort_by(|a, b| a[0].cmp(&b[0]));
        if kept == 0 || !new.is_empty() {
            let columns = [&COLUMNS[..], &["read"]].concat();
            let bytes = Sheet::extended(earlier.as_ref().filter(|_| kept > 0), &columns, new);
            atomic::save(&path, bytes.context("cannot lay out the worksheet")?)?;
        }
        atomic::write(&folder.join(CRITERIA), criteria)?;
        Ok(Written { to_read, kept })
    }

    fn students<'r>(&self, results: &'r Results) -> Vec<&'r Student> {
        let with_work = |student: &&Student| self.answers(student).next().is_some();
        let mut students: Vec<&Student> = results.students.iter().filter(with_work).collect();
        let mut authors = BTreeSet::new();
        students.retain(|student| authors.insert(student.author()));
        if let Some((size, seed)) = self.sample {
            // A ticket each, so that a late submission changes at most one of those drawn.
            students.sort_by_cached_key(|student| Luck::new(seed, &["sample", &student.id]).draw());
            students.truncate(size);
        }
        students
    }

    fn answers<'r>(&self, student: &'r Student) -> impl Iterator<Item = &'r Answer> {
        let is_wanted = |answer: &&Answer| self.exercise.is_none_or(|name| name == answer.name);
        student.exercises.iter().filter(|answer| answer.counts()).filter(is_wanted)
    }

    /// A sample is for a second opinion, so there only the marker's own marks count as read.
    fn is_unread(&self, answer: &Answer) -> bool {
        let is_own = |marker: &str| {
            !marker.is_empty() && marker.to_lowercase() == self.marker.to_lowercase()
        };
        !answer.current_inspections().any(|seen| self.sample.is_none() || is_own(&seen.marker))
    }
}
