//! The HTML reports: the class's page, and for each student a page and a feedback file.

mod cases;
mod class;
mod documents;
mod feedback;
mod listing;
mod moodle;
pub mod player;
mod recorder;
mod shelf;
mod student;
mod templates;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

pub use feedback::Disclosure;

use super::SourceStore;
use crate::course::Course;
use crate::exercise::Audience;
use crate::intake::{Intake, Work};
use crate::lab::Lab;
use crate::pipeline::progress;
use crate::results::{Results, Student};
use recorder::Recorder;
use shelf::Shelf;
use student::{Material, Room};
use templates::Templates;

pub const INDEX: &str = "index.html";
const STUDENTS: &str = "students";
const FEEDBACK: &str = "feedback";

/// Every page, written in full but not yet in its place.
pub struct Pages {
    shelf: Shelf,
    documents: BTreeSet<String>,
    has_moodle_zip: bool,
}

impl Pages {
    /// One student's pages are in memory at a time on each thread.
    pub fn stage(
        out: &Path,
        lab: &Lab,
        course: &Course,
        intake: &Intake,
        results: &Results,
    ) -> anyhow::Result<Self> {
        let (shelf, templates) = (Shelf::open(out)?, Templates::new()?);
        let store = SourceStore::in_reports(out);
        let recorder = Recorder::new(lab, course, intake, results);
        let bar = progress::bar("writing reports", results.students.len());
        let write = |(place, student): (usize, &Student)| {
            let work = work_of(intake, &student.id);
            let material = Material {
                sources: student
                    .exercises
                    .iter()
                    .map(|attempt| store.load(attempt).unwrap_or_default())
                    .collect(),
                clips: recorder.clips(student, &work),
            };
            let documents = documents::shelve(&shelf, &work)?;
            let view =
                student::view(results, student, &material, Audience::Instructor, Room::AMPLE);
            let page = templates.render(
                "student.html",
                &student.id,
                &view.for_instructor(results, place, &documents),
            )?;
            shelf.put(&format!("{STUDENTS}/{}.html", student.id), page.as_bytes())?;
            let page = feedback::render(&templates, results, student, &material, &course.feedback)?;
            shelf.put(&format!("{FEEDBACK}/{}.html", student.id), page.as_bytes())?;
            bar.inc(1);
            anyhow::Ok(Vec::from_iter(documents.into_iter().filter_map(|document| document.stored)))
        };
        let documents: Vec<Vec<String>> = results
            .students
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .map(write)
            .collect::<Result<_, _>>()?;

        let has_moodle_zip = moodle::pack(&shelf, results)?;
        let page = templates.render("class.html", "", &class::view(results, has_moodle_zip))?;
        shelf.put(INDEX, page.as_bytes())?;
        Ok(Self { shelf, documents: documents.into_iter().flatten().collect(), has_moodle_zip })
    }

    /// Puts the pages in place, then removes what we wrote for work that is gone.
    pub fn commit(self, results: &Results) -> anyhow::Result<()> {
        let shelf = &self.shelf;
        shelf.commit()?;
        let ids: BTreeSet<&str> = results.students.iter().map(|student| &*student.id).collect();
        for folder in [STUDENTS, FEEDBACK] {
            shelf.sweep(folder, |id| ids.contains(id), templates::is_page_of)?;
        }
        let is_named_by_hash = |name: &str, bytes: &[u8]| crate::digest::hash(bytes) == name;
        shelf.sweep(documents::FOLDER, |hash| self.documents.contains(hash), is_named_by_hash)?;
        let attempts = results.students.iter().flat_map(|student| &student.exercises);
        let sources: BTreeSet<&str> =
            attempts.flat_map(|attempt| attempt.files.values()).map(String::as_str).collect();
        shelf.sweep(SourceStore::FOLDER, |hash| sources.contains(hash), is_named_by_hash)?;
        if !self.has_moodle_zip {
            moodle::withdraw(shelf)?;
        }
        Ok(())
    }
}

fn work_of(intake: &Intake, id: &str) -> Work {
    let submission = intake.submissions.iter().find(|submission| submission.id == id);
    submission.map(|submission| submission.work.clone()).unwrap_or_default()
}
