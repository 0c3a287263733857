//! A folder for one marker: the rows to fill in, the criteria, and the sources to read.

use std::collections::BTreeSet;
use std::path::{Component, Path};

use anyhow::Context;

use super::anonymity::{self, Mask};
use super::inspections::{self, COLUMNS};
use crate::base::atomic;
use crate::base::input::{Sheet, read_text};
use crate::base::luck::Luck;
use crate::course::Course;
use crate::results::{Answer, Results, SourceStore, Student};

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

    /// A worksheet in which anything has been entered is only ever added to.
    pub fn write(
        &self,
        folder: &Path,
        course: &Course,
        results: &Results,
        store: &SourceStore,
    ) -> anyhow::Result<Written> {
        let path = folder.join(Self::FILE);
        let earlier = path.exists().then(|| inspections::read_sheet(&path)).transpose()?;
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
            atomic::write(&path, bytes.context("cannot lay out the worksheet")?)?;
        }
        let own =
            course.files.find_document(CRITERIA)?.map(|path| read_text(&path, CRITERIA_LIMIT));
        let criteria = own.transpose()?.unwrap_or_else(|| include_str!("criteria.md").to_owned());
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
