//! The HTML reports: the class's page, and for each student a page and a feedback file.

mod cases;
mod class;
mod documents;
mod feedback;
mod highlight;
mod listing;
mod moodle;
pub mod player;
pub mod similarity;
mod staging;
mod student;
mod templates;

use std::collections::BTreeSet;
use std::path::Path;

use rayon::prelude::*;

use crate::base::cache::Cache;
use crate::base::progress;
use crate::intake::{Intake, Work};
use crate::results::{
    Attachments, Clip, Disclosure, Results, Similarity, SourceStore, Student, StudentView,
};
use highlight::Colours;
use staging::Staging;
use student::Page;
use templates::Templates;

pub const INDEX: &str = "index.html";
const STUDENTS: &str = "students";
const FEEDBACK: &str = "feedback";

/// Every page, written in full but not yet in its place.
pub struct Pages {
    staging: Staging,
    documents: BTreeSet<String>,
    has_moodle_zip: bool,
}

impl Pages {
    /// One student's pages are in memory at a time on each thread. `clips` gives a student's
    /// replays, by exercise and then by case.
    pub fn stage(
        out: &Path,
        cache: &Cache,
        disclosure: &Disclosure,
        intake: &Intake,
        results: &Results,
        similar: Option<&Similarity>,
        clips: impl Fn(&Student, &Work) -> Vec<Vec<Clip>> + Sync,
    ) -> anyhow::Result<Self> {
        let (staging, templates) = (Staging::open(out)?, Templates::new()?);
        let store = SourceStore::in_reports(out);
        let bar = progress::bar("writing reports", results.students.len());
        let write = |(place, student): (usize, &Student)| {
            let work = intake.work_of(&student.id);
            let attach = |(answer, clips)| Attachments {
                sources: store.load(answer).unwrap_or_default(),
                clips,
            };
            let attachments =
                Vec::from_iter(student.exercises.iter().zip(clips(student, &work)).map(attach));
            let colours = Colours::new(cache, &attachments);
            let documents = documents::stage(&staging, &work)?;
            let page = Page::for_staff(results, place, &attachments, &colours, &documents);
            let page = templates.render("student.html", &student.id, &page)?;
            staging.put(&format!("{STUDENTS}/{}.html", student.id), page.as_bytes())?;
            let view = StudentView::new(results, student, &attachments, disclosure.hidden);
            let page = feedback::render(&templates, &view, &colours)?;
            staging.put(&format!("{FEEDBACK}/{}.html", student.id), page.as_bytes())?;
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

        let has_moodle_zip = moodle::pack(&staging, results)?;
        let page =
            templates.render("class.html", "", &class::view(results, similar, has_moodle_zip))?;
        staging.put(INDEX, page.as_bytes())?;
        Ok(Self { staging, documents: documents.into_iter().flatten().collect(), has_moodle_zip })
    }

    /// Puts the pages in place, then removes what we wrote for work that is gone.
    pub fn commit(self, results: &Results) -> anyhow::Result<()> {
        let staging = &self.staging;
        staging.commit()?;
        let ids: BTreeSet<&str> = results.students.iter().map(|student| &*student.id).collect();
        for folder in [STUDENTS, FEEDBACK] {
            staging.sweep(folder, |id| ids.contains(id), templates::is_page_of)?;
        }
        let is_named_by_hash = |name: &str, bytes: &[u8]| crate::base::digest::hash(bytes) == name;
        staging.sweep(documents::FOLDER, |hash| self.documents.contains(hash), is_named_by_hash)?;
        let answers = results.students.iter().flat_map(|student| &student.exercises);
        let sources: BTreeSet<&str> =
            answers.flat_map(|answer| answer.files.values()).map(String::as_str).collect();
        staging.sweep(SourceStore::FOLDER, |hash| sources.contains(hash), is_named_by_hash)?;
        if !self.has_moodle_zip {
            moodle::withdraw(staging)?;
        }
        Ok(())
    }
}
