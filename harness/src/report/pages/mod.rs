//! The HTML reports: the class's page, and for each student a page and a feedback file.

mod canvas;
mod cases;
mod class;
mod documents;
mod feedback;
mod feedback_zip;
mod highlight;
mod listing;
pub mod marker_page;
mod moodle;
pub mod player;
mod reading;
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
    Attachments, Clip, Disclosure, DocumentIndex, Results, Similarity, SourceStore, StoredDocument,
    Student, StudentView,
};
use documents::Document;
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
    /// The zips of feedback that this class has no use for.
    unwanted: Vec<&'static str>,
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
            anyhow::Ok(Vec::from_iter(documents.into_iter().filter_map(Document::into_stored)))
        };
        let documents: Vec<Vec<StoredDocument>> = results
            .students
            .par_iter()
            .enumerate()
            .with_max_len(1)
            .map(write)
            .collect::<Result<_, _>>()?;

        let ids = results.students.iter().map(|student| student.id.clone());
        let students = ids.zip(documents).filter(|(_, own)| !own.is_empty()).collect();
        let index = DocumentIndex { format: DocumentIndex::FORMAT, students };
        staging.put(DocumentIndex::FILE, &serde_json::to_vec_pretty(&index)?)?;

        let (in_canvas_zip, not_in_canvas) = canvas::pack(&staging, results)?;
        let zips = class::Zips {
            moodle: moodle::pack(&staging, results)?,
            canvas: in_canvas_zip > 0,
            not_in_canvas,
        };
        let unwanted = [(moodle::FILE, zips.moodle), (canvas::FILE, zips.canvas)].into_iter();
        let unwanted = unwanted.filter(|(_, exists)| !exists).map(|(name, _)| name).collect();
        let page = templates.render("class.html", "", &class::view(results, similar, zips))?;
        staging.put(INDEX, page.as_bytes())?;
        let documents = index.students.into_values().flatten().map(|it| it.hash).collect();
        Ok(Self { staging, documents, unwanted })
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
        Ok(self.unwanted.iter().try_for_each(|name| feedback_zip::withdraw(staging, name))?)
    }
}
